// Which index each turn of a log gets, and which stored turns it replaces.
import { type PreparedTurn, STANDING } from './row-shapes';

export interface TurnState {
  index: number;
  key: number;
  prompt: number;
  digest: number;
  weight: number;
  copied: number;
}

export interface PlacedTurn {
  index: number;
  turn: PreparedTurn;
  /** The session that holds the original, if this turn is a copy. */
  heldBy: string | undefined;
}

export interface Placement {
  write: PlacedTurn[];
  remove: number[];
  /** A turn before the log's last one differs from what stays stored, so no later read may skip it. */
  unsettled?: boolean;
}

type HolderOf = (turn: PreparedTurn) => string | undefined;

const isCurrent = (state: TurnState | undefined, { index, turn, heldBy }: PlacedTurn) =>
  state?.index === index &&
  state.key === turn.key &&
  state.digest === turn.digest &&
  turn.digest !== 0 &&
  state.copied === Number(heldBy !== undefined);

/** A log that reads cleanly is the truth: everything from its first difference on is replaced. */
export function placeCleanLog(turns: PreparedTurn[], stored: TurnState[], holderOf: HolderOf): Placement {
  const placed = turns.map((turn) => ({ index: turn.position, turn, heldBy: holderOf(turn) }));
  const states = stored.filter(({ index }) => index >= (turns[0]?.position ?? 0));
  let same = 0;
  while (same < placed.length && isCurrent(states[same], placed[same] as PlacedTurn)) same += 1;
  return { write: placed.slice(same), remove: states.slice(same).map(({ index }) => index) };
}

/** Where each turn is among the stored ones. One whose key was on a lost line is still known by its prompt. */
function placesOf(turns: PreparedTurn[], stored: TurnState[]): (number | undefined)[] {
  const keys = new Set(turns.map(({ key }) => key));
  const byKey = new Map(stored.map(({ key }, place) => [key, place]));
  const from = turns[0]?.position ?? 0;
  const byPrompt = new Map(
    stored.flatMap(({ index, key, prompt }, place) =>
      index < from || keys.has(key) ? [] : [[prompt, place] as const],
    ),
  );
  return turns.map(({ key, prompt }) => {
    const place = byKey.get(key) ?? byPrompt.get(prompt);
    if (!byKey.has(key)) byPrompt.delete(prompt);
    return place;
  });
}

/**
 * A damaged log only adds. A stored turn keeps its index, and gives way only to a fuller form of itself, or to
 * one as full from a better reader.
 */
export function placeDamagedLog(
  turns: PreparedTurn[],
  stored: TurnState[],
  holderOf: HolderOf,
  newReader: boolean,
): Placement {
  const places = placesOf(turns, stored);
  const lastKnown = places.findLastIndex((place) => place !== undefined);
  const placement: Placement = { write: [], remove: [] };
  let nextIndex = (stored.at(-1)?.index ?? -1) + 1;
  for (const [at, turn] of turns.entries()) {
    const place = places[at];
    if (place === undefined) {
      if (at > lastKnown) placement.write.push({ index: nextIndex++, turn, heldBy: holderOf(turn) });
      continue;
    }
    const state = stored[place] as TurnState;
    const placed = { index: state.index, turn, heldBy: holderOf(turn) };
    // When the next prompt's line is lost, this turn swallows that turn's work, which is stored already.
    const endsAsBefore = place === stored.length - 1 || places[at + 1] === place + 1;
    const mayBeEqual = newReader || state.copied || placed.heldBy !== undefined;
    const isFuller = mayBeEqual ? turn.weight >= state.weight : turn.weight > state.weight;
    // When the line that marks a fork is lost, its copies pass for its own turns.
    const lostItsMark = state.copied && turn.standing === STANDING.own;
    if (isCurrent(state, placed)) continue;
    if (!isFuller || !endsAsBefore || lostItsMark) {
      placement.unsettled ||= at < turns.length - 1;
      continue;
    }
    placement.remove.push(state.index);
    placement.write.push(placed);
  }
  return placement;
}
