import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { editor, home } from './harness/scenario';

const stored = async () => (await home.rows("SELECT id FROM sessions WHERE id LIKE 'delete-%' ORDER BY id")).flat();

afterEach(() => editor.command('notifications.clearAll'));

async function chooseOne() {
  await editor.palette('SessionDB: Delete Sessions');
  await editor.pick('Choose sessions');
  await editor.page.getByPlaceholder('Filter by title').fill('delete-one');
  await editor.pick('persimmon');
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
}

test('a chosen session goes after a confirmation, from the bytes too, and a reindex leaves it out', async () => {
  const log = home.chat('delete-one', [['The persimmon contract', 'Drafted.']]);
  home.chat('delete-two', [['Another matter', 'Done.']]);
  home.chat('delete-far', [['A third matter', 'Done.']], { cwd: path.join(home.folder, 'far') });
  await expect.poll(stored).toEqual(['delete-far', 'delete-one', 'delete-two']);
  await chooseOne();
  expect(await editor.answerDialog()).toMatch(/Delete 1 session from SessionDB.*The persimmon contract/s);
  expect(home.filesHolding('persimmon')).not.toEqual([]);

  await chooseOne();
  await editor.answerDialog('Delete');
  await editor.notification('Deleted 1 session');
  await editor.palette('SessionDB: Reindex');
  await editor.notification(/SessionDB reindexed [1-9]/);
  expect(await stored()).toEqual(['delete-far', 'delete-two']);
  expect(home.filesHolding('persimmon')).toEqual([]);
  expect(fs.readFileSync(log, 'utf8')).toContain('persimmon');
});

test('deleting this project leaves the others', async () => {
  await editor.palette('SessionDB: Delete Sessions');
  await editor.pick('This project');
  await editor.answerDialog('Delete');
  await editor.notification('Deleted');
  expect(await stored()).toEqual(['delete-far']);
});

test('deleting everything leaves nothing', async () => {
  await editor.palette('SessionDB: Delete Sessions');
  await editor.pick('Everything');
  await editor.answerDialog('Delete');
  await editor.notification('Deleted');
  expect(await home.rows('SELECT count(*) FROM sessions')).toEqual([[0]]);
});
