import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { Follower } from '../../core/indexing/follower';
import { exitWithParent } from './exit-with-parent';
import type { FromIndexer, ToIndexer } from './messages';

const send = (message: FromIndexer) => void (process.connected && process.send?.(message, () => {}));

/** The indexer's side of `BackgroundIndexer`. */
export function serveIndexing(folders: string[], threadScript: string): (message: ToIndexer) => void {
  const follower = new Follower(folders, threadScript, send);
  exitWithParent(() => follower.close());
  return async (message) => {
    if (message.type === 'cancel') return follower.cancel();
    // A file event that came in with this request must be seen first.
    await yieldToEvents();
    send({ type: 'caught-up', id: message.id, outcome: await follower.catchUp(message) });
  };
}
