import type { Tool } from '../tool';

export const TEAM_TOOLS: readonly Tool[] = [];
