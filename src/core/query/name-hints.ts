import { distance } from 'fastest-levenshtein';
import type { SqlToken } from './sql-tokens';

export interface NamedTable {
  name: string;
  columns: readonly { name: string }[];
}

/** Names that models guess, by meaning and not by spelling. A guess counts only if the real name exists. */
const GUESSES: Record<string, string[]> = {
  summary: ['title', 'name', 'topic'],
  user_message: ['prompt', 'message', 'question', 'content', 'text'],
  assistant_response: ['response', 'reply', 'answer', 'assistant_message'],
  created_at: ['started_at', 'start_time', 'timestamp', 'date', 'ts'],
  updated_at: ['ended_at', 'end_time', 'last_activity', 'modified_at'],
  timestamp: ['created_at', 'updated_at', 'time', 'date', 'ts'],
  started_at: ['created_at', 'timestamp'],
  ts: ['created_at', 'timestamp'],
  repository: ['repo', 'project'],
  cwd: ['workspace', 'directory', 'folder'],
  source: ['agent', 'client'],
  id: ['session_id', 'rowid'],
  file_path: ['path', 'file', 'filename'],
  tool_name: ['tool', 'name'],
  input: ['command', 'arguments', 'args'],
  error: ['message', 'error_message'],
  status: ['success', 'is_error'],
  cost_usd: ['cost'],
  turns: ['messages', 'prompts', 'events', 'requests'],
  sessions: ['conversations', 'chats'],
  token_usage: ['usage', 'tokens'],
  session_files: ['files'],
  session_refs: ['refs', 'commits'],
  tool_calls: ['tools', 'tool_requests'],
};

export function nearestName(wrong: string, names: readonly string[]): string | undefined {
  const word = wrong.toLowerCase();
  const meant = names.find((name) => Object.hasOwn(GUESSES, name) && GUESSES[name]?.includes(word));
  const cost = (name: string) => {
    const lower = name.toLowerCase();
    const contained = Math.min(lower.length, word.length) >= 4 && (lower.includes(word) || word.includes(lower));
    return Math.min(distance(word, lower) / Math.max(word.length, lower.length), contained ? 0.4 : 1);
  };
  const [best] = names.map((name) => ({ name, cost: cost(name) })).sort((a, b) => a.cost - b.cost);
  return meant ?? (best && best.cost <= 0.5 ? best.name : undefined);
}

const listed = (names: readonly string[]) => names.slice(0, 40).join(', ');
const suggestion = (name: string | undefined) => (name ? `Did you mean \`${name}\`? ` : '');

export function tableHint(wrong: string, tables: readonly NamedTable[]): string {
  const names = tables.map(({ name }) => name);
  const bare = wrong.replace(/^.*\./, '');
  return `${suggestion(nearestName(bare, names))}The tables are ${listed(names)}.`;
}

/** The table that each name or alias in a statement stands for. */
export function tablesByAlias<Table extends NamedTable>(
  tokens: SqlToken[],
  tables: readonly Table[],
): Map<string, Table> {
  const aliases = new Map<string, Table>();
  for (const [index, { kind, value }] of tokens.entries()) {
    const table = kind !== 'text' && tables.find(({ name }) => name.toLowerCase() === value.toLowerCase());
    if (!table) continue;
    aliases.set(value.toLowerCase(), table);
    const alias = tokens[index + (tokens[index + 1]?.value.toLowerCase() === 'as' ? 2 : 1)];
    if (alias && alias.kind !== 'mark' && !aliases.has(alias.value.toLowerCase()))
      aliases.set(alias.value.toLowerCase(), table);
  }
  return aliases;
}

export function columnHint(wrong: string, tokens: SqlToken[], tables: readonly NamedTable[]): string {
  const [column = '', qualifier] = wrong.split('.').reverse();
  const aliases = tablesByAlias(tokens, tables);
  const qualified = aliases.get(qualifier?.toLowerCase() ?? '');
  const used = qualified ? [qualified] : [...new Set(aliases.values())];
  const namesOf = (table: NamedTable) => table.columns.map(({ name }) => name);
  const owners = tables.filter((table) => namesOf(table).includes(column)).map(({ name }) => name);
  const quoted = tokens.some(({ kind, value }) => kind === 'name' && value === column);
  return [
    suggestion(nearestName(column, used.flatMap(namesOf))).trim(),
    owners.length > 0 ? `\`${column}\` is a column of ${listed(owners.slice(0, 5))}.` : '',
    quoted ? 'Text goes in single quotes; double quotes name a column.' : '',
    ...used.slice(0, 3).map((table) => `${table.name} has ${listed(namesOf(table))}.`),
  ]
    .filter(Boolean)
    .join(' ');
}
