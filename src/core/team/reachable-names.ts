// PostgreSQL lets every role read its catalogs and call functions such as set_config, and only a superuser can
// withdraw that. A statement must name what it uses, so each name is looked up in the server's own catalog.
import { notAllowed } from '../query/explain-error';
import type { SqlToken } from '../query/sql-tokens';
import type { Server } from './server';

/** Any immutable function may be called. These are not immutable only for the clock, the time zone or the locale. */
const HARMLESS =
  `now transaction_timestamp statement_timestamp clock_timestamp age date time timetz timestamp timestamptz
  interval timezone date_trunc date_part extract overlaps to_char to_date to_number to_timestamp make_timestamptz
  generate_series random concat concat_ws format length quote_literal quote_nullable convert_from convert_to numeric
  array_to_string array_to_json row_to_json to_json to_jsonb json_agg jsonb_agg json_object_agg jsonb_object_agg
  json_build_object jsonb_build_object json_build_array jsonb_build_array json_to_record jsonb_to_record
  json_to_recordset jsonb_to_recordset to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery
  ts_headline`.split(/\s+/);

/** Catalogs and statistics, and the types that look names up in them. */
const CATALOG = /^(pg_|_?reg(class|role|namespace|type|proc|procedure|oper|operator|collation)$)/;

export async function checkNames(server: Server, tokens: SqlToken[]): Promise<void> {
  const isDot = (token?: SqlToken) => token?.kind === 'mark' && token.value === '.';
  const qualifiers: string[] = [];
  const calls: string[] = [];
  for (const [index, { kind, value }] of tokens.entries()) {
    if (kind !== 'word' && kind !== 'name') continue;
    if (CATALOG.test(value)) throw notAllowed(`\`${value.slice(0, 100)}\``, 'Call without `sql` for the schema.');
    if (isDot(tokens[index + 1])) qualifiers.push(value);
    // x.f is another way to write f(x).
    if (tokens[index + 1]?.value === '(' || isDot(tokens[index - 1])) calls.push(value);
  }
  const refused = await server.get<{ what: string; name: string }>(
    `SELECT 'schema' AS what, nspname AS name FROM pg_namespace WHERE nspname = ANY ($1::name[])
     UNION ALL
     SELECT 'function', proname FROM pg_proc
     WHERE pronamespace = 'pg_catalog'::regnamespace AND proname = ANY ($2::name[]) AND provolatile <> 'i'`,
    [qualifiers, calls.filter((name) => !HARMLESS.includes(name))],
  );
  if (!refused) return;
  const hint = refused.what === 'schema' ? 'Name tables without a schema.' : '';
  throw notAllowed(`The ${refused.what} \`${refused.name}\``, hint);
}
