// Subagents that write logs of their own. Each task given to one joins the parent's turn that was then running.
import fs from 'node:fs';
import type { SourceName, Turn } from './records';
import type { FileStamp } from './scan';
import { type Log, NeedsWholeLog } from './source';
import { digest } from './turn-parts';

export interface StampedFile extends FileStamp {
  path: string;
}

export interface SubagentLog {
  path: string;
  signature: string;
}

export function logWithSubagents(source: SourceName, main: StampedFile, subagents: StampedFile[] = []): Log {
  const log: Log = { source, ...main };
  if (subagents.length === 0) return log;
  const sorted = subagents.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  for (const { bytes, modifiedAt } of sorted) {
    log.bytes += bytes;
    log.modifiedAt = Math.max(log.modifiedAt, modifiedAt);
  }
  log.details = sorted.map(({ path, signature }): SubagentLog => ({ path, signature }));
  log.signature += digest(log.details);
  return log;
}

export const subagentsOf = (log: Log) => (log.details ?? []) as SubagentLog[];

/** Remembers what a file's first bytes say, until the file changes. */
export function rememberedHeads<T>(interpret: (prefix: string, file: string) => T): (file: StampedFile) => T {
  const known = new Map<string, { signature: string; head: T }>();
  const prefix = Buffer.alloc(2048);
  return ({ path, signature }) => {
    const entry = known.get(path);
    if (entry?.signature === signature) return entry.head;
    const descriptor = fs.openSync(path, 'r');
    try {
      const head = interpret(prefix.toString('latin1', 0, fs.readSync(descriptor, prefix, 0, prefix.length, 0)), path);
      known.set(path, { signature, head });
      return head;
    } finally {
      fs.closeSync(descriptor);
    }
  };
}

/** The turn that was running at a time. The choice never changes as later turns are appended. */
export function turnAt(turns: Turn[], time: number): Turn | undefined {
  return turns.find((_, index) => index === turns.length - 1 || (turns[index + 1]?.startedAt ?? 0) > time);
}

/** The task's origins go with it, so that the subagent's log, if it is ever met alone, is known for a copy. */
export function joinTask(turn: Turn, task: Turn, agent: string): void {
  for (const call of task.calls) turn.calls.push({ ...call, agent: call.agent ?? agent });
  for (const usage of task.usage) turn.usage.push(usage);
  if (task.origins) turn.origins = [...(turn.origins ?? []), ...task.origins];
}

/** What a resumed read must know of the subagents of earlier turns. Numbers, because stored strings are masked. */
export interface EarlierSubagents {
  /** Tasks that began before this time belong to earlier turns. */
  before: number;
  /** For each log with such tasks: its mark, and when its last task began. */
  logs: [number, number][];
}

const markOf = (log: SubagentLog) => Number.parseInt(digest(log.path, log.signature).slice(0, 12), 16);

/** Adds the subagents' work to `turns`, and returns what a read that resumes at the last of them will need. */
export function foldSubagents(
  turns: Turn[],
  logs: SubagentLog[],
  read: (log: SubagentLog) => { agent: string; tasks: Turn[] },
  earlier: EarlierSubagents = { before: 0, logs: [] },
): EarlierSubagents {
  const before = turns.slice(1).reduce((latest, turn) => Math.max(latest, turn.startedAt ?? 0), earlier.before);
  const next: EarlierSubagents = { before, logs: [] };
  const awaited = new Map(earlier.logs);
  for (const log of logs) {
    const mark = markOf(log);
    const lastStart = awaited.get(mark);
    awaited.delete(mark);
    if (lastStart !== undefined && lastStart < earlier.before) {
      next.logs.push([mark, lastStart]);
      continue;
    }
    const { agent, tasks } = read(log);
    let [first, last] = [Number.POSITIVE_INFINITY, 0];
    for (const task of tasks) {
      const start = task.startedAt ?? 0;
      [first, last] = [Math.min(first, start), Math.max(last, start)];
      const turn = start < earlier.before ? undefined : turnAt(turns, start);
      if (turn) joinTask(turn, task, agent);
      else if (lastStart === undefined) throw new NeedsWholeLog();
    }
    if (first < before) next.logs.push([mark, last]);
  }
  if (awaited.size > 0) throw new NeedsWholeLog();
  return next;
}
