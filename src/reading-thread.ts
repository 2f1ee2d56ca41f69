import { parentPort } from 'node:worker_threads';
import { readLogs } from './core/indexing/read-log';
import type { ThreadRequest } from './core/indexing/reading-threads';

parentPort?.on('message', async ({ tasks, settings }: ThreadRequest) => {
  parentPort?.postMessage(await readLogs(tasks, settings));
});
