import { hash } from 'node:crypto';

export const hashText = (text: string | Buffer, hexDigits = 16): string => hash('sha256', text).slice(0, hexDigits);

/** A 52-bit hash, which both JavaScript and SQLite hold exactly. */
export const hashNumber = (text: string): number => Number.parseInt(hashText(text, 13), 16);
