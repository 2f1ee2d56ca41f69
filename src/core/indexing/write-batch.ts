import type { Admission } from '../privacy/admission';
import type { Connection } from '../store/driver';
import { eachOf, insertRows } from '../store/insert-rows';
import { logId } from './discover';
import type { LogResult, ReadTask } from './read-log';
import { type Arrival, SessionWriter } from './session-writer';

export interface PendingLog extends ReadTask {
  /** Stored with the log, and compared at the next pass. */
  stamp: string;
  imported: boolean;
}

const LOG_COLUMNS = [
  'id',
  'source',
  'path',
  'part',
  'stamp',
  'session_id',
  'imported',
  'withheld_by',
  'resume',
  'skipped_count',
  'problems',
];

/** Stores what some logs held together with the fact that they were read, so a crash cannot part the two. */
export async function writeBatch(
  db: Connection,
  batch: [PendingLog, LogResult][],
  admission: Admission,
): Promise<string[]> {
  const ids = batch.flatMap(([, { sessions }]) => sessions.map(({ fields }) => fields.id));
  const tombstones = await db.all<{ id: string }>(`SELECT id FROM deleted_sessions WHERE id IN ${eachOf()}`, [
    JSON.stringify(ids),
  ]);
  const deleted = new Set(tombstones.map(({ id }) => id));

  const arrivals: Arrival[] = [];
  for (const [{ log }, { sessions, skippedCount }] of batch) {
    for (const session of sessions) {
      const isEmpty = session.turns.length === 0 && session.firstTurn === 0;
      if (isEmpty || deleted.has(session.fields.id) || !admission.admits(session.fields)) continue;
      arrivals.push({ session, logId: logId(log), logPath: log.path, clean: skippedCount === 0 });
    }
  }
  const writer = new SessionWriter(db);
  await writer.write(arrivals);

  const stored = new Set(arrivals.map((arrival) => arrival.logId));
  const rows = batch.map(([{ log, reader, stamp, imported }, result]) => {
    const { sessions, skipped, skippedCount, unknownTypes, bookmark } = result;
    const id = logId(log);
    const again = writer.needWholeLog.has(id);
    return [
      id,
      reader,
      log.path,
      log.part,
      again ? '' : stamp,
      sessions.length === 1 ? sessions[0]?.fields.id : undefined,
      Number(imported),
      sessions.some(({ fields }) => !admission.admits(fields)) ? admission.signature : undefined,
      bookmark && stored.has(id) && !again ? JSON.stringify(bookmark) : undefined,
      skippedCount,
      skippedCount + unknownTypes.length > 0
        ? JSON.stringify({ skipped, unknownTypes, failed: result.failed })
        : undefined,
    ];
  });
  await insertRows(db, 'logs', LOG_COLUMNS, rows, 'INSERT OR REPLACE');
  await writer.markAffectedLogs();
  return arrivals.map(({ session }) => session.fields.id);
}
