/** The evidence id in a link's decoded path, `/evidence/<session id>/<turn>`. Without a turn, the session's id. */
export function evidenceInPath(path: string): string | undefined {
  const [, id, turn] = /^\/evidence\/(.+?)(?:\/(\d+))?\/?$/s.exec(path) ?? [];
  return turn === undefined ? id : `${id}#${turn}`;
}
