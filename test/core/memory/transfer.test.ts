import fs from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { writeFile } from '../../support/files';
import { newHome } from '../../support/home';
import { ALPHA_THEN_BETA, fakeToken, makeDatabase, memoryOf, otherFolder, READY_SQL } from '../../support/memory';

async function filledHome() {
  const home = newHome();
  const { learn, record, plan, recall } = memoryOf(home);
  const old = await learn('Größe 税率', { evidence: 'a\nb', domain: 'tax' });
  await learn('Corrected', { supersedes: old.id });
  await home.run('memory.edit', { id: (await learn('Hidden')).id, changes: { visibility: 'human_only' } });
  await recall('corrected');
  await record('contract', { goal: 'Tax', nested: { list: [1, null] } }, { contractId: 'c', idempotencyKey: 'k' });
  await record('verdict', { result: 'pass' }, { contractId: 'c', agent: 'judge' });
  await plan(ALPHA_THEN_BETA.todos, { plan: 'tax' });
  return home;
}

const exported = (home, everyProject = false) => home.run('memory.export', { what: 'memory', everyProject });
const importText = (home, text) =>
  home.run('sessions.import', { file: writeFile(path.join(home.folder, 'any.txt'), text) });

test('memory survives export and import whole, and a second import changes nothing', async () => {
  const text = await exported(await filledHome());
  const home = newHome();
  expect(await importText(home, text)).toMatchObject({
    sessions: [],
    memory: { learnings: 3, context: 2, todos: 2, alreadyThere: 0 },
  });
  expect((await importText(home, text)).memory).toMatchObject({ learnings: 0, alreadyThere: 7 });
  const { exported_at: _, project: _project, audit_log, ...tables } = JSON.parse(text);
  expect(JSON.parse(await exported(home))).toMatchObject({
    ...tables,
    audit_log: [...audit_log, { action: 'import' }],
  });
  expect(await home.rows(READY_SQL)).toEqual([['alpha']]);
  expect(JSON.stringify(await home.rows('SELECT * FROM audit_log'))).not.toContain('Hidden');
});

test('an export of every project returns each entry to its project', async () => {
  const source = await filledHome();
  await memoryOf(source, { folders: [otherFolder(source, 'blog', 'example/blog')] }).learn('Blog');
  const text = await exported(source, true);
  const home = newHome();
  expect((await importText(home, text)).memory).toMatchObject({ learnings: 4, project: null });
  expect(await home.rows("SELECT project FROM learnings WHERE insight = 'Blog'")).toEqual([['example/blog']]);
});

test('a faulty export is refused by field, and nothing is stored', async () => {
  const text = await exported(await filledHome());
  const changed = (change) => {
    const json = JSON.parse(text);
    change(json);
    return JSON.stringify(json);
  };
  const home = newHome();
  for (const [named, faulty] of Object.entries({
    'not valid JSON': text.slice(0, 500),
    'is not valid JSON': `// saved by hand\n${text}`,
    '`version`': changed((json) => Object.assign(json, { version: 2 })),
    '`learnings.1.type`': changed((json) => Object.assign(json.learnings[1], { type: 'rumour' })),
    '`learnings.2.visibility`': changed((json) => Object.assign(json.learnings[2], { visibility: undefined })),
    '`context.0.ts`': changed((json) => Object.assign(json.context[0], { ts: '2026-02-30 10:00:00' })),
    'alpha twice': changed((json) => json.todos.push(json.todos[0])),
    cycle: changed((json) => json.todo_deps.push({ todo_id: 'alpha', depends_on: 'beta' })),
    gamma: changed((json) => json.todo_deps.push({ todo_id: 'alpha', depends_on: 'gamma' })),
  })) {
    await expect(importText(home, faulty)).rejects.toThrow(named);
  }
  expect(await home.run('memory.list')).toMatchObject({ learnings: [], todos: [], audit: [] });
});

const FIRST_AGENTDB = `
  CREATE TABLE learnings (id TEXT, ts TEXT, type TEXT, insight TEXT, evidence TEXT, domain TEXT, hit_count INTEGER, last_hit TEXT);
  CREATE TABLE context (id TEXT, ts TEXT, type TEXT, contract_id TEXT, agent TEXT, content TEXT);
  CREATE TABLE errors (id INTEGER, ts TEXT, tool TEXT, error TEXT, file TEXT, context TEXT);
  INSERT INTO learnings VALUES ('LRN-1', '2026-01-02T03:04:05.678Z', 'failure', 'Mocks hide timeouts', '', 'tests', 3, NULL),
    (NULL, '2026-01-03 00:00:00', 'pattern', 'Log in with ${fakeToken()}', NULL, NULL, NULL, NULL),
    ('LRN-3', 'soon', 'pattern', 'Undated', NULL, NULL, 0, NULL);
  INSERT INTO context VALUES ('CR-1', '2026-01-02T00:00:00Z', 'contract', 'CR-1', 'orchestrator', '{"goal":"Tax"}'),
    ('CP-1', '2026-01-03T00:00:00Z', 'checkpoint', NULL, 'surgeon', 'not json'),
    ('VD-1', '2026-01-04T00:00:00Z', 'verdict', 'CR-1', 'adversary', '{"result":"pass","evidence":""}');
  INSERT INTO errors VALUES (1, '2026-01-02T00:00:00Z', 'Bash', 'boom', NULL, NULL);`;

