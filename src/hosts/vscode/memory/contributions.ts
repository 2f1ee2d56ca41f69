import type { Contributions } from '../contributions';

export const memoryContributions: Contributions = {};
