import type { Contributions } from '../contributions';

export const teamContributions: Contributions = {};
