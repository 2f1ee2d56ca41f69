import { SingleBar } from 'cli-progress';
import type { Progress } from '../../core/indexing/ingest';

const WORTH_SHOWING_BYTES = 8 * 2 ** 20;

/** On standard error, and only on a terminal. */
export class ProgressBar {
  private bar: SingleBar | undefined;

  show({ logsDone, logsTotal, bytesDone, bytesTotal }: Progress): void {
    if (bytesTotal < WORTH_SHOWING_BYTES) return;
    if (!this.bar) {
      const format = 'Indexing {bar} {percentage}% | {logsDone}/{logsTotal} logs';
      this.bar = new SingleBar({
        format,
        stream: process.stderr,
        clearOnComplete: true,
        barCompleteChar: '█',
        barIncompleteChar: '░',
        linewrap: true,
      });
      this.bar.start(bytesTotal, 0, { logsDone, logsTotal });
    }
    this.bar.update(bytesDone, { logsDone, logsTotal });
  }

  stop(): void {
    this.bar?.stop();
  }
}
