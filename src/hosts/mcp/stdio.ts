import { setTimeout as sleep, setImmediate as yieldToEvents } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { mcpServer } from './mcp-server';
import type { ToolService } from './tool-service';

/** A script may write its requests and close the pipe at once. They get this long to finish. */
const LAST_CALLS_MS = 1500;

/** Serves one client, until it closes standard input or `stopped` resolves. */
export async function serveStdio(tools: ToolService, stopped: Promise<void>): Promise<void> {
  const running = new Set<Promise<unknown>>();
  const server = mcpServer({
    list: () => tools.list(),
    call(...request) {
      const result = tools.call(...request).finally(() => running.delete(result));
      running.add(result);
      return result;
    },
  });
  server.oninitialized = () => tools.startIndexing();
  server.onerror = ({ message }) => process.stderr.write(`sessiondb: ${message.slice(0, 500)}\n`);
  const left = new Promise((resolve) => process.stdin.once('end', resolve).once('close', resolve))
    .then(() => yieldToEvents())
    .then(() => Promise.race([Promise.all(running), sleep(LAST_CALLS_MS, undefined, { ref: false })]))
    .then(() => yieldToEvents());
  await server.connect(new StdioServerTransport());
  await Promise.race([left, stopped]);
  await server.close();
  process.stdin.destroy();
}
