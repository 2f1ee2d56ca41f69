import path from 'node:path';
import { expect, test } from 'vitest';
import { chronicle } from '../../../src/core/sources/chronicle';
import { copyOfCorpus, hasCorpus, scratchFolder } from '../../support/files';
import { openWithRows, writeRows } from '../../support/logs/side-database';
import { reasons, tokenTotals } from '../../support/logs/turn-views';
import { readLoneFile } from '../../support/sources';

const schema = (moreColumns = '') => `
  CREATE TABLE sessions (id, cwd, host_type, summary, created_at ${moreColumns});
  CREATE TABLE turns (session_id, turn_index, user_message, assistant_response, timestamp);
  CREATE TABLE checkpoints (session_id, title, next_steps, created_at);
  CREATE TABLE session_files (session_id, file_path, tool_name, turn_index);
  CREATE TABLE session_refs (session_id, ref_type, ref_value, turn_index);`;

const storeFile = () => path.join(scratchFolder(), 'session-store.db');
const at = (minute) => `2026-03-01T09:0${minute}:00.000Z`;

test("reads the editor's store", async () => {
  const file = await writeRows(storeFile(), schema(', agent_name'), {
    sessions: [
      ['a', '/work/shop', 'vscode', 'Tax', at(0), 'Agent'],
      ['b', null, 'vscode', null, at(0), 'copilotcli'],
    ],
    turns: [
      ['a', 2, 'Two', null, at(4)],
      ['a', 0, 'One', 'Yes', at(1)],
      ['a', 1, null, 'More', at(2)],
      ['gone', 0, 'x', 'y', null],
    ],
    checkpoints: [['a', 'So far', 'Test', at(3)]],
    session_files: [['a', '/work/shop/a.ts', 'create_file', 1]],
    session_refs: [['a', 'pr', '12', 2]],
  });
  const { sessions, report } = await readLoneFile(chronicle, file);
  expect(sessions).toMatchObject([
    { id: 'a', source: 'vscode', secondary: true, title: 'Tax', agentName: 'Agent', createdAt: Date.parse(at(0)) },
    { id: 'b', source: 'copilot' },
  ]);
  expect(sessions[0].turns).toMatchObject([
    {
      prompt: 'One',
      reply: 'Yes\n\nMore',
      checkpoints: [{ title: 'So far', nextSteps: 'Test' }],
      files: [{ action: 'create' }],
    },
    { prompt: 'Two', refs: [{ type: 'pr', value: '12' }] },
  ]);
  expect(reasons(report)).toEqual(['a row of turns belongs to no session']);
});

test("reads the CLI's store while its rows are in the -wal file", async () => {
  const file = storeFile();
  const writer = await openWithRows(file, `PRAGMA journal_mode = WAL; ${schema()}`, {
    sessions: [['a', '/w', 'github', null, '2026-03-01 09:00:00']],
  });
  const { sessions } = await readLoneFile(chronicle, file);
  await writer.close();
  expect(sessions).toMatchObject([
    { source: 'copilot', hostType: 'cli', secondary: true, createdAt: Date.parse(at(0)) },
  ]);
});

test('an empty store is reported', async () => {
  expect(reasons((await readLoneFile(chronicle, await writeRows(storeFile(), schema()))).report)).toEqual([
    expect.stringContaining('-wal'),
  ]);
});

test.skipIf(!hasCorpus)("a real store has its sessions' turns and tokens", async () => {
  const { sessions } = await readLoneFile(
    chronicle,
    path.join(copyOfCorpus('scripted/home/.copilot'), 'session-store.db'),
  );
  expect(sessions.map(({ turns }) => [turns.length, ...tokenTotals(...turns)])).toEqual([
    [2, 17666, 42262, 0, 902],
    [2, 17605, 46235, 1715, 1015],
    [1, 2919, 7833, 0, 173],
  ]);
});
