import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { jsonLines, writeFile } from '../../support/files';
import { Home, newHome } from '../../support/home';
import { answer, bash, prompt, stamped, start, usage } from '../../support/logs/copilot';

const SLY = '=cmd|x "quoted", \u001b]0;title\u0007 <b>[a](b)</b>\nnext';
let home;

beforeAll(() => {
  home = new Home();
  home.chat('tax', [['Fix the cart tax', 'Fixed.', usage(1000, 20), bash('c', 'npm test', 'FAIL total', 1)]], {
    repository: 'example/shop',
  });
  home.chat('sly', [[SLY, 'No.']], { cwd: '/srv/other' });
});
afterAll(() => home.close());

test('reading commands catch up first, and see everything unless given a workspace', async () => {
  const sql = 'SELECT id, turn_count AS turns FROM sessions ORDER BY id';
  expect((await home.cli(['query', sql])).stdout).toBe('id   turns\n───  ─────\nsly      1\ntax      1\n');
  expect((await home.cli(['query', sql, '--workspace', '.', '--format', 'json'])).json()).toMatchObject({
    scope: 'workspace',
    rows: [['tax', 1]],
  });
});

test('call is what a model gets: the current folder, and its caps', async () => {
  const input = JSON.stringify({ sql: 'SELECT id FROM sessions ORDER BY id' });
  expect((await home.cli(['call', 'query_session_db', input])).json().rows).toEqual([['tax']]);
  expect((await home.cli(['call', 'query_session_db', '-', '--all'], { input })).json().rows).toEqual([
    ['sly'],
    ['tax'],
  ]);
});

test('query has no row cap, and a parameter keeps its type', async () => {
  const sql =
    'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT :zip, :text, :id FROM n LIMIT :limit';
  const params = ['limit=3000', 'zip=007', 'text="5"', 'id=12345678901234567890'].flatMap((param) => [
    '--param',
    param,
  ]);
  const result = (await home.cli(['query', sql, ...params, '--format', 'json'])).json();
  expect(result).toMatchObject({ returnedRows: 3000, truncated: false });
  expect(result.rows[0]).toEqual(['007', '5', '12345678901234567890']);
});

test('stored text stays text in a spreadsheet, a page and a terminal', async () => {
  const query = async (format) =>
    (await home.cli(['query', "SELECT user_message m, -1 n FROM turns WHERE session_id = 'sly'", '--format', format]))
      .stdout;
  expect(await query('csv')).toBe(`m,n\n"'${SLY.replaceAll('"', '""')}",-1\n`);
  expect(await query('markdown')).toMatch(/\| =cmd\\\|x .*\\<b\\>\\\[a\\\]\(b\)\\<\/b\\><br>next \| -1 \|/);
  for (const output of [
    await query('table'),
    (await home.cli(['show', 'sly'])).stdout,
    (await home.cli(['search', 'quoted'])).stdout,
  ]) {
    expect(output).toContain('\ufffd]0;title');
    expect(output).not.toContain('\u001b');
  }
});

test.each([
  [['search', 'cart', 'tax'], /^tax#0 .* copilot {2}example\/shop {2}turn\n {2}Fix the cart tax\n/],
  [['show', 'tax'], /> Fix the cart tax\n\nFixed\.\n\nFailures\n {2}#0 bash: FAIL total/],
  [['activity', '--since', '7d'], /example\/shop +1 +1 +1 +1000 +0 +0 +20 /],
  [['schema', 'turns'], /user_message +TEXT +The whole prompt/],
  [['doctor'], /GitHub Copilot \(copilot\): 2 sessions, 2 logs\n {2}found .*session-state\n/],
])('%j prints for a person', async (args, output) => {
  expect(await home.cli(args)).toMatchObject({ status: 0, stdout: expect.stringMatching(output) });
});

test.each([
  [['--help'], 0, ''],
  [[], 2, 'Usage'],
  [['serach'], 2, 'Did you mean search'],
  [['query', 'SELECT 1', '--format', 'xml'], 2, 'table, json, csv, markdown'],
  [['query', 'SELECT 1', '--param', 'x'], 2, 'NAME=VALUE'],
  [['delete', 'tax'], 2, '--yes'],
  [['query', 'DELETE FROM turns'], 1, 'not allowed'],
  [['show', 'nothing'], 1, 'No session `nothing`'],
  [['import', 'absent.jsonl'], 1, 'no such file'],
])('%j exits with %i', async (args, status, message) => {
  expect(await home.cli(args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test('delete takes sessions, a workspace or everything, and a wrong id deletes nothing', async () => {
  const user = newHome();
  for (const [id, cwd] of Object.entries({ a: user.project, b: user.project, c: '/srv/other' }))
    user.chat(id, [['x', 'y']], { cwd });
  const left = async (...args) => {
    await user.cli(['delete', ...args, '--yes']);
    return (await user.rows('SELECT id FROM sessions ORDER BY id')).join('');
  };
  expect([await left('a', 'typo'), await left('a'), await left('--workspace', '.'), await left('--all')]).toEqual([
    'abc',
    'bc',
    'c',
    '',
  ]);
});

test('import tells a format by its content, and refuses what it does not know', async () => {
  const user = newHome();
  const file = writeFile(
    path.join(user.folder, 'saved chat.txt'),
    jsonLines(stamped('x', [start('lone'), prompt('a'), answer('b')])),
  );
  expect((await user.cli(['import', file])).stdout).toMatch(/^Imported 1 session \(GitHub Copilot\)\.\nlone\n/);
  fs.writeFileSync(file, 'a,b\n1,2\n');
  expect(await user.cli(['import', file])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no format that SessionDB knows'),
  });
});

test('a changed format is never a silent zero', async () => {
  const user = newHome();
  writeFile(
    path.join(user.folder, '.copilot/session-state/new/events.jsonl'),
    jsonLines([{ type: 'person.said', data: {} }]),
  );
  expect((await user.cli(['index'])).stderr).toMatch(/does not know: person\.said.*no session in them/s);
});

test('config checks a value before it stores it', async () => {
  const user = newHome();
  expect(await user.cli(['config', 'retentionDays', 'thirty'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('`retentionDays`'),
  });
  expect(await user.cli(['config', 'sources', '{"cluade": false}'])).toMatchObject({ status: 2 });
  await user.cli(['config', 'exclude', '["~/private"]', '--yes']);
  expect((await user.cli(['config'])).json()).toMatchObject({ exclude: ['~/private'], retentionDays: 0 });
});
