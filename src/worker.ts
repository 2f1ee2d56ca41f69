import { fileURLToPath } from 'node:url';

const [role, ...folders] = process.argv.slice(2);
const threadScript = fileURLToPath(new URL('indexing-thread.js', import.meta.url));

const serving =
  role === 'indexer'
    ? import('./hosts/workers/serve-indexing').then(({ serveIndexing }) => serveIndexing(folders, threadScript))
    : import('./hosts/workers/serve-queries').then(({ serveQueries }) => serveQueries());

process.on('message', async (message) => (await serving)(message as never));
