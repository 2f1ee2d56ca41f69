import { type Command, InvalidArgumentError, Option } from 'commander';

export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export interface QueryFlags {
  param?: string[];
  format: string;
  timeout?: number;
}

export const withQueryOptions = (command: Command): Command =>
  command
    .option('--param <name=value>', 'bind :name; a number, true, false, null or "quoted text" is read as JSON', collect)
    .addOption(
      new Option('--format <format>', 'how to print').choices(['table', 'json', 'csv', 'markdown']).default('table'),
    )
    .option('--timeout <seconds>', 'stop after this long (default: 5)', wholeNumber);
