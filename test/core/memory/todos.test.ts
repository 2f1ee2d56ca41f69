import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findCycle } from '../../../src/core/memory/todo-cycle';
import { newHome } from '../../support/home';
import { ALPHA_THEN_BETA, memoryOf, READY_SQL } from '../../support/memory';

test('alpha is ready, then beta, by the tool and by SQL, across a rebuild', async () => {
  const home = newHome();
  const { plan, column } = memoryOf(home);
  const ready = async () => [await column(READY_SQL), await column('SELECT id FROM ready_todos')];
  expect((await plan(ALPHA_THEN_BETA.todos)).ready).toEqual(['alpha']);
  expect(await ready()).toEqual([['alpha'], ['alpha']]);
  expect(await plan([{ id: 'alpha', status: 'done', evidence: 'tests pass' }])).toMatchObject({
    ready: ['beta'],
    todos: [
      { id: 'alpha', title: 'First', status: 'done' },
      { id: 'beta', status: 'pending', dependsOn: ['alpha'] },
    ],
  });
  await home.index({ rebuild: true });
  expect(await ready()).toEqual([['beta'], ['beta']]);
});

test.each([
  ['alpha → beta → alpha', { id: 'alpha', dependsOn: ['beta'] }],
  ['beta → beta', { id: 'beta', dependsOn: ['beta'] }],
  ['gamma', { id: 'beta', dependsOn: ['gamma'] }],
  ['alhpa', { id: 'alhpa', status: 'done' }],
])('refuses %s by name, and stores no part of the update', async (named, change) => {
  const { plan, list } = memoryOf(newHome());
  await plan(ALPHA_THEN_BETA.todos);
  const before = await list();
  expect(await plan([{ id: 'fine', title: 'Fine' }, change])).toMatchObject({
    ok: false,
    error: expect.stringContaining(named),
  });
  expect(await list()).toEqual(before);
});

test('a claim holds against everyone but its named holder, until it is released', async () => {
  const { plan } = memoryOf(newHome());
  const claim = (agent) => plan([{ id: 'alpha', status: 'in_progress' }], { agent });
  await plan(ALPHA_THEN_BETA.todos);
  expect(await claim('one')).toMatchObject({ ok: true, ready: [] });
  expect(await claim('one')).toMatchObject({ ok: true });
  expect(await claim('two')).toMatchObject({ code: 'conflict', error: expect.stringContaining('claimed by one') });
  await plan([{ id: 'alpha', status: 'pending' }]);
  expect(await claim(undefined)).toMatchObject({ ok: true });
  expect(await claim(undefined)).toMatchObject({ code: 'conflict' });
  await plan([{ id: 'alpha', status: 'done' }]);
  expect(await claim('late')).toMatchObject({ code: 'conflict' });
});

test('done without evidence is unverified, and old evidence does not verify a second attempt', async () => {
  const { plan, column, briefing } = memoryOf(newHome());
  const set = async (change) => (await plan([{ id: 'a', title: 'A', ...change }])).todos[0];
  expect(await set({ status: 'done' })).toMatchObject({ unverified: true });
  expect(await briefing()).toContain('a (done, unverified)');
  await set({ evidence: 'commit 1a2b3c4' });
  expect(await column('SELECT unverified FROM todos')).toEqual([0]);
  await set({ status: 'pending' });
  expect(await set({ status: 'done' })).toMatchObject({ unverified: true });
});

test('the same update again changes nothing', async () => {
  const { plan, list } = memoryOf(newHome());
  await plan(ALPHA_THEN_BETA.todos, { plan: 'tax' });
  const before = await list();
  await plan(ALPHA_THEN_BETA.todos, { plan: 'tax' });
  expect(await list()).toEqual(before);
});

test('a long plan is stored whole, and its result fits with the changed todo first', async () => {
  const { plan, column } = memoryOf(newHome());
  await plan(
    Array.from({ length: 200 }, (_, n) => ({ id: `t${n}`, title: 'x'.repeat(200), dependsOn: n ? [`t${n - 1}`] : [] })),
  );
  const result = await plan([{ id: 't150', status: 'blocked' }]);
  expect(result).toMatchObject({ truncated: true, ready: ['t0'] });
  expect(result.todos[0]).toMatchObject({ id: 't150', status: 'blocked' });
  expect(JSON.stringify(result).length).toBeLessThanOrEqual(8000);
  expect(await column('SELECT count(*) FROM todos')).toEqual([200]);
});

test('a cycle is found exactly when the todos cannot be put in order', () => {
  const graphs = fc.array(fc.subarray([...'012345'], { maxLength: 2 }), { minLength: 6, maxLength: 6 });
  const property = fc.property(graphs, (lists) => {
    const graph = new Map(lists.map((others, id) => [String(id), others]));
    const done = new Set();
    for (const _ of graph) for (const [id, others] of graph) if (others.every((other) => done.has(other))) done.add(id);
    const cycle = findCycle(graph);
    expect(cycle === undefined).toBe(done.size === graph.size);
    for (const [at, id] of (cycle ?? []).slice(1).entries()) expect(graph.get(cycle[at])).toContain(id);
    expect(cycle?.[0]).toBe(cycle?.at(-1));
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});
