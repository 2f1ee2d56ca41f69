import type { Contributions } from '../contributions';

export const agentsContributions: Contributions = {
  commands: [
    { command: 'sessiondb.setUpAgent', title: 'Set Up an Agent…' },
    { command: 'sessiondb.removeFromAgent', title: 'Remove from an Agent…' },
  ],
};
