// node scripts/test-vscode.mjs [--if-present] [scenario...]: the suite in a real VS Code.
import { NO_VSCODE, obtainVSCode } from '../test/vscode/harness/find-vscode.mjs';
import { leaveNetwork } from '../test/vscode/harness/network.mjs';
import { runNode } from './set-up.mjs';

const given = process.argv.slice(2);
const filters = given.filter((argument) => argument !== '--if-present');
if (!(await obtainVSCode())) {
  const isRequired = filters.length === given.length;
  console.error(`The VS Code suite ${isRequired ? 'cannot run' : 'was SKIPPED'}. ${NO_VSCODE}`);
  process.exit(isRequired ? 1 : 0);
}
await leaveNetwork();
runNode(['esbuild.mjs']);
runNode(['node_modules/vitest/vitest.mjs', 'run', '--config', 'vitest.vscode.config.mjs', ...filters]);
