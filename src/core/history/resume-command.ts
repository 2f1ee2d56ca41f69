// An id and a folder come from a log, so neither may add anything to a command line.

/** Editors reopen their chats from their own history, and have no command. */
const RESUME: Record<string, string> = {
  claude: 'claude --resume ',
  codex: 'codex resume ',
  copilot: 'copilot --resume=',
  gemini: 'gemini --resume ',
  opencode: 'opencode --session ',
};

/** Means itself in every shell, and cannot be taken for an option. */
const PLAIN_ID = /^[a-z0-9][\w.-]*$/i;

export interface Resumption {
  /** To be typed in the session's folder. */
  command: string;
  /** With the change of folder, where that can be written safely. */
  line: string;
}

/** Fish reads a backslash inside single quotes, so backslashes stand outside them, as quotes do. */
const quoteForShell = (text: string) => (/^[\w/.-]+$/.test(text) ? text : `'${text.replace(/['\\]/g, "'\\$&'")}'`);

export function resumptionOf(
  { source, id, cwd }: { source: string; id: string; cwd: string | null },
  platform = process.platform,
): Resumption | undefined {
  if (!Object.hasOwn(RESUME, source) || !PLAIN_ID.test(id)) return undefined;
  const command = RESUME[source] + id;
  // cmd and PowerShell share no way to quote, and a terminal acts on a control character even inside quotes.
  const quotable = platform !== 'win32' && cwd?.startsWith('/') && !/\p{Cc}/u.test(cwd);
  return { command, line: cwd && quotable ? `cd ${quoteForShell(cwd)} && ${command}` : command };
}
