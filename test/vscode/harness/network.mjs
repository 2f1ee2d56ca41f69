import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';

const LOOPBACK_UP = ['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'];

/** Runs this script again with no network but its own loopback, and exits with it. Returns where that is not possible. */
export async function leaveNetwork() {
  if (process.platform !== 'linux' || process.env.OWN_NETWORK) return;
  const unshare = [...(process.getuid() === 0 ? ['-n'] : ['-cn', '--keep-caps']), ...LOOPBACK_UP];
  if (spawnSync('unshare', [...unshare, 'true']).status !== 0) return;
  const child = spawn('unshare', [...unshare, process.execPath, ...process.argv.slice(1)], {
    stdio: 'inherit',
    env: { ...process.env, OWN_NETWORK: '1' },
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
  const [status] = await once(child, 'exit');
  process.exit(status ?? 1);
}
