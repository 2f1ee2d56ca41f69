// Threads read the next logs while the writer stores the last ones.
import os from 'node:os';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { cancelled } from '../failure';
import type { Admission } from '../privacy/admission';
import type { Store } from '../store/store';
import { type LogResult, type ReadSettings, readLogs } from './read-log';
import { ReadingThread } from './reading-threads';
import { type PendingLog, writeBatch } from './write-batch';

export interface Progress {
  logsDone: number;
  logsTotal: number;
  bytesDone: number;
  bytesTotal: number;
}

export interface IngestOptions {
  admission: Admission;
  settings: ReadSettings;
  /** The built `reading-thread` entry. Without it, logs are read on this thread. */
  threadScript?: string;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

const MEGABYTE = 2 ** 20;
const CHUNK_BYTES = 8 * MEGABYTE;
const CHUNK_LOGS = 200;
const CHUNKS_A_BATCH = 4;
/** Below this, starting a thread costs more than it saves. */
const THREADED_BYTES = 16 * MEGABYTE;
/** More would outrun the one writer and only use memory. */
const MOST_THREADS = 2;

const bytesToRead = ({ log, bookmark }: PendingLog) => Math.max(0, log.bytes - (bookmark?.resume.offset ?? 0));
const bytesOf = (logs: PendingLog[]) => logs.reduce((sum, log) => sum + bytesToRead(log), 0);

function chunksOf(pending: PendingLog[]): PendingLog[][] {
  const chunks: PendingLog[][] = [];
  let bytes = CHUNK_BYTES;
  for (const log of pending) {
    if (bytes >= CHUNK_BYTES || chunks.at(-1)?.length === CHUNK_LOGS) {
      chunks.push([]);
      bytes = 0;
    }
    chunks.at(-1)?.push(log);
    bytes += bytesToRead(log);
  }
  return chunks;
}

/** Reads and stores logs in the order given, and returns the ids of the sessions that they held. */
export async function ingest(store: Store, pending: PendingLog[], options: IngestOptions): Promise<string[]> {
  const { admission, settings, threadScript, signal, onProgress } = options;
  const progress = { logsDone: 0, logsTotal: pending.length, bytesDone: 0, bytesTotal: bytesOf(pending) };
  const chunks = chunksOf(pending);
  const threadCount =
    threadScript && progress.bytesTotal > THREADED_BYTES ? Math.min(MOST_THREADS, os.availableParallelism()) : 0;
  const threads = Array.from({ length: threadCount }, () => new ReadingThread(threadScript as string));
  const reading = new Map<number, Promise<LogResult[]>>();
  let started = 0;

  async function resultsOf(index: number): Promise<LogResult[]> {
    if (threadCount === 0) return yieldToEvents().then(() => readLogs(chunks[index] as PendingLog[], settings));
    for (; started < chunks.length && started <= index + CHUNKS_A_BATCH; started += 1) {
      const results = (threads[started % threadCount] as ReadingThread).read(chunks[started] as PendingLog[], settings);
      results.catch(() => {});
      reading.set(started, results);
    }
    const results = await (reading.get(index) as Promise<LogResult[]>);
    reading.delete(index);
    return results;
  }

  const sessions: string[] = [];
  try {
    onProgress?.({ ...progress });
    let batch: [PendingLog, LogResult][] = [];
    for (const [index, chunk] of chunks.entries()) {
      if (signal?.aborted) throw cancelled();
      const results = await resultsOf(index);
      for (const [at, log] of chunk.entries()) batch.push([log, results[at] as LogResult]);
      // The first chunk is a batch by itself, so that the newest sessions can be queried at once.
      if (index % CHUNKS_A_BATCH !== 0 && index < chunks.length - 1) continue;
      const ready = batch;
      batch = [];
      for (const id of await store.write((db) => writeBatch(db, ready, admission), { durable: false, signal }))
        sessions.push(id);
      progress.logsDone += ready.length;
      progress.bytesDone += bytesOf(ready.map(([log]) => log));
      onProgress?.({ ...progress });
    }
  } finally {
    await Promise.all(threads.map((thread) => thread.close()));
  }
  return sessions;
}
