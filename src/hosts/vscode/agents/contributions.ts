import type { Contributions } from '../contributions';

export const agentsContributions: Contributions = {};
