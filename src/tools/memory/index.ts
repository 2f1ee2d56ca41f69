import type { Tool } from '../tool';

export const MEMORY_TOOLS: readonly Tool[] = [];
