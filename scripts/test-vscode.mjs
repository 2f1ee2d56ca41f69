// node scripts/test-vscode.mjs [scenario]: the suite in a real VS Code.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { build } from '../esbuild.mjs';
import { NO_VSCODE, obtainVSCode } from '../test/vscode/harness/find-vscode.mjs';
import { leaveNetwork } from '../test/vscode/harness/network.mjs';

if (!(await obtainVSCode())) {
  console.error(NO_VSCODE);
  process.exit(1);
}
await leaveNetwork();
await build();
const vitest = [
  'node_modules/vitest/vitest.mjs',
  'run',
  '--config',
  'vitest.vscode.config.mjs',
  ...process.argv.slice(2),
];
const { status } = spawnSync(process.execPath, vitest, { cwd: path.dirname(import.meta.dirname), stdio: 'inherit' });
process.exit(status ?? 1);
