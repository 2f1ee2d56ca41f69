import { expect, test } from 'vitest';
import { GROUPINGS } from '../../src/core/history/activity';
import { newHome } from '../support/home';
import { bash, usage } from '../support/logs/copilot';

async function history() {
  const home = newHome();
  const turns = [
    ['before midnight', 'a', usage(100, 1)],
    ['after', 'b', usage(200, 2), bash('c', 'make', 'Error', 2)],
    ['uncounted', 'c'],
  ];
  home.chat('night', turns, { repository: 'example/shop', at: Date.UTC(2026, 2, 1, 23, 59, 56) });
  home.chat('day', [['d', 'e', usage(400, 4)]], { repository: 'example/blog', at: Date.UTC(2026, 2, 3, 12) });
  home.chat('outside', [['f', 'g', usage(800, 8)]], { cwd: '/srv/other', at: Date.UTC(2026, 2, 3, 12) });
  await home.index();
  return (input) => home.tool('summarize_indexed_sessions', input);
}

test('every grouping adds up to the same totals', async () => {
  const summarize = await history();
  for (const groupBy of GROUPINGS) {
    const { totals, groups, notes } = await summarize({ groupBy });
    expect(totals).toMatchObject({ sessions: 2, turns: 4, errors: 1, inputTokens: 700, outputTokens: 7 });
    expect(groups.reduce((sum, group) => sum + group.outputTokens, 0)).toBe(7);
    expect(notes[0]).toMatch(/incomplete: 1 turn has no token figures/);
  }
});

test('a session that spans midnight counts each turn on its own day', async () => {
  const summarize = await history();
  expect((await summarize({ groupBy: 'day', until: '2026-03-02' })).groups).toMatchObject([
    { key: '2026-03-02', turns: 2, outputTokens: 2, evidence: ['night#2'] },
    { key: '2026-03-01', turns: 1, outputTokens: 1, evidence: ['night#0'] },
  ]);
  expect((await summarize({ since: '2026-03-02', groupBy: 'week' })).groups).toMatchObject([
    { key: '2026-03-02', sessions: 2, turns: 3 },
  ]);
  const empty = await summarize({ since: '2026-04-01' });
  expect(empty.totals).toMatchObject({ turns: 0, outputTokens: null });
  expect(empty.notes.join()).toMatch(/No matching records/);
});
