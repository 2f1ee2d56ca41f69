import type { Cell } from '../../../core/query/row-collector';
import { sqlTokens } from '../../../core/query/sql-tokens';

/** The names of a statement's parameters, without their `:`, `@` or `$`. */
export function parametersOf(sql: string): string[] {
  const tokens = sqlTokens(sql);
  const names = tokens.flatMap(({ kind, value, start }, at) => {
    const before = tokens[at - 1];
    if (kind !== 'word') return [];
    if (/^\$[a-z_]\w*$/i.test(value)) return [value.slice(1)];
    return before?.kind === 'mark' && /^[:@]$/.test(before.value) && before.end === start ? [value] : [];
  });
  return [...new Set(names)];
}

/** What is typed is text, unless it is exactly how JSON writes a number, null, a boolean or a quoted text. */
export function valueOfTyped(typed: string): Cell {
  try {
    const value = JSON.parse(typed);
    return (typeof value !== 'object' || value === null) && JSON.stringify(value) === typed ? value : typed;
  } catch {
    return typed;
  }
}

/** A field holds one line, so a text with more is shown quoted. */
export const typedFormOf = (value: Cell): string =>
  typeof value === 'string' && valueOfTyped(value) === value && !/[\r\n]/.test(value) ? value : JSON.stringify(value);
