import fs from 'node:fs';
import path from 'node:path';

export const projectRoot = path.resolve(import.meta.dirname, '../..');

/** Other people's logs, which are not part of the project. Tests that use them skip when they are absent. */
export const corpus = process.env.SESSION_CORPUS ?? path.resolve(projectRoot, '../shared/corpus');
export const hasCorpus = fs.existsSync(corpus);

/** A new empty folder, removed when the test file ends. */
export const scratchFolder = () => fs.mkdtempSync(path.join(process.env.SESSIONDB_TEST_ROOT, 'd-'));

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export function writeFile(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

/** Writes `{relative path: content}` under a folder. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) writeFile(path.join(folder, name), content);
  return folder;
}

/** A writable copy of a folder of the corpus. */
export function copyOfCorpus(relative, target = scratchFolder()) {
  fs.cpSync(path.join(corpus, relative), target, { recursive: true });
  for (const name of ['.', ...fs.readdirSync(target, { recursive: true })])
    fs.chmodSync(path.join(target, name), 0o755);
  return target;
}
