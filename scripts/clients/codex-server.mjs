import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Talks to `codex app-server`, which is what Codex's own interface uses for /hooks and /compact. */
export async function withCodexServer(child, work) {
  const closed = once(child, 'close');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  child.stderr.resume();
  let lastId = 0;

  async function until(matches) {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message = JSON.parse(line.value);
      if (matches(message)) return message;
    }
    throw new Error('codex app-server ended early');
  }

  async function ask(method, params) {
    const id = ++lastId;
    child.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
    const { result, error } = await until((message) => message.id === id && !message.method);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  try {
    await ask('initialize', { clientInfo: { name: 'sessiondb-clients', version: '1' } });
    child.stdin.write('{"method":"initialized"}\n');
    return await work({ ask, until });
  } finally {
    child.stdin.end();
    await closed;
  }
}
