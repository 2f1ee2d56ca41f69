import { expect, test } from 'vitest';
import { recordContext } from '../../../src/core/memory/context-entries';
import { newHome } from '../../support/home';
import { memoryOf } from '../../support/memory';

test("a contract's status follows from what three agents record", async () => {
  const { record, column, briefing } = memoryOf(newHome());
  const { id: contractId, status } = await record('contract', { goal: 'Add tax', tier: 2 }, { agent: 'planner' });
  const after = async (type, content, agent) => (await record(type, content, { contractId, agent })).contractStatus;
  expect(status).toBe('open');
  expect(await after('checkpoint', { did: 'Half' }, 'builder')).toBe('in_progress');
  expect(await after('handoff', { did: 'All' }, 'builder')).toBe('handed_off');
  expect(await after('verdict', { result: 'fail' }, 'judge')).toBe('failed');
  expect(await briefing()).toContain(`${contractId} (failed): goal: Add tax`);
  expect(await after('handoff', { did: 'All' }, 'builder')).toBe('handed_off');
  expect(await after('verdict', { result: 'pass' }, 'judge')).toBe('passed');
  expect(await after('checkpoint', { did: 'Tidied' }, 'builder')).toBe('passed');
  expect(await column("SELECT status FROM context WHERE type = 'contract'")).toEqual(['passed']);
  expect(await briefing()).not.toContain('Open contracts');
});

test('an entry for an unknown contract is refused, with the open ones named', async () => {
  const { record } = memoryOf(newHome());
  await record('contract', { goal: 'Add tax' }, { contractId: 'tax' });
  expect(await record('verdict', { result: 'pass' }, { contractId: 'tux' })).toMatchObject({
    code: 'not_found',
    hint: 'Open contracts: tax.',
  });
  expect(await record('contract', { goal: 'Other' }, { contractId: 'tax' })).toMatchObject({ code: 'conflict' });
});

test('a retry stores nothing more, with a key or without', async () => {
  const { record, column } = memoryOf(newHome());
  for (const [type, content, more] of [
    ['contract', { goal: 'A' }],
    ['checkpoint', { did: 'B', next: 'C' }],
    ['handoff', { did: 'D' }, { idempotencyKey: 'k' }],
  ]) {
    const { id } = await record(type, content, more);
    expect(await record(type, content, more)).toMatchObject({ id, outcome: 'unchanged' });
  }
  expect(await record('handoff', { did: 'E' }, { idempotencyKey: 'k' })).toMatchObject({ code: 'conflict' });
  expect(await column('SELECT count(*) FROM context UNION ALL SELECT count(*) FROM audit_log')).toEqual([3, 3]);
});

test("a hook's checkpoint replaces its own earlier one, and does not hide an agent's", async () => {
  const home = newHome();
  const { record, briefing, column } = memoryOf(home);
  await record('handoff', { next: 'Round the yen' });
  for (const files of [['a.js'], ['a.js', 'b.js']]) {
    await recordContext(
      await home.context(),
      { type: 'checkpoint', content: { files }, idempotencyKey: 's1' },
      { automatic: true },
    );
  }
  expect(await column('SELECT content FROM context WHERE automatic')).toEqual(['{"files":["a.js","b.js"]}']);
  expect(await briefing()).toMatch(/automatic checkpoint .*a\.js, b\.js\n- handoff .*Round the yen/);
});
