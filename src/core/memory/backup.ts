// The store itself calls these, before a migration and after a recovery, so they need only a connection.
import fs from 'node:fs';
import { Connection, fileUri } from '../store/driver';
import { insertRows } from '../store/insert-rows';
import type { Store } from '../store/store';
import { DAY_MS } from '../time';
import {
  type BackupFile,
  entryCounts,
  listBackups,
  MEMORY_TABLES,
  type MemoryRows,
  type Row,
  readBackup,
  withoutForgotten,
  writeBackup,
} from './backup-files';
import type { EntryCounts } from './entry-counts';

const noRows = () => Object.fromEntries(MEMORY_TABLES.map((table) => [table, [] as Row[]])) as MemoryRows;

async function columnsOf(db: Connection, table: string): Promise<string[]> {
  return (await db.all<{ name: string }>('SELECT name FROM pragma_table_info(?)', [table])).map(({ name }) => name);
}

/**
 * Saves the memory of every project, in whatever form this version of the store has it. Undefined if there is none.
 * The caller holds the write lock.
 */
export async function backUpMemory(
  db: Connection,
  storeFile: string,
  label: string,
): Promise<(BackupFile & EntryCounts) | undefined> {
  const tables = noRows();
  for (const table of MEMORY_TABLES) {
    if ((await columnsOf(db, table)).length > 0) tables[table] = await db.all(`SELECT * FROM ${table} ORDER BY rowid`);
  }
  const counts = entryCounts(tables);
  return Object.values(counts).some(Boolean) ? { ...writeBackup(storeFile, tables, label), ...counts } : undefined;
}

export async function backUpIfDue(db: Connection, storeFile: string): Promise<void> {
  const isRecent = ({ label, takenAt }: BackupFile) =>
    label === 'daily' && Math.abs(Date.now() - Date.parse(takenAt)) < DAY_MS;
  if (!listBackups(storeFile).some(isRecent)) await backUpMemory(db, storeFile, 'daily');
}

/** Adds rows in their order, with the columns that this version has. One that is there already stays as it is. */
export async function insertMemory(db: Connection, tables: MemoryRows): Promise<void> {
  for (const table of MEMORY_TABLES) {
    const rows = tables[table];
    const columns = (await columnsOf(db, table)).filter((name) => name !== 'seq' && rows.some((row) => name in row));
    const values = rows.map((row) => columns.map((name) => row[name]));
    await insertRows(db, table, columns, values, 'INSERT OR IGNORE');
  }
}

export function newestGoodBackup(storeFile: string): (BackupFile & { tables: MemoryRows }) | undefined {
  for (const backup of listBackups(storeFile)) {
    const tables = readBackup(backup.file);
    if (tables) return { ...backup, tables };
  }
  return undefined;
}

/** A bad page can give a row without an error, so each is looked at. */
function isSound(row: Row): boolean {
  try {
    for (const json of [row.content, row.detail]) if (json) JSON.parse(json as string);
    return (
      typeof row.project === 'string' &&
      Object.values(row).every((value) => value === null || typeof value !== 'object')
    );
  } catch {
    return false;
  }
}

/** Every row that still reads, from both ends of each table, and the tables that did not read whole. */
async function salvage(file: string | undefined): Promise<{ tables: MemoryRows; broken: Set<string> }> {
  const tables = noRows();
  const broken = new Set<string>(MEMORY_TABLES);
  if (!file || !fs.existsSync(file)) return { tables, broken };
  const uri = fileUri(file, fs.existsSync(`${file}-wal`) ? 'mode=ro' : 'mode=ro&immutable=1');
  const db = await Connection.open(uri, 'read').catch(() => undefined);
  if (!db) return { tables, broken };
  // With this, SQLite reads a file that was cut short, and passes over a damaged part of the schema.
  await db.exec('PRAGMA writable_schema = ON').catch(() => {});
  for (const table of MEMORY_TABLES) {
    const rows = new Map<number, Row>();
    const keep = ({ place, ...row }: Row) => Boolean(rows.set(place as number, row));
    const scan = (order: string) =>
      db.step(`SELECT rowid AS place, * FROM ${table} NOT INDEXED ORDER BY rowid ${order}`, [], keep).then(
        () => true,
        () => false,
      );
    const readWhole = await scan('ASC');
    if (!readWhole) await scan('DESC');
    tables[table] = [...rows].sort(([a], [b]) => a - b).flatMap(([, row]) => (isSound(row) ? [row] : []));
    if (readWhole && tables[table].length === rows.size) broken.delete(table);
  }
  await db.close();
  return { tables, broken };
}

export interface RecoveredMemory extends EntryCounts {
  /** `both`: the rows of the damaged file that still read, and the rest from the backup. */
  from: 'damaged file' | 'backup' | 'both' | 'nowhere';
  /** The backup that was used. */
  backupFile: string | null;
  /** The ISO instant up to which memory is whole. Null if that is not known. */
  asOf: string | null;
}

/** Fills a fresh store with the memory of a damaged one where that still reads, otherwise with the newest good backup. */
export async function recoverMemory(store: Store, damagedFile: string | undefined): Promise<RecoveredMemory> {
  const { tables, broken } = await salvage(damagedFile);
  const salvaged = MEMORY_TABLES.some((table) => tables[table].length > 0);
  const backup = broken.size > 0 ? newestGoodBackup(store.file) : undefined;
  for (const table of MEMORY_TABLES) {
    if (!backup || !broken.has(table)) continue;
    const key = (row: Row) => row.write_id ?? row.entry_id ?? JSON.stringify(row);
    tables[table] = [...new Map([...backup.tables[table], ...tables[table]].map((row) => [key(row), row])).values()];
  }
  const kept = withoutForgotten(store.file, tables);
  await store.write((db) => insertMemory(db, kept));
  const counts = entryCounts(kept);
  if (backup) return { ...counts, from: salvaged ? 'both' : 'backup', backupFile: backup.file, asOf: backup.takenAt };
  const asOf = broken.size === 0 ? new Date().toISOString() : null;
  return { ...counts, from: salvaged || asOf ? 'damaged file' : 'nowhere', backupFile: null, asOf };
}
