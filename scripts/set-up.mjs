// What `npm start` and `npm test` do on a fresh clone, before any package can be imported.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const root = path.dirname(import.meta.dirname);

const readJson = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined);

/** Runs a script with this Node, and ends this process if it fails. */
export function runNode(args, options = {}) {
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit', ...options });
  if (status === 0) return;
  if (stderr) console.error(String(stderr));
  process.exit(status ?? 1);
}

function isInstalled() {
  const { dependencies, devDependencies } = readJson(path.join(root, 'package.json'));
  const { packages } = readJson(path.join(root, 'package-lock.json'));
  const isLocked = (folder) => readJson(path.join(root, folder, 'package.json'))?.version === packages[folder].version;
  return (
    Object.keys({ ...dependencies, ...devDependencies }).every((name) => isLocked(`node_modules/${name}`)) &&
    fs.existsSync(path.join(root, 'node_modules/@vscode/sqlite3/build/Release/vscode-sqlite3.node'))
  );
}

export function installAndBuild() {
  if (!isInstalled()) {
    console.error('Installing packages. Compiling SQLite takes a minute or two.');
    const env = { JOBS: 'max', ...process.env };
    if (
      spawnSync('npm ci --include=dev --no-audit --no-fund', { cwd: root, env, shell: true, stdio: 'inherit' })
        .status !== 0
    ) {
      console.error('The install failed. Compiling SQLite needs Python 3, make and a C++ compiler.');
      process.exit(1);
    }
  }
  runNode(['esbuild.mjs']);
}
