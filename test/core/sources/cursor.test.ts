import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { cursor } from '../../../src/core/sources/cursor';
import { corpus, hasCorpus, jsonLines, scratchFolder, writeFile } from '../../support/files';
import {
  asked,
  chatRows,
  databaseFile,
  line,
  query,
  ran,
  SCHEMA,
  said,
  transcriptFile,
  writeChats,
  writeSample,
  writeTranscript,
} from '../../support/logs/cursor';
import { openWithRows, writeRows } from '../../support/logs/side-database';
import { exchanges, outcomes, reasons, tokenTotals } from '../../support/logs/turn-views';
import { readHome, readLoneFile } from '../../support/sources';

const _ = undefined;

async function readChats(...chats) {
  const home = scratchFolder();
  await writeChats(home, ...chats);
  return readHome(cursor, home);
}

test('reads both stores', async () => {
  const home = scratchFolder();
  await writeSample(home);
  const { sessions, report } = await readHome(cursor, home);
  const [chat, transcript] = sessions;
  expect(chat).toMatchObject({
    id: 'cursor-1',
    title: 'Cart tax',
    cwd: '/work/shop',
    todos: [{ title: 'Fix', status: 'done' }],
  });
  expect(chat.turns).toMatchObject([
    {
      prompt: 'Why does the check fail?',
      model: 'gpt-5',
      status: 'ok',
      calls: [{ input: 'npm test', status: 'error', exitCode: 1, error: 'FAIL cart total' }],
    },
    {
      reply: 'Committed.',
      usage: [],
      calls: [{ files: [{ path: 'cart.js', action: 'edit' }] }, { refs: [{ value: '3c4d5e6' }] }],
    },
  ]);
  expect(tokenTotals(...chat.turns)).toEqual([900, _, _, 30]);
  expect(transcript).toMatchObject({ id: 'cursor-2', cwd: '/work/my.shop', createdAt: Date.UTC(2026, 2, 4, 9, 31) });
  expect(exchanges(transcript)).toEqual([
    ['Read the notes', 'Reading.\n\nThey are short 🙂', 'ok'],
    ['List the files', 'Listing.', 'ok'],
  ]);
  expect([chat.secondary, transcript.secondary, report.skipped]).toEqual([_, true, []]);
});

describe("the editor's database", () => {
  test('changes only the signature of the chat that changed, even in the -wal file', async () => {
    const home = scratchFolder();
    const rows = [...chatRows('a', [asked('One'), said('xx')]), ...chatRows('ab', [asked('Two')])];
    const writer = await openWithRows(databaseFile(home), `PRAGMA journal_mode = WAL; ${SCHEMA}`, {
      cursorDiskKV: rows,
    });
    const before = await readHome(cursor, home);
    await writer.run('INSERT INTO cursorDiskKV VALUES (?, ?)', chatRows('a', [asked('One'), said('yy')])[2]);
    const after = await readHome(cursor, home);
    await writer.close();
    expect(after.logs.map((log, index) => [log.part, log.signature === before.logs[index].signature])).toEqual([
      ['a', false],
      ['ab', true],
    ]);
    expect(after.sessions.map(exchanges)).toEqual([[['One', 'yy', 'ok']], [['Two', _, 'unfinished']]]);
  });

  test('notices a message that grew in place', async () => {
    const home = scratchFolder();
    const writer = await openWithRows(databaseFile(home), SCHEMA, {
      cursorDiskKV: chatRows('a', [asked('One'), said('x')]),
    });
    const before = await readHome(cursor, home);
    const [key, value] = chatRows('a', [asked('One'), said('x'.repeat(9000))])[2];
    await writer.run('UPDATE cursorDiskKV SET value = ? WHERE key = ?', [value, key]);
    await writer.close();
    expect((await readHome(cursor, home)).logs[0].signature).not.toBe(before.logs[0].signature);
  });

  test('passes over drafts and null rows, and reports lost messages', async () => {
    const rows = chatRows('a', [asked('One'), said('Lost'), asked('Lost'), said('Kept'), { type: 7 }]);
    rows[2][1] = '{"te';
    rows[3][1] = null;
    const { sessions, report } = await readChats(rows, chatRows('draft', []), [['composerData:null', null]]);
    expect(sessions.map(exchanges)).toEqual([
      [
        ['One', _, 'cancelled'],
        ['', 'Kept', 'ok'],
      ],
    ]);
    expect([reasons(report), [...report.unknownTypes]]).toEqual([
      ['a message is not valid JSON', 'a message is missing'],
      ['bubble type 7'],
    ]);
  });

  test('tells how each call ended', async () => {
    const calls = ['completed', 'error', 'cancelled', 'loading'].map((status) =>
      ran(status, 'read_file', {}, {}, status),
    );
    const [{ turns }] = (await readChats(chatRows('a', [asked('Go'), ...calls]))).sessions;
    expect([turns[0].status, outcomes(turns[0])]).toEqual([
      'unfinished',
      ['ok', 'error', 'cancelled', 'unfinished'].map((status) => `read_file ${status}`),
    ]);
  });

  test("gives a subagent's calls to its parent", async () => {
    const { sessions } = await readChats(
      chatRows('a', [asked('Go'), said('Done')], { subagentComposerIds: ['b'] }),
      chatRows('b', [asked('Look'), ran('t', 'grep', {}, {}), said('Found')], {
        subagentInfo: { parentComposerId: 'a', subagentTypeName: 'explore' },
      }),
    );
    expect(sessions).toMatchObject([
      { id: 'a', turns: [{ reply: 'Done', calls: [{ name: 'grep', agent: 'explore' }] }] },
    ]);
  });

  test("takes a missing project from the workspace's own list", async () => {
    const home = scratchFolder();
    const storage = path.join(databaseFile(home), '../../workspaceStorage/w1');
    await writeChats(home, chatRows('a', [asked('Go')], { workspaceIdentifier: _ }));
    await writeRows(path.join(storage, 'state.vscdb'), SCHEMA, {
      ItemTable: [['composer.composerData', '{"allComposers":[{"composerId":"a"}]}']],
    });
    writeFile(path.join(storage, 'workspace.json'), '{"folder":"file:///work/caf%C3%A9"}');
    expect((await readHome(cursor, home)).sessions[0].cwd).toBe('/work/café');
  });

  test('is reported when it is damaged', async () => {
    const home = scratchFolder();
    writeFile(databaseFile(home), 'x'.repeat(200));
    expect((await readHome(cursor, home)).scan.problems).toEqual([
      { path: databaseFile(home), reason: 'it is not a SQLite database' },
    ]);
  });
});

