import { hash } from 'node:crypto';

export const hashText = (text: string | Buffer, hexDigits = 16): string => hash('sha256', text).slice(0, hexDigits);

/** Above this, calling into OpenSSL is quicker than a loop. */
const LONG_TEXT = 400;

/** A 52-bit hash, which both JavaScript and SQLite hold exactly. It is stored, so it must never change. */
export function hashNumber(text: string): number {
  if (text.length > LONG_TEXT) return Number.parseInt(hashText(text, 13), 16);
  let low = 0x811c9dc5;
  let high = text.length;
  for (let at = 0; at < text.length; at += 1) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + low, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
