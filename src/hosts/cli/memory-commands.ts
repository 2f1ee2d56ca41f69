import { type Command, Option } from 'commander';
import type { Terminal } from './terminal';

const verbs = () => import('./memory-verbs');
const todos = () => import('./todos');
const upkeep = () => import('./memory-upkeep');

const JSON_OPTION = ['--json', 'print JSON'] as const;
const YES = ['-y, --yes', 'do not ask'] as const;
const AGENT = ['--agent <name>', 'who is writing'] as const;
const KEY = ['--key <key>', 'a retry with the same key stores nothing more'] as const;
const kindOption = () =>
  new Option('--kind <kind>', 'if two entries share the id').choices(['learning', 'context', 'todo']);

type NewCommand = (usage: string, description: string) => Command;

/** These take AgentDB's arguments. */
function addVerbs(command: NewCommand, terminal: Terminal): void {
  const readStart = command('read-start', "print the briefing for the current folder's project")
    .option('--full', 'follow it with every live learning')
    .option(...JSON_OPTION)
    .action(async (options) => (await verbs()).readStart(terminal, options));
  for (const mode of ['--weighted', '--lean', '--summary']) readStart.addOption(new Option(mode).hideHelp());

  command('recall <words...>', 'print the learnings on a topic')
    .option(...JSON_OPTION)
    .action(async (words, options) => (await verbs()).recall(terminal, words, options));

  command('learn <type> <insight> [evidence] [domain]', 'record a failure, pattern, gotcha or preference')
    .option('--evidence <text>', 'what shows it')
    .option('--domain <name>', 'the area that it belongs to')
    .option('--supersedes <id>', 'the learning that this corrects')
    .option('--visibility <who>', 'agent (default); human_only and operational reach no model')
    .option('--sensitivity <level>', 'low, medium or high; a label only')
    .option(...JSON_OPTION)
    .action(async (type, insight, evidence, domain, options) =>
      (await verbs()).learn(terminal, { type, insight, evidence, domain, ...options }),
    );

  command('write-end <json> [agent]', 'record a checkpoint, such as {"did": "…", "next": "…"}; - reads standard input')
    .option('--contract <id>', 'the contract that it reports on')
    .option('--handoff', 'record it as a handoff')
    .option(...KEY)
    .option(...JSON_OPTION)
    .action(async (content, agent, options) => (await verbs()).writeEnd(terminal, content, { agent, ...options }));

  const contract = command('contract', 'record a contract, such as {"goal": "…"}, or list or close them');
  contract
    .command('add <json>', { isDefault: true })
    .description('record one (the default); - reads standard input')
    .option('--id <id>', 'the id to give it')
    .option(...AGENT)
    .option(...KEY)
    .option(...JSON_OPTION)
    .action(async (content, options) => (await verbs()).contract(terminal, content, options));
  contract
    .command('list')
    .description('list them, with their status')
    .option(...JSON_OPTION)
    .action(async (options) => (await upkeep()).list(terminal, 'contracts', options));
  contract
    .command('close [id]')
    .description('cancel one open contract, or all; they stay on record')
    .option('--stale', 'only those over a day old')
    .action(async (id, options) => (await verbs()).closeContracts(terminal, id, options));

  command('verdict <result> [evidence] [contract]', 'judge a contract: pass, fail or cancelled')
    .option(...AGENT)
    .option(...KEY)
    .option(...JSON_OPTION)
    .action(async (result, evidence, id, options) =>
      (await verbs()).record(terminal, 'verdict', { result, evidence }, { contract: id, ...options }),
    );
}

function addTodo(todo: Command, terminal: Terminal): void {
  const LISTS = { list: 'list them all (the default)', ready: 'list those that can start' };
  for (const [name, description] of Object.entries(LISTS)) {
    todo
      .command(name, { isDefault: name === 'list' })
      .description(description)
      .option('--plan <label>', 'only this plan')
      .option(...JSON_OPTION)
      .action(async (options) => (await todos()).list(terminal, { ready: name === 'ready', ...options }));
  }
  todo
    .command('add <id> [title]')
    .description('add a todo, or change one')
    .option('--depends-on <ids...>', 'the todos that it waits for')
    .option('--description <text>', 'more detail')
    .option('--plan <label>', 'a label that groups todos')
    .option(...JSON_OPTION)
    .action(async (id, title, options) => (await todos()).update(terminal, { id, title, ...options }));
  const MOVES = { start: 'in_progress', done: 'done', block: 'blocked', reopen: 'pending' };
  for (const [name, status] of Object.entries(MOVES)) {
    todo
      .command(`${name} <id>`)
      .description(name === 'start' ? 'claim it; fails if it is claimed already' : `set it to ${status}`)
      .option('--evidence <text>', 'what shows it')
      .option(...AGENT)
      .option(...JSON_OPTION)
      .action(async (id, options) => (await todos()).update(terminal, { id, status, ...options }));
  }
}

function addUpkeep(memory: Command, terminal: Terminal): void {
  memory
    .command('list [what]', { isDefault: true })
    .description('list learnings, contracts, context, todos or audit (default: all but audit)')
    .option(...JSON_OPTION)
    .action(async (what, options) => (await upkeep()).list(terminal, what, options));
  memory
    .command('edit <id> <json>')
    .description('change fields of an entry, such as {"insight": "…"}; - reads standard input')
    .addOption(kindOption())
    .action(async (id, changes, options) => (await upkeep()).edit(terminal, id, changes, options));
  memory
    .command('forget <ids...>')
    .description('remove entries for good, from the audit log and the backups too')
    .addOption(kindOption())
    .option(...YES)
    .action(async (ids, options) => (await upkeep()).forget(terminal, ids, options));
  memory
    .command('backup')
    .description("back up every project's memory now")
    .option('--list', 'list the backups instead')
    .option(...JSON_OPTION)
    .action(async (options) => (await upkeep()).backup(terminal, options));
  memory
    .command('restore [file]')
    .description("return every project's memory to a backup (default: the newest that reads)")
    .option(...YES)
    .action(async (file, options) => (await upkeep()).restore(terminal, file, options));
}

export function addMemoryCommands(program: Command, terminal: Terminal): void {
  const command: NewCommand = (usage, description) =>
    program.command(usage).description(description).helpGroup('Memory:');
  addVerbs(command, terminal);
  addTodo(command('todo', "list, add, claim and finish the project's todos"), terminal);
  addUpkeep(command('memory', 'list, edit, forget, back up and restore memory'), terminal);
  command('export [what] [id]', 'write status (default), learnings or session ID as Markdown, or memory as JSON')
    .option('-o, --output <file>', 'write to this file, which must not exist')
    .option('--force', 'replace that file')
    .option('--all', "with memory: every project's")
    .action(async (what, id, options) => (await import('./exporting')).exportText(terminal, what, id, options));
}
