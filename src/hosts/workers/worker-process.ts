import { type ChildProcess, fork } from 'node:child_process';
import path from 'node:path';

const CLOSE_GRACE_MS = 2000;
/** SQLite runs on any thread of a pool, and glibc would keep freed pages for each of them apart. */
const ALLOCATOR = { MALLOC_ARENA_MAX: '2' };

/** A child process running the `worker` entry. It ends by itself when its parent does. */
export class WorkerProcess<Outgoing extends object, Incoming> {
  onMessage: (message: Incoming) => void = () => {};
  onEnd: (why: string) => void = () => {};
  alive = true;
  private readonly ended: Promise<void>;
  private readonly child: ChildProcess;

  constructor(distFolder: string, args: string[], nodeFlags: string[] = []) {
    this.child = fork(path.join(distFolder, 'worker.js'), args, {
      // In VS Code the executable is Electron, and the host's own flags may hold a debugger port.
      env: { ...ALLOCATOR, ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: nodeFlags,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    let complaints = '';
    this.child.stderr?.on('data', (data) => {
      complaints = (complaints + data).slice(-2000);
    });
    this.child.on('message', (message) => this.onMessage(message as Incoming));
    this.ended = new Promise<string>((resolve) => {
      this.child.on('error', (error) => this.child.pid === undefined && resolve(error.message));
      this.child.once('exit', (code, signal) =>
        resolve(/^\w*Error\b.*/m.exec(complaints)?.[0] ?? signal ?? `exit code ${code}`),
      );
    }).then((why) => {
      this.alive = false;
      this.onEnd(why);
    });
  }

  send(message: Outgoing): void {
    if (this.child.connected) this.child.send(message, () => {});
  }

  kill(): void {
    this.alive = false;
    this.child.kill('SIGKILL');
  }

  async close(): Promise<void> {
    this.alive = false;
    if (this.child.connected) this.child.disconnect();
    const timer = setTimeout(() => this.kill(), CLOSE_GRACE_MS);
    await this.ended;
    clearTimeout(timer);
  }
}
