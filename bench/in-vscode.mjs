// A measurement in real VS Code runs in a child process, which can leave the network without taking its caller along.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { findVSCode, NO_VSCODE } from '../test/vscode/harness/find-vscode.mjs';
import { leaveNetwork } from '../test/vscode/harness/network.mjs';

/** The `measure` of the topic in `script`. When that script is the child, this runs `measureHere` in it. */
export async function inVSCode(script, measureHere) {
  if (process.argv[1] === script) {
    await leaveNetwork();
    console.log(JSON.stringify(await measureHere(JSON.parse(process.argv[2]))));
  }
  return async ({ home, data, project }) => {
    if (!findVSCode()) return [{ name: NO_VSCODE, value: 'not measured' }];
    const place = JSON.stringify({ home, data, workspace: project });
    const child = spawn(process.execPath, [script, place], { stdio: ['ignore', 'pipe', 'inherit'] });
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    if (status !== 0) throw new Error(`${script} failed.`);
    return JSON.parse(output.trim().split('\n').at(-1));
  };
}
