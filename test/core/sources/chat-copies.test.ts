// Forks, exports and hand-overs to Copilot repeat a classic chat's turns. The store tells them by their origins.
import path from 'node:path';
import { expect, test } from 'vitest';
import { copilot } from '../../../src/core/sources/copilot';
import { vscode } from '../../../src/core/sources/vscode-chat';
import { scratchFolder, writeFile } from '../../support/files';
import { answer, call, prompt, resume, shutdown, start, writeSession } from '../../support/logs/copilot';
import { isPartial, reasons, sharesOrigin } from '../../support/logs/turn-views';
import { chat, request, START, shown, uri } from '../../support/logs/vscode';
import { readHome, readLoneFile } from '../../support/sources';

const readFile = (content) =>
  readLoneFile(vscode, writeFile(path.join(scratchFolder(), 'chat.json'), JSON.stringify(content)));
const stored = async (...parts) => (await readFile(chat(...parts))).sessions[0];
const exported = async (requests) => (await readFile({ responderUsername: 'Copilot', requests })).sessions[0];
const provenances = ({ turns }) => turns.map((turn) => turn.provenance);
const heldBy = (original, { turns }) => turns.map((turn) => original.turns.some((other) => sharesOrigin(turn, other)));

test.each([
  ['the response id', { result: { metadata: { responseId: 'shared' } } }],
  ['the words', {}],
])("a fork's copies are told by their times and matched by %s", async (_, fields) => {
  const original = await stored('a', [request('a1', 'Tax?', '21%', fields)]);
  const fork = await stored('b', [
    request('b1', 'Tax?', '21%', { ...fields, timestamp: START }),
    request('b2', 'And 7%?', '0.07'),
  ]);
  expect([provenances(original), provenances(fork)]).toEqual([['own'], ['copy', 'own']]);
  expect(heldBy(original, fork)).toEqual([true, false]);
});

test('an export keeps its id as the chat grows, and yields to the stored chat only', async () => {
  const requests = [request('a1', 'hi', 'Hello!'), request('a2', 'Tax?', '21%')];
  const [early, late] = [await exported(requests.slice(0, 1)), await exported(requests)];
  const unrelated = [request('z1', 'hi', 'Hello!')];
  expect([late.id, late.secondary, provenances(late)]).toEqual([early.id, true, ['copy', 'copy']]);
  expect((await exported(unrelated)).id).not.toBe(early.id);
  expect(heldBy(await stored('a', requests), late)).toEqual([true, true]);
  expect(heldBy(await stored('z', unrelated), late)).toEqual([false, false]);
  expect(provenances(await stored('z', unrelated))).toEqual(['own']);
});

test('an empty export is reported', async () => {
  expect(reasons((await readFile({ responderUsername: '', requests: [] })).report)).toEqual([
    'the exported chat is empty',
  ]);
});

test('the turns handed to Copilot are copies of the classic ones, and later turns are its own', async () => {
  const sentence = [{ value: 'See ' }, { kind: 'inlineReference', inlineReference: uri('/a.ts') }, { value: '.' }];
  const classic = await stored('a', [
    request('a1', 'Where?', [...sentence, shown('t', 'demo'), { value: 'Building.' }]),
    request('a2', 'The terminal finished', 'Built.', { isSystemInitiated: true }),
    request('a3', 'go on', 'Done.'),
  ]);
  const unrelated = await stored('z', [request('z1', 'Else', 'Other'), request('z2', 'go on', 'Done.')]);
  const home = scratchFolder();
  writeSession(home, 'm', [
    start('m', { producer: 'vscode-copilot-migration' }),
    [prompt('Where?'), answer('See [a.ts](file:///a.ts).'), call('t', 'demo', {}), answer('Building.Built.')],
    [prompt('go on'), answer('Done.'), resume()],
    [prompt('go on'), answer('Done.'), shutdown(100, 5)],
  ]);
  const [handed] = (await readHome(copilot, home)).sessions;
  expect(provenances(handed)).toEqual(['copy', 'copy', 'own']);
  expect(heldBy(classic, handed)).toEqual([true, true, false]);
  expect(heldBy(unrelated, handed)).toEqual([false, false, false]);
  expect([handed.turns[2].usage[0].input, isPartial(handed.turns[2])]).toEqual([100, false]);
});
