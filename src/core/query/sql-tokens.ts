// Only for hints and for trimming a statement's ends. SQLite itself decides what may run.

export interface SqlToken {
  kind: 'word' | 'text' | 'name' | 'mark';
  /** For `text` and `name`, without the quotes. */
  value: string;
  start: number;
  end: number;
}

const TOKEN =
  /\s+|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'((?:[^']|'')*)'|"((?:[^"]|"")*)"|`((?:[^`]|``)*)`|\[([^\]]*)\]|([\w$\u0080-\uffff]+)|(::|[\s\S])/g;

export function sqlTokens(sql: string): SqlToken[] {
  const tokens: SqlToken[] = [];
  for (const match of sql.matchAll(TOKEN)) {
    const [whole, text, double, backtick, bracket, word, mark] = match;
    const place = { start: match.index, end: match.index + whole.length };
    const name = double ?? backtick ?? bracket;
    if (text !== undefined) tokens.push({ kind: 'text', value: text.replaceAll("''", "'"), ...place });
    else if (name !== undefined) tokens.push({ kind: 'name', value: name, ...place });
    else if (word !== undefined) tokens.push({ kind: 'word', value: word, ...place });
    else if (mark !== undefined) tokens.push({ kind: 'mark', value: mark, ...place });
  }
  return tokens;
}

/** The text without the comments and semicolons at its ends, which could not stand inside parentheses. */
export function trimStatement(sql: string): string {
  const tokens = sqlTokens(sql).filter(({ kind, value }) => kind !== 'mark' || value !== ';');
  return sql.slice(tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0);
}
