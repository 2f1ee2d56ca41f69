// What each client is put through. The learning and the error come from the client before it.
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { CHECK_ERROR } from './scratch-user.mjs';
import { SUMMARY } from './scripted-model.mjs';

const SKILLS = fs.readdirSync(new URL('../../skills', import.meta.url));
const PLAN_SQL = `SELECT id, title, status, (SELECT group_concat(depends_on) FROM todo_deps WHERE todo_id = todos.id)
  FROM todos WHERE plan = :plan ORDER BY id`;

/** Only the first tool call holds it. */
const EARLY_TEXT = 'said before the compaction';

export const learningOf = (name) => `The ${name} exporter needs the ledger lock.`;

const shows = (strings = [], text) => strings.some((string) => string.includes(text));

/** The rows of the last query result in a request. */
function lastRows(strings = []) {
  const rows = strings.flatMap((string) => /"rows":(\[.*\]),"returnedRows"/.exec(string)?.[1] ?? []).at(-1);
  return rows && JSON.parse(rows);
}

/** Gives each claim, with whether it held. */
export async function converse({ client, previous, user, model, program }) {
  const { name } = client;
  const plan = [
    [`${name}-1`, 'Größe prüfen: "quoted" 税率', 'in_progress', null],
    [`${name}-2`, `Ship the ${name} release`, 'pending', `${name}-1`],
  ];
  const todos = plan.map(([id, title, status, after]) => ({ id, title, status, dependsOn: after ? [after] : [] }));
  const check = client.shell(`sh check.sh ${name}.txt`);
  const prompt = `Prepare the ${name} release.`;

  model.script([
    { tool: 'record_project_learning', input: { type: 'gotcha', insight: learningOf(name), evidence: EARLY_TEXT } },
    { tool: 'update_project_todos', input: { plan: name, todos } },
    check,
    client.create(path.join(user.project, `${name}.txt`)),
    check,
    { text: 'The marker is in place.' },
  ]);
  await program.run(client.prompt(prompt));
  const { seen: first, problems } = model;
  const [[id] = []] = user.rows(`SELECT id FROM sessions WHERE source = '${name}'`);
  const [[checkpoints]] = user.rows(
    `SELECT count(*) FROM context WHERE automatic AND agent = '${name}' AND content ->> 'branch' = 'release'
     AND content ->> '$.files[0]' = '${name}.txt'`,
  );

  model.script([]);
  await client.compact?.(program, id);
  model.script([
    { tool: 'describe_session_db', input: { table: 'todos' }, inputTokens: client.fullWindow },
    { tool: 'query_session_db', input: { sql: PLAN_SQL, params: { plan: name } } },
    { text: 'That is the plan.' },
  ]);
  await program.run(client.prompt('What is the plan?', id));
  const later = model.seen;
  const missing = [...problems, ...model.problems];
  if (missing.length > 0) throw new Error(missing.join('\n'));

  const of = (table, columns) => user.rows(`SELECT ${columns} FROM ${table} WHERE session_id = '${id}' ORDER BY id`);
  return {
    'gets the briefing before its first reply': shows(first[0], '# Project briefing'),
    [`sees the learning recorded in ${previous ?? 'the terminal'}`]: shows(
      first[0],
      learningOf(previous ?? 'terminal'),
    ),
    'is offered the skills': SKILLS.every((skill) => shows(first[0], skill)),
    'calls a tool': user.rows(`SELECT 1 FROM learnings WHERE insight = '${learningOf(name)}'`).length === 1,
    ...(previous && {
      'is told where its error was resolved before': shows(first[3], 'this error was resolved before'),
    }),
    'has its error stored once': isDeepStrictEqual(of('errors', 'turn_index, resolved_in_turn, error'), [
      [0, 0, CHECK_ERROR],
    ]),
    'leaves one automatic checkpoint': checkpoints === 1,
    'compacts its conversation':
      shows(first[1], EARLY_TEXT) && shows(later[1], SUMMARY) && !shows(later[1], EARLY_TEXT),
    'has a fresh briefing afterwards': shows(later[1], `${name}-1 (in_progress`),
    'reads the plan back unchanged': isDeepStrictEqual(lastRows(later[2]), plan),
    'has its log read as two turns': isDeepStrictEqual(of('turns', 'user_message').flat(), [
      prompt,
      'What is the plan?',
    ]),
  };
}
