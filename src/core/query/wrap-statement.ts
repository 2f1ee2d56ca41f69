// The driver would merge equal column names, reorder numeric ones and round large integers, so a checked statement
// runs inside a SELECT of our own.
import { randomBytes } from 'node:crypto';

export interface RowShape {
  columnCount: number;
  /** More of a cell could never be shown. */
  cellChars: number;
}

/** About what the driver holds for a cell beside its text. */
const CELL_BYTES = 100;

export const randomName = () => `s${randomBytes(12).toString('hex')}`;

const columnNames = (count: number) => Array.from({ length: count }, (_, index) => `c${index}`);

function wrap(sql: string, { columnCount, cellChars }: RowShape, rest: (statement: string) => string): string {
  const name = randomName();
  const columns = columnNames(columnCount);
  const cells = columns.map(
    (c) => `CASE typeof(${c})
      WHEN 'text' THEN iif(length(CAST(${c} AS BLOB)) > ${4 * cellChars}, substr(${c}, 1, ${cellChars}), ${c})
      WHEN 'integer' THEN iif(${c} BETWEEN ${Number.MIN_SAFE_INTEGER} AND ${Number.MAX_SAFE_INTEGER}, ${c}, CAST(${c} AS TEXT))
      WHEN 'real' THEN iif(abs(${c}) = 9e999, CAST(${c} AS TEXT), ${c})
      WHEN 'blob' THEN 'x''' || hex(substr(${c}, 1, ${cellChars})) || '''' END AS ${c}`,
  );
  return `WITH ${name} (${columns}) AS (\n${sql}\n) SELECT ${cells} ${rest(name)}`;
}

/** OFFSET keeps SQLite from merging the two SELECTs and evaluating each value several times. */
const firstRows = (statement: string, limit: number) => `(SELECT * FROM ${statement} LIMIT ${limit} OFFSET 0)`;

export const wrapToStep = (sql: string, shape: RowShape) =>
  wrap(sql, shape, (statement) => `FROM ${firstRows(statement, -1)}`);

/** For taking many rows at once in bounded memory. A row's last column, `fits`, is 0 in the one that outgrows `bytes`. */
export function wrapToFetch(sql: string, shape: RowShape, most: { rows: number; bytes: number }): string {
  const leastBytes = shape.columnCount * CELL_BYTES;
  const limit = Math.min(most.rows, Math.floor(most.bytes / leastBytes) + 1);
  const lengths = columnNames(shape.columnCount).map((c) => `ifnull(length(CAST(${c} AS BLOB)), 0)`);
  const size = `(${[leastBytes, ...lengths].join(' + ')})`;
  return wrap(
    sql,
    shape,
    (statement) => `, held <= ${most.bytes} AS fits
      FROM (SELECT *, sum(${size}) OVER (ROWS UNBOUNDED PRECEDING) AS held FROM ${firstRows(statement, limit)})
      WHERE held - ${size} <= ${most.bytes}`,
  );
}
