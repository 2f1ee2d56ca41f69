import type { Contributions } from '../contributions';
import { workspaceDbContributions } from '../workspace-db/contributions';

export const teamContributions: Contributions = workspaceDbContributions;
