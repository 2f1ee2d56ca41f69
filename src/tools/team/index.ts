import type { Tool } from '../tool';
import { queryTeamDb } from './query-team-db';

export const TEAM_TOOLS: readonly Tool[] = [queryTeamDb];
