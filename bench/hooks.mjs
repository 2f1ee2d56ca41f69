// The whole process, as an agent waits for it.
import { execFileSync } from 'node:child_process';
import path from 'node:path';

const RUNS = 11;

export async function measure({ project, env, distFolder, sessions }) {
  function medianMs(client, event, payload, expected) {
    const input = JSON.stringify({ cwd: project, ...payload });
    const times = Array.from({ length: RUNS }, () => {
      const started = performance.now();
      const output = execFileSync(process.execPath, [path.join(distFolder, 'cli.js'), 'hook', client, event], {
        env,
        input,
        encoding: 'utf8',
      });
      // A hook that fails still exits 0, and quickly.
      if (!output.includes(expected)) throw new Error(`hook ${client} ${event} printed ${output}`);
      return performance.now() - started;
    });
    return Math.round(times.sort((a, b) => a - b)[RUNS >> 1]);
  }

  const success = {
    sessionId: 'bench',
    toolName: 'bash',
    toolArgs: { command: 'ls' },
    toolResult: { resultType: 'success' },
  };
  return [
    {
      name: `Start hook, whole process, ${sessions.toLocaleString('en')} sessions`,
      value: medianMs('claude', 'session-start', { session_id: 'bench' }, '# Project briefing'),
      unit: 'ms',
      target: 300,
    },
    {
      name: 'Hook after a tool call that succeeded, whole process',
      value: medianMs('copilot', 'tool-result', success, '{}'),
      unit: 'ms',
    },
  ];
}
