import type { Viewpoint } from '../../core/context';
import { failureResult } from '../../core/failure';
import type { ToolResult } from '../../tools/run-tool';
import type { BackgroundIndexer } from './background-indexer';
import type { QueryPool } from './query-pool';

export interface Workers {
  pool: QueryPool;
  /** Leave it out to answer without waiting for the index. */
  indexer?: Pick<BackgroundIndexer, 'catchUp'>;
}

/** Calls a model tool as every host does. It never throws: a fault is a result. */
export async function callTool(
  { pool, indexer }: Workers,
  name: string,
  input: unknown,
  viewpoint: Viewpoint,
  signal?: AbortSignal,
): Promise<ToolResult> {
  try {
    const { notes = [], indexedAt } = (await indexer?.catchUp(signal)) ?? {};
    return await pool.run(
      'tool.call',
      { name, input },
      { ...viewpoint, indexedAt, notes: [...notes, ...(viewpoint.notes ?? [])] },
      signal,
    );
  } catch (error) {
    return failureResult(error);
  }
}
