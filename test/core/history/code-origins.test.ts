import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../support/files';
import { newHome } from '../../support/home';
import { bash, call } from '../../support/logs/copilot';

const TEXT = 'one\ntwo\nthree\n';

/** `two` comes from the second commit, which the session `maker` made. */
async function repository() {
  const home = newHome();
  const file = path.join(home.project, 'src', '-cart [1].js');
  home.git(['init', '-q', '-b', 'main']);
  home.git(['remote', 'add', 'origin', 'https://example.invalid/acme/shop.git']);
  writeFile(file, 'one\nthree\n');
  home.git(['add', '.']);
  home.git(['commit', '-qm', 'First']);
  writeFile(file, TEXT);
  const printed = home.git(['commit', '-am', 'Second']);
  home.chat('maker', [
    ['Look', 'Seen.'],
    ['Add two', 'Added.', call('c1', 'edit', { path: file })],
    ['Commit', 'Done.', bash('c2', 'git commit -am Second', printed, 0)],
    ['More', 'Edited.', call('c3', 'edit', { path: file })],
  ]);
  await home.index();
  const trace = (line, text = TEXT) => home.run('code.lineOrigin', { file, line, text });
  return { home, file, trace };
}

test('a line leads by a short hash to the last edit before its commit', async () => {
  const { trace } = await repository();
  expect(await trace(2)).toMatchObject({ blame: { subject: 'Second' }, origin: { target: 'maker#1', commitTurn: 2 } });
  expect(await trace(1)).toMatchObject({ blame: { subject: 'First' }, origin: undefined });
});

test('lines are counted in the text that the editor holds', async () => {
  const { trace } = await repository();
  const edited = 'new\r\nnewer\r\n  two\r\nthree\r\n';
  const blames = [];
  for (const line of [1, 2, 3, 4, 5]) blames.push((await trace(line, edited)).blame);
  const none = 'This line is not committed';
  expect(blames.map(({ subject, reason }) => subject ?? reason)).toEqual([none, none, 'Second', 'First', none]);
});

test('says why there is no commit', async () => {
  const { home } = await repository();
  const reasonFor = async (file) =>
    (await home.run('code.lineOrigin', { file: writeFile(file, 'x'), line: 1, text: 'x' })).blame.reason;
  expect(await reasonFor(path.join(home.project, 'new.js'))).toBe('This file is not committed');
  expect(await reasonFor(path.join(home.folder, 'loose', 'a.js'))).toBe('This file is not in a git repository');
});

test("a repository's config runs no program", async () => {
  const { home, file, trace } = await repository();
  const marker = path.join(home.folder, 'ran');
  writeFile(path.join(home.project, '.gitattributes'), '* filter=own diff=own\n');
  for (const key of ['filter.own.clean', 'filter.own.smudge', 'diff.own.textconv', 'core.fsmonitor', 'core.pager'])
    home.git(['config', key, `touch '${marker}'; cat </dev/null`]);
  expect((await trace(2)).origin).toMatchObject({ target: 'maker#1' });
  expect(fs.existsSync(marker)).toBe(false);
  home.git(['blame', '--', file]);
  expect(fs.existsSync(marker)).toBe(true);
});

test('a file is known in other clones, but not by its name alone', async () => {
  const { home } = await repository();
  const edit = (id, cwd, name, repository) =>
    home.chat(id, [[id, 'Done.', call(id, 'edit', { path: path.join(cwd, name) })]], { cwd, repository });
  const docs = path.join(home.project, 'docs');
  fs.mkdirSync(docs);
  edit('here', home.project, 'README.md', undefined);
  edit('removed-clone', path.join(home.folder, 'clone'), 'README.md', 'acme/shop');
  edit('namesake', docs, 'README.md', 'acme/shop');
  edit('other-project', path.join(home.folder, 'other'), 'README.md', 'acme/other');
  await home.index();
  const files = await home.run('code.spellings', { file: path.join(home.project, 'README.md') });
  const { sessions } = await home.run('sessions.browse', { files, limit: 10 }, { scope: 'all' });
  expect(sessions.map(({ target }) => target).sort()).toEqual(['here#0', 'removed-clone#0']);
});