describe('a transcript', () => {
  test('in text is read, unless the chat has a JSON Lines one', async () => {
    const home = scratchFolder();
    const text =
      'user:\r\n<user_query>\r\nRead it\r\n</user_query>\r\n\r\nassistant:\r\n[Thinking] Hmm\r\n[Tool call] Read\r\n  path: /a\r\n\r\n[Tool result] Read\r\n  PRINTED\r\n\r\nassistant:\r\nShort.\r\n';
    for (const name of ['a.txt', 'b.txt']) writeFile(transcriptFile(home, name), text);
    writeTranscript(home, 'b', [query('Newer')]);
    const { sessions } = await readHome(cursor, home);
    const [older, newer] = ['a', 'b'].map((id) => sessions.find((session) => session.id === id));
    expect([sessions.length, exchanges(older), exchanges(newer)]).toEqual([
      2,
      [['Read it', 'Short.', 'ok']],
      [['Newer', _, 'unfinished']],
    ]);
    expect(older.turns[0].calls).toMatchObject([{ status: 'ok', files: [{ path: '/a' }] }]);
  });

  test('finds its project on disk, and holds its subagents and its plan', async () => {
    const home = scratchFolder();
    const project = path.dirname(writeFile(path.join(home, 'my shop.v2', 'a.txt'), ''));
    const encoded = project.replace(/[^a-z0-9]+/gi, '-').replace(/^-/, '');
    const plan = (merge, ...todos) => ['TodoWrite', { merge, todos }];
    const work = line(
      'assistant',
      '',
      ['Task', { prompt: 'Look' }],
      plan(false, { id: 'x', content: 'Fix' }),
      plan(true, { id: 'x', status: 'completed' }),
    );
    writeTranscript(home, 'a', [query('One'), work, query('One'), line('assistant', 'Ok')], encoded);
    writeFile(
      transcriptFile(home, 'a/subagents/b.jsonl', encoded),
      jsonLines([query('Look'), line('assistant', 'x', ['Grep', {}])]),
    );
    const { sessions } = await readHome(cursor, home);
    expect(sessions).toMatchObject([{ cwd: project, todos: [{ id: 'x', title: 'Fix', status: 'done' }] }]);
    expect(sessions[0].turns[0].calls.at(-1)).toMatchObject({ name: 'Grep', agent: 'subagent' });
    expect(new Set(sessions[0].turns.map((turn) => turn.key)).size).toBe(2);
  });

  test.skipIf(!hasCorpus)('that is real has one turn of seven calls', async () => {
    const [{ turns }] = (await readLoneFile(cursor, path.join(corpus, 'public/cursor/tool-use.jsonl'))).sessions;
    expect(turns).toMatchObject([{ prompt: 'ls', status: 'ok', startedAt: Date.UTC(2026, 7, 24, 20, 1) }]);
    expect(turns[0].calls.map((call) => call.kind).join(' ')).toBe('shell edit read edit search search shell');
  });
});
