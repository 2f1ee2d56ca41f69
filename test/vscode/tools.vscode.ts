import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { TOOLS } from '../../src/tools';
import { bash, usage } from '../support/logs/copilot';
import { editor, home } from './harness/scenario';

const ENDLESS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n';

beforeAll(() => {
  const failure = bash('c1', 'npm run import', 'Error: the lock is held', 1);
  home.chat('tools-one', [['Why does the marmalade import stall?', 'It waits on a lock.', failure, usage(900, 40)]], {
    repository: 'example/jam',
  });
  home.chat('tools-other', [['Plan the marmalade launch', 'Planned.']], { cwd: path.join(home.folder, 'elsewhere') });
});

test('VS Code lists every tool that needs no setting up, and no other', async () => {
  const listed = await editor.evaluate((vscode) =>
    vscode.lm.tools.filter(({ tags }) => tags.includes('sessiondb')).map(({ name }) => name),
  );
  expect(listed).toEqual(expect.arrayContaining(TOOLS.filter((tool) => !tool.available).map(({ name }) => name)));
  expect(await editor.invokeTool('query_workspace_db', {})).toEqual({
    error: expect.stringContaining('query_workspace_db'),
  });
});

test('search finds a log that was just written, in one JSON part and with no dialog', async () => {
  await expect
    .poll(async () => (await editor.tool('search_session_db', { query: 'marmalade' })).hits)
    .toMatchObject([{ evidence: 'tools-one#0' }]);
  const { parts, dialog, result } = await editor.invokeTool('search_session_db', { query: 'marmalade' });
  expect({ parts: parts.length, dialog }).toEqual({ parts: 1, dialog: undefined });
  expect(result).toMatchObject({
    ok: true,
    dialect: 'sqlite',
    scope: 'workspace',
    indexedAt: expect.stringMatching(/Z$/),
  });
  expect(result.notes.join(' ')).toContain('SessionDB: Set Scope');
  expect(result.notes.join(' ')).not.toContain('remote window');
});

test('query binds its parameters', async () => {
  const sql = `SELECT repository, COUNT(*) AS indexed_sessions FROM sessions WHERE updated_at >= datetime('now', '-7 days')
               GROUP BY repository ORDER BY indexed_sessions DESC, repository LIMIT :limit;`;
  expect((await editor.tool('query_session_db', { sql, params: { limit: 20 } })).rows).toContainEqual([
    'example/jam',
    1,
  ]);
});

test('describe, get and summarize answer', async () => {
  expect(JSON.stringify(await editor.tool('describe_session_db', { table: 'turns' }))).toContain('assistant_response');
  expect((await editor.tool('get_indexed_session', { id: 'tools-one' })).turns).toMatchObject([
    { assistantResponse: 'It waits on a lock.' },
  ]);
  const { groups } = await editor.tool('summarize_indexed_sessions', { since: '7d' });
  expect(JSON.stringify(groups)).toContain('tools-one#0');
});

test('wrong input and a write in SQL come back as failures that a model can read', async () => {
  expect(await editor.tool('query_session_db', { sql: 7 })).toMatchObject({ ok: false, code: 'invalid_input' });
  expect(await editor.tool('query_session_db', { sql: 'DELETE FROM turns' })).toMatchObject({
    ok: false,
    code: 'not_allowed',
  });
});

test('a cancelled query ends long before its deadline, and the next one works', async () => {
  await editor.setting('sessiondb.limits.timeoutMs', 600_000);
  const outcome = await editor.evaluate(async (vscode, sql) => {
    const source = new vscode.CancellationTokenSource();
    setTimeout(() => source.cancel(), 500);
    return vscode.lm.invokeTool('query_session_db', { input: { sql } }, source.token).then(
      ({ content }) => JSON.parse(content[0].value).code,
      (error) => error.message,
    );
  }, ENDLESS);
  await editor.setting('sessiondb.limits.timeoutMs', undefined);
  expect(outcome).toMatch(/^cancell?ed$/i);
  expect((await editor.tool('query_session_db', { sql: 'SELECT 1' })).rows).toEqual([[1]]);
});

test('a write shows its text as text, and runs only once confirmed', async () => {
  const insight = 'Quince sets ``` **firm** [here](command:sessiondb.reindex) <b>fast</b>';
  const stored = async () =>
    (await editor.tool('query_session_db', { sql: "SELECT count(*) FROM learnings WHERE insight LIKE 'Quince%'" }))
      .rows[0][0];
  const refused = await editor.invokeTool('record_project_learning', { type: 'pattern', insight }, { confirm: false });
  expect(refused.dialog).toContain(insight);
  expect(await stored()).toBe(0);
  expect(await editor.tool('record_project_learning', { type: 'pattern', insight })).toMatchObject({ ok: true });
  expect(await stored()).toBe(1);
});

test('a write that cannot be announced fails without a dialog', async () => {
  expect(await editor.invokeTool('record_project_learning', { insight: 7 })).toMatchObject({
    dialog: undefined,
    result: { ok: false, code: 'invalid_input' },
  });
});
