import { type Command, Option } from 'commander';
import { addDatabaseCommands } from './database-commands';
import { collect, withQueryOptions } from './options';
import type { Terminal } from './terminal';

const administration = () => import('./team-administration');
const sharing = () => import('./team-sharing');

export function addTeamCommands(program: Command, terminal: Terminal): void {
  addDatabaseCommands(program, terminal);
  const team = program
    .command('team')
    .description('share sessions through a PostgreSQL server')
    .helpGroup('Other databases:');
  const command = (usage: string, description: string) =>
    team.command(usage).description(description).option('--json', 'print JSON');

  command('init', "create or migrate the store; SESSIONDB_TEAM_URL is the administrator's").action(async (options) =>
    (await administration()).init(terminal, options),
  );

  command('invite <name>', "print a new member's push and read URLs")
    .option('--renew', "replace an existing member's passwords")
    .action(async (name, options) => (await administration()).invite(terminal, name, options));

  command('remove <name>', "end a member's access")
    .option('--delete-rows', 'also delete all that they pushed')
    .option('-y, --yes', 'do not ask')
    .action(async (name, options) => (await administration()).remove(terminal, name, options));

  command('push', "send what changed in the shared repositories; SESSIONDB_TEAM_URL is the member's pushUrl")
    .option('--repository <owner/name>', 'share this one from now on, as metadata unless --with-text', collect)
    .option('--with-text', 'add masked prompts, replies, commands, errors and learnings')
    .addOption(new Option('--metadata-only', 'take text off the server and send no more').conflicts('withText'))
    .option('--stop <owner/name>', 'take this one off the server and send no more', collect)
    .option('--dry-run', 'show what would go, and change nothing')
    .action(async (options) => (await sharing()).push(terminal, options));

  command('status', 'show what is shared, and when each member last pushed').action(async (options) =>
    (await sharing()).status(terminal, options),
  );

  withQueryOptions(team.command('query <sql>'))
    .description('run one PostgreSQL SELECT with SESSIONDB_TEAM_READ_URL; - reads standard input')
    .option('--workspace <dir>', "only this folder's repository (default: everything)")
    .action(async (sql, options) => (await sharing()).query(terminal, sql, options));
}
