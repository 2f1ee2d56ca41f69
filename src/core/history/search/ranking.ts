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

function add(scores: Map<number, number>, key: number, amount: number): void {
  scores.set(key, (scores.get(key) ?? 0) + amount);
}

export function rankSessions(signals: Signal[], catalog: Catalog, period: Period | undefined): Ranked[] {
  const passageScores = new Map<number, number>();
  const sessionScores = new Map<number, number>();
  const averageTurns = catalog.turnCount / catalog.sessions.size || 1;
  const trust = (id: number) => (catalog.onlyAsked.has(turnIdOf(id)) ? WEIGHTS.onlyAsked : 1);
  for (const { ids, role } of signals) if (role === 'concept') for (const id of ids) passageScores.set(id, 0);
  const byTurn = new Map<number, number[]>();
  if (signals.length > 1) {
    for (const id of passageScores.keys()) byTurn.get(turnIdOf(id))?.push(id) ?? byTurn.set(turnIdOf(id), [id]);
  }

  for (const { ids, strengths, weight, role, commonness = ids.length } of signals) {
    const value = weight * rarity(commonness, catalog.turnCount);
    const credit = new Map<number, number>();
    const mentions = new Map<number, number>();
    const offer = (id: number, strength: number) => credit.set(id, Math.max(strength, credit.get(id) ?? 0));
    for (const [at, id] of ids.entries()) {
      const strength = (strengths[at] as number) * trust(id);
      add(mentions, sessionKeyOf(id), strength);
      if (passageScores.has(id)) offer(id, strength);
      if (role === 'pair' || signals.length === 1) continue;
      for (const step of [-1, 0, 1]) {
        const share = step === 0 ? WEIGHTS.sameTurn : WEIGHTS.neighbour;
        for (const other of byTurn.get(turnIdOf(id) + step * TURN_SPAN) ?? []) offer(other, strength * share);
      }
    }
    for (const [id, strength] of credit) add(passageScores, id, value * strength);
    if (role === 'pair') continue;
    const sessionValue = weight * rarity(mentions.size, catalog.sessions.size);
    for (const [key, frequency] of mentions) {
      const length = (catalog.sessions.get(key)?.turns ?? 1) / averageTurns;
      const damping = WEIGHTS.saturation * (1 - WEIGHTS.lengthNormalisation + WEIGHTS.lengthNormalisation * length);
      add(sessionScores, key, (sessionValue * frequency * (WEIGHTS.saturation + 1)) / (frequency + damping));
    }
  }

  const best = new Map<number, Ranked>();
  for (const [passage, raw] of passageScores) {
    const [sessionKey, score] = [sessionKeyOf(passage), raw * KIND_WEIGHT[kindOf(passage)]];
    if (score > (best.get(sessionKey)?.score ?? -1)) best.set(sessionKey, { sessionKey, passage, score });
  }
  const sessionOf = ({ sessionKey }: Ranked) => catalog.sessions.get(sessionKey) as CatalogSession;
  for (const ranked of best.values()) {
    ranked.score += WEIGHTS.session * (sessionScores.get(ranked.sessionKey) ?? 0);
    if (trust(ranked.passage) < 1) ranked.score *= WEIGHTS.onlyAsked;
    if (period) ranked.score *= 1 + WEIGHTS.period * nearness(sessionOf(ranked), period);
  }
  return [...best.values()].sort((a, b) => b.score - a.score || sessionOf(b).updatedAt - sessionOf(a).updatedAt);
}
