// node esbuild.mjs [--watch]
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import * as esbuild from 'esbuild';

const root = import.meta.dirname;
const dist = path.join(root, 'dist');
const require = createRequire(import.meta.url);
const watch = process.argv.includes('--watch');

const common = {
  absWorkingDir: root,
  bundle: true,
  outdir: dist,
  minify: !watch,
  sourcemap: watch,
  logLevel: watch ? 'info' : 'warning',
};
const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  loader: { '.sql': 'text' },
  external: ['vscode', '@vscode/sqlite3', 'pg-native'],
};

const builds = [
  {
    ...node,
    // Split, so that a command parses only the code that it imports.
    entryPoints: ['src/cli.ts', 'src/worker.ts', 'src/reading-thread.ts'],
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    // import() of a CommonJS package would give only its default export, so take the module build.
    alias: { yaml: path.join(require.resolve('yaml/package.json'), '../browser/index.js') },
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
  },
];

fs.rmSync(dist, { recursive: true, force: true });
fs.mkdirSync(path.join(dist, 'chunks'), { recursive: true });
// The WebAssembly build looks for this file beside its own chunk.
fs.copyFileSync(require.resolve('@sqlite.org/sqlite-wasm/sqlite3.wasm'), path.join(dist, 'chunks/sqlite3.wasm'));

for (const options of builds) {
  if (watch) await (await esbuild.context(options)).watch();
  else await esbuild.build(options);
}
