import type { Contributions } from '../contributions';

export const memoryContributions: Contributions = {
  skills: ['project-memory'],
  commands: [
    { command: 'sessiondb.export', title: 'Export a Session or Memory', icon: '$(export)' },
    { command: 'sessiondb.backUpMemory', title: 'Back Up Memory' },
    { command: 'sessiondb.restoreMemory', title: 'Restore Memory from a Backup' },
  ],
};
