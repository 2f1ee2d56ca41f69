import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import * as esbuild from 'esbuild';
import { expect, test } from 'vitest';
import { nodeModule } from '../../esbuild.mjs';
import { projectRoot, scratchFolder, writeFiles } from '../support/files';

function lint(file, imported) {
  const folder = writeFiles(scratchFolder(), {
    'biome.json': fs.readFileSync(path.join(projectRoot, 'biome.json')),
    '.gitignore': 'dist\n',
    [file]: `import { thing } from '${imported}';\n\nexport const other = thing;\n`,
  });
  const biome = path.join(projectRoot, 'node_modules/@biomejs/biome/bin/biome');
  return spawnSync(process.execPath, [biome, 'lint', file], { cwd: folder, encoding: 'utf8' });
}

test.each([
  ['src/core/a.ts', '../tools/tool'],
  ['src/core/query/a.ts', '../../hosts/cli/terminal'],
  ['src/tools/a.ts', '../hosts/operations'],
  ['src/core/sources/a.ts', '../store/store'],
  ['src/hosts/cli/a.ts', 'vscode'],
  ['src/hosts/vscode/a.ts', '@vscode/sqlite3'],
])('the linter refuses %s importing %s', (file, imported) => {
  expect(lint(file, imported)).toMatchObject({ status: 1, stderr: expect.stringContaining('noRestrictedImports') });
});

test('the linter allows a host to import a tool', () => {
  expect(lint('src/hosts/cli/a.ts', '../../tools/tool').status).toBe(0);
});

test('the extension host loads no store, log reader or tool', async () => {
  const { metafile } = await esbuild.build({ ...nodeModule, entryPoints: ['src/extension.ts'], write: false });
  const loaded = Object.keys(metafile.inputs);
  expect(loaded).toContain('src/hosts/workers/query-pool.ts');
  const heavy =
    /^src\/(tools\/|core\/(indexing|query|sources)\/|core\/store\/(store|driver)\.ts)|\.sql$|\/zod\/v4\/classic\//;
  expect(loaded.filter((file) => heavy.test(file))).toEqual([]);
});
