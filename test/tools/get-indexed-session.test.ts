import { expect, test } from 'vitest';
import { newHome } from '../support/home';
import { bash, call } from '../support/logs/copilot';

test('pages through every turn once, each page within the size limit', async () => {
  const home = newHome();
  const work = (n) => [
    call(`e${n}`, 'edit', { path: `src/file-${n}.ts` }),
    bash(`b${n}`, 'make', `Error ${'é'.repeat(3000)}`, 2),
  ];
  home.chat(
    'long',
    Array.from({ length: 60 }, (_, n) => [`step ${n}`, n === 7 ? '税'.repeat(30_000) : 'x'.repeat(500), work(n)]),
  );
  await home.index();
  const seen = [];
  for (let fromTurn = 0; fromTurn !== null; ) {
    const page = await home.tool('get_indexed_session', { id: 'long', fromTurn });
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThanOrEqual(8000);
    expect(page.failures[0].turnIndex).toBe(fromTurn);
    seen.push(...page.turns);
    fromTurn = page.nextTurn;
  }
  expect(seen.map(({ evidence }) => evidence)).toEqual(Array.from({ length: 60 }, (_, n) => `long#${n}`));
  expect(seen[7].assistantResponse).toMatch(/^税{500,}…\[cut\]$/);
});

test('takes an evidence id or the start of an id, and knows nothing outside the scope', async () => {
  const home = newHome();
  home.chat('abcdef-1', [
    ['a', 'b'],
    ['c', 'd'],
  ]);
  home.chat('abcdef-2', [['e', 'f']], { cwd: '/srv/other' });
  await home.index();
  const get = (id, scope = 'workspace') => home.tool('get_indexed_session', { id }, { scope });
  expect(await get('abcdef#1')).toMatchObject({
    session: { id: 'abcdef-1' },
    turns: [{ userMessage: 'c' }],
    nextTurn: null,
    truncated: false,
  });
  expect(await get('abcdef-2')).toMatchObject({ code: 'not_found' });
  expect(await get('abcdef', 'all')).toMatchObject({ code: 'invalid_input' });
});