test("reads AgentDB's first version, lists what it left out, and leaves the file alone", async () => {
  const home = newHome();
  const file = await makeDatabase(
    path.join(home.project, 'renamed.bin'),
    `PRAGMA journal_mode = WAL; ${FIRST_AGENTDB}`,
  );
  const bytes = fs.readFileSync(file);
  expect(await home.run('sessions.import', { file })).toMatchObject({
    format: 'AgentDB',
    memory: { learnings: 2, context: 3 },
    skipped: [{ reason: expect.stringContaining('LRN-3: `ts`') }],
    notes: [expect.stringContaining('1 row of `errors`')],
  });
  expect(await home.rows("SELECT ts, hit_count, evidence FROM learnings WHERE id = 'LRN-1'")).toEqual([
    ['2026-01-02 03:04:05.678', 3, null],
  ]);
  expect(await home.rows("SELECT status, content FROM context WHERE type <> 'verdict' ORDER BY ts")).toEqual([
    ['passed', '{"goal":"Tax"}'],
    [null, '{"text":"not json"}'],
  ]);
  expect((await home.run('sessions.import', { file })).memory).toMatchObject({ learnings: 0, alreadyThere: 5 });
  expect(home.filesHolding(fakeToken())).toEqual([]);
  expect([fs.readdirSync(home.project), fs.readFileSync(file).equals(bytes)]).toEqual([['renamed.bin'], true]);
});

test("reads AgentDB's current version and its JSON mirror, keeping what is hidden or archived so", async () => {
  const rows = [
    ['live', 'agent', null],
    ['private', 'human_only', null],
    ['odd', 'team', null],
    ['archived', 'agent', '2026-02-01T00:00:00.000Z'],
  ].map(([id, visibility, archived_at]) => ({
    visibility,
    archived_at,
    id,
    insight: `Quokka ${id}`,
    type: 'gotcha',
    ts: '2026-01-01T00:00:00.000Z',
  }));
  const columns = Object.keys(rows[0]).map((name) => `value ->> '${name}' AS ${name}`);
  const sql = `CREATE TABLE learnings AS SELECT x'00ff' AS embedding, ${columns} FROM json_each('${JSON.stringify(rows)}')`;
  for (const write of [
    (file) => makeDatabase(file, sql),
    (file) => writeFile(file, JSON.stringify({ format: 1, migrations: ['001_init'], tables: { learnings: rows } })),
  ]) {
    const home = newHome();
    const { memory } = await home.run('sessions.import', { file: await write(path.join(home.folder, 'agent.db')) });
    expect([memory.learnings, await memoryOf(home).recall('quokka')]).toEqual([4, ['Quokka live']]);
  }
});

test("reads AgentDB's prototype, whose tables have other names", async () => {
  const home = newHome();
  const file = await makeDatabase(
    path.join(home.folder, 'agent.db'),
    `CREATE TABLE learnings AS SELECT 'l' AS id, 'tool' AS category, 'Use rg' AS summary, 'Faster' AS detail, '2026-01-01' AS created_at;
     CREATE TABLE rules AS SELECT 'r' AS id, 'db' AS domain, 'Use WAL' AS rule, 'proven' AS confidence, '2026-01-01' AS created_at;
     CREATE TABLE contracts AS SELECT 'c' AS id, 'Tax' AS goal, 'completed' AS status, '2026-01-01' AS created_at;`,
  );
  await home.run('sessions.import', { file });
  expect(await home.rows('SELECT type, insight FROM learnings ORDER BY id')).toEqual([
    ['gotcha', 'Use rg'],
    ['pattern', 'Use WAL'],
  ]);
  expect(await home.rows("SELECT status FROM context WHERE id = 'c'")).toEqual([['passed']]);
});

test('a log still goes to the readers of logs', async () => {
  const home = newHome();
  const file = home.chat('lone', [['Hello', 'Hi']]);
  expect(await home.run('sessions.import', { file })).toMatchObject({ sessions: ['lone'] });
  await expect(home.run('sessions.import', { file: `${file}.gone` })).rejects.toThrow('no such file');
});

test('stored text stays text in exported Markdown', async () => {
  const home = newHome();
  const { learn, record, plan } = memoryOf(home);
  const text = '# <img src=x> [a](command:x) ![b](c)\n```\n<script>';
  await learn(text, { evidence: text });
  await record('contract', { goal: text, [text]: 1 });
  await plan([{ id: 'a', title: text, status: 'done' }], { plan: text });
  home.chat('chat', [[text, text]]);
  await home.index();
  for (const request of [{ what: 'learnings' }, { what: 'status' }, { what: 'session', id: 'chat' }]) {
    const html = new MarkdownIt({ html: true }).render(await home.run('memory.export', request));
    expect(html).toContain('# &lt;img src=x&gt; [a](command:x)');
    expect(html.match(/<(img|a|script|h1)\b/g)).toEqual(['<h1']);
  }
  expect(await home.run('memory.export', { what: 'status' })).toContain('(done, unverified)');
});
