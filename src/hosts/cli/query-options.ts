import { type Command, Option } from 'commander';
import { collect, wholeNumber } from './history-commands';

export interface QueryFlags {
  param?: string[];
  format: string;
  timeout?: number;
}

export const withQueryOptions = (command: Command): Command =>
  command
    .option('--param <name=value>', 'bind :name, as `sessiondb query` does', collect)
    .addOption(new Option('--format <format>').choices(['table', 'json', 'csv', 'markdown']).default('table'))
    .option('--timeout <seconds>', 'stop after this long (default: 5)', wholeNumber);
