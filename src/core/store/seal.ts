// The size and time that the store's file had after our last write. If they differ later, a crash or another
// program changed it, and it is worth the cost of checking every page.
import fs from 'node:fs';

export const sealFile = (file: string) => `${file}.seal`;

const SEAL_CHARS = 64;

function impression(file: string): string {
  const { size, mtimeMs } = fs.statSync(file);
  return `${size} ${mtimeMs}`.padEnd(SEAL_CHARS);
}

export function isSealed(file: string): boolean {
  try {
    return fs.readFileSync(sealFile(file), 'utf8') === impression(file);
  } catch {
    return false;
  }
}

/** The caller holds the write lock. Writing in place needs no new block, so it works on a full disk. */
export function seal(file: string): void {
  try {
    fs.writeFileSync(sealFile(file), impression(file), {
      mode: 0o600,
      flag: fs.existsSync(sealFile(file)) ? 'r+' : 'w',
    });
  } catch {
    // A missing seal only costs one more check.
  }
}
