import { expect, test } from 'vitest';
import { editor, home } from './harness/scenario';

test('search finds a log that was just written', async () => {
  home.chat('tools-one', [['Why does the marmalade import stall?', 'It waits on a lock.']]);
  const { hits } = await editor.tool('search_session_db', { query: 'marmalade' });
  expect(hits).toMatchObject([{ evidence: 'tools-one#0' }]);
});
