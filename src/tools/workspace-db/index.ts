import type { Tool } from '../tool';
import { queryWorkspaceDb } from './query-workspace-db';

export const WORKSPACE_DB_TOOLS: readonly Tool[] = [queryWorkspaceDb];
