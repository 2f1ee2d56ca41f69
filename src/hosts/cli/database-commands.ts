import type { Command } from 'commander';
import { withQueryOptions } from './options';
import type { Terminal } from './terminal';

const work = () => import('./workspace-database');

export function addDatabaseCommands(program: Command, terminal: Terminal): void {
  const database = program
    .command('database')
    .description('choose what models may read of a SQLite file of your own')
    .helpGroup('Other databases:');

  database
    .command('show <file>')
    .description('list its tables and columns, and which of them models may read')
    .option('--json', 'print JSON')
    .action(async (file, options) => (await work()).show(terminal, file, options));

  database
    .command('allow <file> <names...>')
    .description('let models read these, given as TABLE[.COLUMN],...; replaces the earlier choice')
    .option('-y, --yes', 'do not ask')
    .action(async (file, names, options) => (await work()).allow(terminal, file, names, options));

  database
    .command('withdraw <file>')
    .description('let models read nothing of it')
    .action(async (file) => (await work()).withdraw(terminal, file));

  withQueryOptions(database.command('query <file> <sql>'))
    .description('run one SELECT on what models may read of it')
    .action(async (file, sql, options) => (await work()).query(terminal, file, sql, options));
}
