import type { Tool } from '../tool';

export const WORKSPACE_DB_TOOLS: readonly Tool[] = [];
