import { Worker } from 'node:worker_threads';
import { codeOf, messageOf } from '../failure';
import { type LogResult, type ReadSettings, type ReadTask, unreadable } from './read-log';

export interface ThreadRequest {
  tasks: ReadTask[];
  settings: ReadSettings;
}

/** Far above what a real log needs. A log that passes it ends its thread and is reported. */
const THREAD_HEAP_MEGABYTES = 2048;

/** One thread that runs `readLogs`, a request at a time. */
export class ReadingThread {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(private readonly script: string) {}

  read(tasks: ReadTask[], settings: ReadSettings): Promise<LogResult[]> {
    const results = this.queue.then(() => (this.closed ? [] : this.readOrIsolate(tasks, settings)));
    this.queue = results.catch(() => {});
    return results;
  }

  /** Lets the request in hand finish first: ending a thread inside the SQLite addon could crash the process. */
  async close(): Promise<void> {
    this.closed = true;
    await this.queue;
    await this.worker?.terminate();
  }

  private async readOrIsolate(tasks: ReadTask[], settings: ReadSettings): Promise<LogResult[]> {
    try {
      return await this.send({ tasks, settings });
    } catch (error) {
      if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw new Error(`A reading thread failed: ${messageOf(error)}`);
      if (tasks.length === 1)
        return tasks.map(({ log }) => unreadable(log, 'it needs more memory than a reader may use'));
      const results: LogResult[] = [];
      for (const task of tasks) results.push(...(await this.readOrIsolate([task], settings)));
      return results;
    }
  }

  private send(request: ThreadRequest): Promise<LogResult[]> {
    const resourceLimits = { maxOldGenerationSizeMb: THREAD_HEAP_MEGABYTES, maxYoungGenerationSizeMb: 24 };
    this.worker ??= new Worker(this.script, { resourceLimits });
    const { worker } = this;
    return new Promise((resolve, reject) => {
      const fail = (error: Error) => {
        this.worker = undefined;
        reject(error);
      };
      worker.once('error', fail).once('message', (results: LogResult[]) => {
        worker.off('error', fail);
        resolve(results);
      });
      worker.postMessage(request);
    });
  }
}
