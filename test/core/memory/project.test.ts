import path from 'node:path';
import { expect, test } from 'vitest';
import { newHome } from '../../support/home';
import { ALPHA_THEN_BETA, memoryOf, otherFolder, READY_SQL } from '../../support/memory';

test("one project's memory is invisible from another at workspace scope", async () => {
  const home = newHome();
  const here = memoryOf(home);
  const folders = [otherFolder(home, 'blog')];
  const { id } = await here.learn('Quokka is the codename');
  await here.record('contract', { goal: 'Quokka' }, { contractId: 'q' });
  await here.plan(ALPHA_THEN_BETA.todos);
  const there = memoryOf(home, { folders });
  for (const table of ['learnings', 'context', 'todos', 'todo_deps', 'ready_todos', 'audit_log']) {
    expect(await here.column(`SELECT count(*) > 0 FROM ${table}`)).toEqual([1]);
    expect(await there.column(`SELECT count(*) FROM ${table}`)).toEqual([0]);
  }
  expect(await there.recall('quokka')).toEqual([]);
  expect(await there.briefing()).not.toMatch(/quokka|alpha/i);
  expect(await there.learn('Mine', { supersedes: id })).toMatchObject({ code: 'not_found' });
  expect(await there.record('verdict', { result: 'pass' }, { contractId: 'q' })).toMatchObject({ code: 'not_found' });
  expect(await memoryOf(home, { folders, scope: 'all' }).recall('quokka')).toEqual(['Quokka is the codename']);
});

test.each(['workspace', 'all'])(
  'two projects with the same todo ids each get their ready list at scope %s',
  async (scope) => {
    const home = newHome();
    const blog = otherFolder(home, 'blog');
    const here = memoryOf(home, { scope, folders: [home.project, blog] });
    const there = memoryOf(home, { scope, folders: [blog] });
    for (const { plan } of [here, there]) await plan(ALPHA_THEN_BETA.todos);
    expect((await there.plan([{ id: 'alpha', status: 'done' }])).ready).toEqual(['beta']);
    for (const sql of [READY_SQL, 'SELECT id FROM ready_todos']) {
      expect([await here.column(sql), await there.column(sql)]).toEqual([['alpha'], ['beta']]);
    }
  },
);

test('clones, worktrees and subfolders share memory', async () => {
  const home = newHome();
  const [first, second] = ['one', 'two'].map((name) => otherFolder(home, name, 'example/shop'));
  const worktree = path.join(home.folder, 'tree');
  home.git(['commit', '--allow-empty', '-m', 'Start'], first);
  home.git(['worktree', 'add', worktree], first);
  await memoryOf(home, { folders: [first] }).learn('Shared');
  for (const folder of [second, worktree, otherFolder(home, 'one/src')]) {
    expect(await memoryOf(home, { folders: [folder] }).recall('shared')).toEqual(['Shared']);
  }
});

test('memory from before the repository had a remote stays, and reaches its clones', async () => {
  const home = newHome();
  const here = memoryOf(home);
  home.git(['init', '-q']);
  await here.learn('Early');
  await here.plan(ALPHA_THEN_BETA.todos);
  otherFolder(home, 'shop', 'example/shop');
  expect([await here.recall('early'), await here.column(READY_SQL)]).toEqual([['Early'], ['alpha']]);

  const clone = memoryOf(home, { folders: [otherFolder(home, 'clone', 'example/shop')] });
  await clone.plan([{ id: 'alpha', title: "The clone's own", status: 'done' }]);
  expect((await here.learn('Early')).outcome).toBe('reinforced');
  expect(await clone.recall('early')).toEqual(['Early']);
  const { todos } = await clone.list();
  expect(todos.map(({ title }) => title)).toEqual(['First', 'Second', "The clone's own"]);
  expect(todos[1].waitingFor).toEqual([todos[0].id]);
});
