const PLAIN = /^[\w@%+=:,./-]+$/;

export const quoteForSh = (word: string) => (PLAIN.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** PowerShell takes typographic single quotes for plain ones. */
const quoteForPowerShell = (word: string) =>
  /^[a-z][a-z-]*$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

export const shCommand = (words: string[]) => words.map(quoteForSh).join(' ');

export const powerShellCommand = (words: string[]) => `& ${words.map(quoteForPowerShell).join(' ')}`;
