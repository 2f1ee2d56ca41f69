import fs from 'node:fs';

const INTERVAL_MS = 1000;

/** Notices writes by any process, such as a deletion in the terminal. It only looks at the files' times. */
export class StoreWatch {
  private files: string[] = [];
  private disposed = false;

  constructor(private readonly onChange: () => void) {}

  follow(storeFile: string): void {
    if (this.disposed || this.files[0] === storeFile) return;
    this.stop();
    this.files = [storeFile, `${storeFile}-wal`];
    for (const file of this.files) fs.watchFile(file, { interval: INTERVAL_MS, persistent: false }, this.onChange);
  }

  dispose(): void {
    this.disposed = true;
    this.stop();
  }

  private stop(): void {
    for (const file of this.files) fs.unwatchFile(file, this.onChange);
  }
}
