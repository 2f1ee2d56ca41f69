import type { Contributions } from '../contributions';

export const explorerContributions: Contributions = {};
