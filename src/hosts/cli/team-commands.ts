import type { Command } from 'commander';
import { addDatabaseCommands } from './database-commands';
import type { Terminal } from './terminal';

export function addTeamCommands(program: Command, terminal: Terminal): void {
  addDatabaseCommands(program, terminal);
}
