import { describeFileError } from '../../file-errors';
import { type ForeignDatabase, readForeignDatabase } from '../../store/foreign-database';
import type { Scan } from '../scan';
import type { Log } from '../source';

/**
 * Cursor writes a row by replacing it, which gives it a new rowid. Rowids and lengths are read from the rows'
 * headers, so this does not load the values, which can run to gigabytes.
 */
const CHATS = `
  SELECT substr(chat.key, 14) AS id,
         chat.rowid || ':' || octet_length(chat.value) || ':' || count(bubble.key) || ':' || total(bubble.rowid) AS rows,
         octet_length(chat.value) + total(octet_length(bubble.value)) AS bytes
  FROM cursorDiskKV AS chat
  LEFT JOIN cursorDiskKV AS bubble
    ON bubble.key > 'bubbleId:' || substr(chat.key, 14) || ':' AND bubble.key < 'bubbleId:' || substr(chat.key, 14) || ';'
  WHERE chat.key > 'composerData:' AND chat.key < 'composerData;' AND octet_length(chat.value) IS NOT NULL
  GROUP BY chat.key`;

export const holdsChats = async (database: ForeignDatabase): Promise<boolean> =>
  (await database.columns('cursorDiskKV')).includes('value');

const remembered = new Map<string, { signature: string; logs: Log[] }>();

/** One log for each chat in a `state.vscdb`. While the file cannot be read, its chats stay as last seen. */
export async function listChats(file: string, scan: Scan): Promise<Log[]> {
  const stamp = scan.stamp(file, `${file}-wal`);
  const last = remembered.get(file);
  if (!stamp) return [];
  if (last?.signature === stamp.signature) return last.logs;
  try {
    const chats = await readForeignDatabase(file, async (database) => {
      if (!(await holdsChats(database))) throw new Error('it has no cursorDiskKV table');
      return database.all<{ id: string; rows: string; bytes: number }>(CHATS);
    });
    const logs = chats.map(({ id, rows, bytes }): Log => {
      return {
        source: 'cursor',
        path: file,
        part: id,
        signature: `${rows}:${bytes}`,
        modifiedAt: stamp.modifiedAt,
        bytes,
      };
    });
    remembered.set(file, { signature: stamp.signature, logs });
    return logs;
  } catch (error) {
    scan.problems.push({ path: file, reason: describeFileError(error) });
    return last?.logs ?? [];
  }
}
