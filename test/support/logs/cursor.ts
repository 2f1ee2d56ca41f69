import path from 'node:path';
import { jsonLines, writeFile } from '../files';
import { writeRows } from './side-database';

export const START = Date.UTC(2026, 2, 4, 9);

export const databaseFile = (home) => path.join(home, '.config', 'Cursor', 'User', 'globalStorage', 'state.vscdb');

export const SCHEMA = `
  CREATE TABLE IF NOT EXISTS ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
  CREATE TABLE IF NOT EXISTS cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);`;

export const asked = (text, fields = {}) => ({ type: 1, text, ...fields });
export const said = (text, fields = {}) => ({ type: 2, text, ...fields });
export const ran = (toolCallId, name, args, result, status = 'completed') =>
  said('', {
    toolFormerData: { toolCallId, name, rawArgs: JSON.stringify(args), result: JSON.stringify(result), status },
  });

/** A chat's rows. The bubbles' keys sort against their order, as random ids may. */
export function chatRows(id, bubbles, fields = {}) {
  const headers = bubbles.map(({ type }, index) => ({ bubbleId: `b${99 - index}`, type }));
  const chat = {
    createdAt: START,
    workspaceIdentifier: { uri: { fsPath: '/work/shop' } },
    fullConversationHeadersOnly: headers,
    ...fields,
  };
  return [
    [`composerData:${id}`, JSON.stringify(chat)],
    ...bubbles.map((bubble, index) => [
      `bubbleId:${id}:${headers[index].bubbleId}`,
      Buffer.from(JSON.stringify({ createdAt: new Date(START + index * 1000).toISOString(), ...bubble })),
    ]),
  ];
}

export const writeChats = (home, ...chats) => writeRows(databaseFile(home), SCHEMA, { cursorDiskKV: chats.flat() });

export const line = (role, text, ...uses) => ({
  role,
  message: { content: [{ type: 'text', text }, ...uses.map(([name, input]) => ({ type: 'tool_use', name, input }))] },
});

export const query = (text, time = 'Wednesday, Mar 4, 2026, 3:01 PM (UTC+5:30)') =>
  line('user', `<timestamp>${time}</timestamp>\n<user_query>\n${text}\n</user_query>`);

export const transcriptFile = (home, name, project = 'work-my-shop') =>
  path.join(home, '.cursor', 'projects', project, 'agent-transcripts', name);

export const writeTranscript = (home, id, lines, project = undefined) =>
  writeFile(transcriptFile(home, `${id}/${id}.jsonl`, project), jsonLines(lines));

/** Asynchronous, since one of the two files is a database. */
export async function writeSample(home) {
  const tokenCount = { inputTokens: 900, outputTokens: 30 };
  const chat = [
    asked('Why does the check fail?', { modelInfo: { modelName: 'gpt-5' } }),
    ran('t1', 'run_terminal_cmd', { command: 'npm test' }, { output: 'FAIL cart total', exitCodeV2: 1 }),
    said('The rate is wrong. Größe, 税率', { tokenCount }),
    asked('Fix it'),
    ran('t2', 'edit_file', { target_file: 'cart.js' }, {}),
    ran('t3', 'run_terminal_cmd', { command: 'git commit -am tax' }, { output: '[main 3c4d5e6] tax', exitCodeV2: 0 }),
    said('Committed.', { tokenCount: { inputTokens: 0, outputTokens: 0 } }),
  ];
  return [
    await writeChats(
      home,
      chatRows('cursor-1', chat, { name: 'Cart tax', todos: [{ id: 'a', content: 'Fix', status: 'completed' }] }),
    ),
    writeTranscript(home, 'cursor-2', [
      query('Read the notes'),
      line('assistant', 'Reading.\n\n[REDACTED]', ['Read', { path: '/work/my.shop/notes.md' }]),
      line('assistant', 'They are short 🙂'),
      { type: 'turn_ended', status: 'success' },
      query('List the files', 'Wednesday, Mar 4, 2026, 3:05 PM (UTC+5:30)'),
      line('assistant', 'Listing.', ['Shell', { command: 'ls' }]),
      { type: 'turn_ended', status: 'success' },
    ]),
  ];
}
