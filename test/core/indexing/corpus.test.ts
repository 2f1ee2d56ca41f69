import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { copyOfCorpus, corpus, hasCorpus } from '../../support/files';
import { newHome } from '../../support/home';

async function expectSession(home, truth) {
  const rows = (select, order = 'ORDER BY id') =>
    home.rows(`SELECT ${select} session_id = :id ${order}`, { id: truth.session_id });
  const column = async (...query) => (await rows(...query)).map(([cell]) => cell);
  expect(
    await home.rows('SELECT source, cwd, forked_from, turn_count FROM sessions WHERE id = :id', {
      id: truth.session_id,
    }),
  ).toEqual([[truth.client, truth.cwd, truth.forked_from, truth.user_prompts.length]]);
  expect(await column('user_message FROM turns WHERE')).toEqual(truth.user_prompts);
  const replies = await column('assistant_response FROM turns WHERE');
  expect(replies.map((reply) => reply.split('\n\n').at(-1))).toEqual(truth.final_replies);

  const calls = truth.tool_calls.flatMap((call) =>
    (call.inner_calls ?? [call]).map((inner) => ({ ...call, ...inner })),
  );
  expect(
    await rows("turn_index + 1, status, agent = 'main', iif(kind = 'shell', input, NULL) FROM tool_calls WHERE"),
  ).toEqual(
    calls.map((call) => [
      call.turn,
      call.success ? 'ok' : 'error',
      Number(call.agent === 'main'),
      call.command ?? null,
    ]),
  );
  expect(await column('count(*) FROM errors WHERE')).toEqual([calls.filter((call) => !call.success).length]);
  for (const [action, files] of Object.entries({
    read: truth.files.read,
    edit: truth.files.edited,
    create: truth.files.created,
  })) {
    expect(await column(`file_path FROM session_files WHERE action = '${action}' AND`, 'ORDER BY 1')).toEqual(files);
  }
  const commits = await column("substr(ref_value, 1, 7) FROM session_refs WHERE ref_type = 'commit' AND");
  expect(commits).toEqual(truth.commits.map(({ sha }) => sha.slice(0, 7)));
  expect(await column('count(*) FROM checkpoints WHERE')).toEqual([truth.compaction_summaries.length]);
  const dependencies = (id) =>
    JSON.stringify(truth.todo_deps.filter((dep) => dep.todo_id === id).map((dep) => dep.depends_on));
  expect(await rows('id, title, description, status, depends_on FROM session_todos WHERE')).toEqual(
    truth.todos.map(({ id, title, description, status }) => [id, title, description, status, dependencies(id)]).sort(),
  );
  const { input_uncached, cache_read, cache_write, output } = truth.tokens.total;
  const totals = 'total(input_tokens), total(cache_read_tokens), total(cache_write_tokens), total(output_tokens)';
  expect(await rows(`${totals} FROM token_usage WHERE`, '')).toEqual([
    [input_uncached, cache_read, cache_write, output],
  ]);
}

describe.skipIf(!hasCorpus)('logs that real agents wrote', () => {
  test.each(['originals first', 'forks first', 'together'])(
    'the scripted sessions match their scripts, met %s',
    async (order) => {
      const { sessions } = JSON.parse(fs.readFileSync(path.join(corpus, 'scripted/expected.json'), 'utf8'));
      const home = newHome();
      copyOfCorpus('scripted/home', home.folder);
      const late = sessions.filter(
        ({ forked_from }) => order !== 'together' && (order === 'forks first') === !forked_from,
      );
      for (const { log } of late) fs.renameSync(path.join(home.folder, log), path.join(home.folder, `${log}.later`));
      await home.index();
      for (const { log } of late) fs.renameSync(path.join(home.folder, `${log}.later`), path.join(home.folder, log));
      await home.index();
      expect(await home.rows('SELECT count(*) FROM sessions')).toEqual([[9]]);
      for (const truth of sessions) await expectSession(home, truth);
      expect(
        (await home.run('index.diagnose')).sources.flatMap(({ skipped, unknownTypes }) => [
          ...skipped,
          ...unknownTypes,
        ]),
      ).toEqual([]);
    },
  );

  test('every public log imports or says why not, and importing again changes nothing', async () => {
    const home = newHome();
    const folder = copyOfCorpus('public');
    const files = fs
      .readFileSync(path.join(folder, 'index.tsv'), 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split('\t')[0]);
    const importAll = async () => {
      const unstored = {};
      for (const file of files) {
        const { sessions, notes } = await home.run('sessions.import', { file: path.join(folder, file) });
        if (sessions.length === 0) unstored[file] = notes[0];
      }
      return unstored;
    };
    expect(await importAll()).toEqual({ 'vscode/export-empty.json': 'The file holds no prompt.' });
    const history = await home.history();
    await importAll();
    await home.index();
    expect(await home.history()).toEqual(history);
  });
});
