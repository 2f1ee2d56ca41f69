import type { Contributions } from '../contributions';

export const workspaceDbContributions = {
  commands: [
    { command: 'sessiondb.chooseWorkspaceTables', title: 'Choose Tables of the Workspace Database' },
    { command: 'sessiondb.withdrawWorkspaceTables', title: 'Withdraw Consent to the Workspace Database' },
  ],
  settings: {
    'sessiondb.workspaceDatabase': {
      type: 'string',
      default: '',
      scope: 'machine-overridable',
      markdownDescription:
        'A SQLite file of your own for `query_workspace_db`: absolute, starting with `~`, or relative to the first folder. Models see nothing of it until you [choose tables and columns](command:sessiondb.chooseWorkspaceTables). It needs a trusted workspace.',
    },
  },
} satisfies Contributions;
