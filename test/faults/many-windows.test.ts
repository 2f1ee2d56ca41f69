import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { BackgroundIndexer } from '../../src/hosts/workers/background-indexer';
import { callTool } from '../../src/hosts/workers/call-tool';
import { QueryPool } from '../../src/hosts/workers/query-pool';
import { distFolder, newHome } from '../support/home';
import { callOver, childrenOf, stdioClient } from '../support/mcp';
import { runs } from './runs';

/** The processes that hold the write lock on a file, from the kernel's own list. */
function holdersOf(file) {
  const { ino } = fs.statSync(file);
  const locks = fs.readFileSync('/proc/locks', 'utf8').matchAll(new RegExp(`WRITE (\\d+) \\S+:${ino} `, 'g'));
  return [...new Set([...locks].map(([, pid]) => Number(pid)))];
}

test.runIf(process.platform === 'linux')(
  'five windows, the CLI and MCP share a store: another takes over when the indexer dies, and nobody is refused',
  async () => {
    const home = newHome();
    await home.index();
    const total = runs(1000, 4000);
    const mcp = await stdioClient(home);
    const windows = Array.from({ length: 5 }, () => ({
      pool: new QueryPool(distFolder, 1),
      indexer: new BackgroundIndexer(distFolder, [home.project]),
    }));
    onTestFinished(() => Promise.all(windows.flatMap(({ pool, indexer }) => [pool.close(), indexer.close()])));
    for (let n = 0; n < total; n += 1) home.chat(`chat-${n}`, [[`step ${n}`, 'word '.repeat(300)]]);
    const passes = Promise.all(windows.map(({ indexer }) => indexer.index()));

    const lock = `${home.storeFile}.index-lock`;
    const status = () => JSON.parse(fs.readFileSync(`${home.storeFile}.status.json`, 'utf8'));
    await expect.poll(() => status().unread, { timeout: 60_000, interval: 5 }).toBeDefined();
    // The process that indexes is the one that the lock names on every look. Waiting ones only brush it.
    const looks = [holdersOf(lock), holdersOf(lock), holdersOf(lock)];
    const indexing = looks[0].filter((pid) => looks.every((look) => look.includes(pid)));
    expect(indexing).toHaveLength(1);
    expect(childrenOf(process.pid).flatMap((pid) => [pid, ...childrenOf(pid)])).toContain(indexing[0]);
    process.kill(indexing[0], 'SIGKILL');

    const learning = (insight) => ({ type: 'gotcha', insight });
    const results = await Promise.all([
      ...windows.flatMap((window, n) => [
        callTool(window, 'search_session_db', { query: 'step' }, home.viewpoint()),
        callTool(window, 'record_project_learning', learning(`window ${n}`), home.viewpoint()),
      ]),
      callOver(mcp, 'record_project_learning', learning('mcp')),
      home.cli(['index', '--json']).then((run) => run.json()),
      home.cli(['call', 'record_project_learning', JSON.stringify(learning('cli'))]).then((run) => run.json()),
    ]);
    expect(results.filter(({ ok }) => !ok)).toEqual([]);
    expect((await passes).filter(({ ok }) => ok).length).toBeGreaterThanOrEqual(4);
    expect(await home.rows('SELECT count(*), (SELECT count(*) FROM learnings) FROM turns')).toEqual([[total, 7]]);
  },
  300_000,
);
