// Each connection brings one function, as a line of JSON, and takes its outcome back.
const fs = require('node:fs');
const net = require('node:net');
const readline = require('node:readline');
const vscode = require('vscode');

async function evaluate(line) {
  try {
    const { source, args } = JSON.parse(line);
    return JSON.stringify({ value: await new Function('require', `return (${source})`)(require)(vscode, ...args) });
  } catch (error) {
    return JSON.stringify({ error: String(error?.message ?? error) });
  }
}

exports.activate = () => {
  const address = process.env.PROBE_SOCKET;
  // After a reload the previous extension host may still hold the name.
  if (process.platform !== 'win32') fs.rmSync(address, { force: true });
  const server = net.createServer((socket) => {
    const lines = readline.createInterface({ input: socket });
    lines.on('error', () => socket.destroy());
    lines.once('line', async (line) => socket.end(await evaluate(line)));
  });
  server.on('error', () => setTimeout(() => server.listen(address), 200));
  server.listen(address);
};
