// A session's score is that of its best passage, read with its neighbours, plus BM25 over the whole session.
import { kindOf, type PassageKind, sessionKeyOf, TURN_SPAN, turnIdOf } from '../../store/passage-id';
import { DAY_MS } from '../../time';
import type { Catalog, CatalogSession } from './catalog';
import type { Period } from './dates';
import type { Postings } from './postings';

export interface Signal extends Postings {
  weight: number;
  /** A concept makes a hit. A part or a pair of concepts only raises one. */
  role: 'concept' | 'part' | 'pair';
  /** For a pair: how many passages have its commoner word, which bounds how much the pair can tell. */
  commonness?: number;
}

export interface Ranked {
  sessionKey: number;
  passage: number;
  score: number;
}

export const WEIGHTS = {
  /** The share of a word's score that its turn's other passages, and the turns beside it, receive. */
  sameTurn: 0.7,
  neighbour: 0.4,
  session: 1.5,
  saturation: 1.2,
  lengthNormalisation: 0.5,
  adjacentPair: 0.3,
  nearPair: 0.3,
  /** A part of a compound, or a word with the same start. */
  part: 0.3,
  period: 3,
  onlyAsked: 0.15,
};

const KIND_WEIGHT: Record<PassageKind, number> = { turn: 1, summary: 1.2, tool: 0.9, error: 1, checkpoint: 0.8 };
/** People recall a date loosely, and often speak of something a few days after it. */
const PERIOD_FADE_MS = 5 * DAY_MS;
const YEAR_MS = 365.25 * DAY_MS;

const rarity = (matches: number, total: number) => Math.log(1 + (Math.max(total - matches, 0) + 0.5) / (matches + 0.5));

function nearness({ createdAt, updatedAt }: CatalogSession, { from, to, yearly }: Period): number {
  const shift = yearly ? Math.round((createdAt - from) / YEAR_MS) * YEAR_MS : 0;
  return Math.exp(-Math.max(0, 2 * (from + shift - updatedAt), createdAt - to - shift) / PERIOD_FADE_MS);
}

/** The passages that can be a hit, in rising order. */
function candidatesOf(signals: Signal[]): Float64Array {
  const lists = signals.filter(({ role }) => role === 'concept').map(({ ids }) => ids);
  const all = new Float64Array(lists.reduce((sum, ids) => sum + ids.length, 0));
  let filled = 0;
  for (const ids of lists) {
    all.set(ids, filled);
    filled += ids.length;
  }
  if (lists.length > 1) all.sort();
  let distinct = 0;
  for (const id of all) if (distinct === 0 || id !== all[distinct - 1]) all[distinct++] = id;
  return all.subarray(0, distinct);
}

/** For each candidate, the most that one mention in it or beside it gives. */
function creditOf(candidates: Float64Array, { ids, strengths }: Postings, spreads: boolean): Float64Array {
  const credit = new Float64Array(candidates.length);
  let first = 0;
  for (let at = 0; at < ids.length; at += 1) {
    const id = ids[at] as number;
    const turn = turnIdOf(id);
    const [from, to] = spreads ? [turn - TURN_SPAN, turn + 2 * TURN_SPAN] : [id, id + 1];
    while (first < candidates.length && (candidates[first] as number) < from) first += 1;
    for (let place = first; place < candidates.length && (candidates[place] as number) < to; place += 1) {
      const other = candidates[place] as number;
      const share = other === id ? 1 : turnIdOf(other) === turn ? WEIGHTS.sameTurn : WEIGHTS.neighbour;
      credit[place] = Math.max(credit[place] as number, share * (strengths[at] as number));
    }
  }
  return credit;
}

function addSessionScores(scores: Map<number, number>, { ids, strengths, weight }: Signal, catalog: Catalog): void {
  const [keys, frequencies]: [number[], number[]] = [[], []];
  for (let at = 0; at < ids.length; at += 1) {
    const key = sessionKeyOf(ids[at] as number);
    if (keys.at(-1) !== key) keys.push(key);
    frequencies[keys.length - 1] = (frequencies[keys.length - 1] ?? 0) + (strengths[at] as number);
  }
  const value = weight * rarity(keys.length, catalog.sessions.size);
  const averageTurns = catalog.turnCount / catalog.sessions.size || 1;
  for (const [at, key] of keys.entries()) {
    const frequency = frequencies[at] as number;
    const length = (catalog.sessions.get(key)?.turns ?? 1) / averageTurns;
    const damping = WEIGHTS.saturation * (1 - WEIGHTS.lengthNormalisation + WEIGHTS.lengthNormalisation * length);
    scores.set(key, (scores.get(key) ?? 0) + (value * frequency * (WEIGHTS.saturation + 1)) / (frequency + damping));
  }
}

/** A common word has a posting in most passages, so scores are kept in flat arrays and found by merging. */
export function rankSessions(signals: Signal[], catalog: Catalog, period: Period | undefined): Ranked[] {
  const trust = (id: number) => (catalog.onlyAsked.has(turnIdOf(id)) ? WEIGHTS.onlyAsked : 1);
  const candidates = candidatesOf(signals);
  const passageScores = new Float64Array(candidates.length);
  const sessionScores = new Map<number, number>();
  for (const given of signals) {
    const { ids, weight, role, commonness = ids.length } = given;
    const signal = { ...given, strengths: given.strengths.map((strength, at) => strength * trust(ids[at] as number)) };
    const value = weight * rarity(commonness, catalog.turnCount);
    const credit = creditOf(candidates, signal, role !== 'pair' && signals.length > 1);
    for (let place = 0; place < credit.length; place += 1)
      passageScores[place] = (passageScores[place] as number) + value * (credit[place] as number);
    if (role !== 'pair') addSessionScores(sessionScores, signal, catalog);
  }

  const best: Ranked[] = [];
  for (let place = 0; place < candidates.length; place += 1) {
    const passage = candidates[place] as number;
    const sessionKey = sessionKeyOf(passage);
    const score = (passageScores[place] as number) * KIND_WEIGHT[kindOf(passage)];
    const last = best.at(-1);
    if (last?.sessionKey !== sessionKey) best.push({ sessionKey, passage, score });
    else if (score > last.score) Object.assign(last, { passage, score });
  }
  const sessionOf = ({ sessionKey }: Ranked) => catalog.sessions.get(sessionKey) as CatalogSession;
  for (const ranked of best) {
    ranked.score += WEIGHTS.session * (sessionScores.get(ranked.sessionKey) ?? 0);
    if (trust(ranked.passage) < 1) ranked.score *= WEIGHTS.onlyAsked;
    if (period) ranked.score *= 1 + WEIGHTS.period * nearness(sessionOf(ranked), period);
  }
  return best.sort((a, b) => b.score - a.score || sessionOf(b).updatedAt - sessionOf(a).updatedAt);
}
