import type { Contributions } from '../contributions';
import { workspaceDbContributions } from '../workspace-db/contributions';

const enablement = 'sessiondb.team.canPush';

export const teamContributions: Contributions = {
  commands: [
    ...workspaceDbContributions.commands,
    { command: 'sessiondb.team.connect', title: 'Connect to a Team Store' },
    { command: 'sessiondb.team.share', title: 'Choose Repositories to Share', enablement },
    { command: 'sessiondb.team.push', title: 'Push to the Team Store', enablement },
    { command: 'sessiondb.team.disconnect', title: 'Disconnect from the Team Store' },
  ],
  settings: {
    ...workspaceDbContributions.settings,
    'sessiondb.team.backgroundPush': {
      type: 'boolean',
      default: false,
      scope: 'machine',
      markdownDescription:
        'Every ten minutes, push the [repositories that you chose](command:sessiondb.team.share) to the [team store](command:sessiondb.team.connect).',
    },
  },
};
