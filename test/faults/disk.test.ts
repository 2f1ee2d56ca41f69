import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { distFolder, newHome } from '../support/home';

const UNSHARE = process.getuid?.() === 0 ? ['--mount'] : ['--mount', '--map-root-user'];
const canMount = spawnSync('unshare', [...UNSHARE, 'mount', '-t', 'tmpfs', 'none', process.env.HOME]).status === 0;

/** Runs a script in a mount namespace of its own, where `sdb` is the CLI. Returns its output, split at `---`. */
function withMounts(home, script) {
  const sdb = 'sdb() { "$NODE" "$CLI" "$@" 2>&1; echo "status $?"; echo ---; }';
  const env = { ...home.env, NODE: process.execPath, CLI: path.join(distFolder, 'cli.js') };
  fs.mkdirSync(home.data, { recursive: true });
  return execFileSync('unshare', [...UNSHARE, 'sh', '-c', `${sdb}\n${script}`], {
    cwd: home.project,
    env,
    encoding: 'utf8',
  }).split('---\n');
}

const COUNT = 'query "SELECT count(*), (SELECT count(*) FROM learnings) FROM sessions" --format csv';

test.runIf(canMount)('a full disk is named, loses nothing, and needs no manual step once there is room', () => {
  const home = newHome();
  for (let n = 0; n < 40; n += 1) home.chat(`chat-${n}`, [[`step ${n}`, `word${n} `.repeat(10_000)]]);
  const [first, full, read, unopened, refused, after] = withMounts(
    home,
    `mount -t tmpfs -o size=2m none "$SESSIONDB_HOME"
     sdb learn gotcha before
     sdb index
     sdb ${COUNT}
     rm -f "$SESSIONDB_HOME"/*-shm; cat /dev/zero > "$SESSIONDB_HOME/filler" 2>/dev/null
     sdb ${COUNT}
     sdb learn gotcha during
     rm "$SESSIONDB_HOME/filler"; mount -o remount,size=50m "$SESSIONDB_HOME"
     sdb ${COUNT}`,
  );
  expect(first).toMatch(/status 0/);
  expect(full).toMatch(/the disk is full. Nothing stored was lost.*status 1/s);
  expect(read).toMatch(/\n0,1\n.*stale.*the disk is full.*status 0/s);
  // SQLite cannot even read until there is room for its shared-memory file.
  for (const output of [unopened, refused]) expect(output).toMatch(/the disk is full.*status 1/s);
  expect(after).toMatch(/\n40,1\n.*status 0/s);
});

test.runIf(canMount)('a read-only folder is named and not touched', async () => {
  const home = newHome();
  home.chat('one', [['a', 'b']]);
  await home.cli(['index']);
  home.chat('two', [['c', 'd']]);
  const before = execFileSync('cksum', [home.storeFile]);
  const [refused, fresh] = withMounts(
    home,
    `mount --bind "$SESSIONDB_HOME" "$SESSIONDB_HOME"; mount -o remount,bind,ro "$SESSIONDB_HOME"
     sdb index
     SESSIONDB_HOME="$SESSIONDB_HOME/new" sdb index`,
  );
  for (const output of [refused, fresh])
    expect(output).toMatch(/Cannot write the store .*sessions.db: the file system is read-only.*status 1/s);
  expect(execFileSync('cksum', [home.storeFile])).toEqual(before);
  expect((await home.cli(['index', '--json'])).json().sessions).toBe(2);
});

/** Root may read and write anything, unless it gives up these capabilities. */
function asOrdinaryUser(home, args) {
  const command = [process.execPath, path.join(distFolder, 'cli.js'), ...args];
  const [program, ...rest] =
    process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search', ...command] : command;
  return spawnSync(program, rest, { cwd: home.project, env: home.env, encoding: 'utf8' });
}

test.runIf(process.platform === 'linux')('a store without write permission is named and not touched', async () => {
  const home = newHome();
  await home.cli(['index']);
  home.chat('one', [['a', 'b']]);
  fs.chmodSync(home.storeFile, 0o400);
  const before = execFileSync('cksum', [home.storeFile]);
  expect(asOrdinaryUser(home, ['index'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/sessions.db: permission denied/),
  });
  expect(execFileSync('cksum', [home.storeFile])).toEqual(before);
  fs.chmodSync(home.storeFile, 0o600);
  expect(JSON.parse(asOrdinaryUser(home, ['index', '--json']).stdout).sessions).toBe(1);
});

test.runIf(process.platform === 'linux')(
  'an unreadable log and a symlink loop are named, and cost only themselves',
  () => {
    const home = newHome();
    home.chat('fine', [['a', 'b']]);
    const locked = home.chat('locked', [['c', 'd']]);
    const sessions = path.join(locked, '../..');
    fs.chmodSync(locked, 0);
    fs.symlinkSync('loop', path.join(sessions, 'loop'));
    fs.symlinkSync('..', path.join(sessions, 'upward'));
    const index = () => JSON.parse(asOrdinaryUser(home, ['index', '--json']).stdout);
    const { sessions: stored, skipped } = index();
    expect(stored).toBe(1);
    expect(skipped).toEqual([
      { path: path.join(sessions, 'loop'), reason: 'a loop of symbolic links' },
      { path: path.join(sessions, 'upward'), reason: 'a loop of symbolic links' },
      { path: locked, reason: 'permission denied' },
    ]);
    fs.chmodSync(locked, 0o600);
    expect(index().sessions).toBe(2);
  },
);
