import fs from 'node:fs';
import path from 'node:path';
import { describeFileError } from '../file-errors';
import { normalizePath, pathOfUri, resolvePath } from '../paths';
import { readJsonFile, readTextFile } from './json-file';
import { asObject, asObjects, asText } from './json-values';
import type { ReadReport } from './read-report';

/** A multi-root workspace stands for its first folder, or for the folder that holds its file when that is out of reach. */
async function firstFolder(uri: string): Promise<string | undefined> {
  const file = pathOfUri(uri);
  if (!file) return undefined;
  const parent = normalizePath(`${file}/..`);
  if (uri.startsWith('file:///') && fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
    // The package's main file is UMD, whose inner requires a bundler cannot follow.
    const { parse } = await import('jsonc-parser/lib/esm/main.js');
    const [first = {}] = asObjects(asObject(parse(readTextFile(file))).folders);
    const folder = asText(first.path) ?? pathOfUri(asText(first.uri) ?? '');
    if (folder) return resolvePath(parent, folder);
  }
  return file.endsWith('.code-workspace') ? parent : undefined;
}

/** The project that an editor's `workspaceStorage/<id>` folder belongs to. */
export async function projectOfStorage(storage: string, report: ReadReport): Promise<string | undefined> {
  const file = path.join(storage, 'workspace.json');
  if (!fs.existsSync(file)) return undefined;
  try {
    const { folder, workspace } = asObject(readJsonFile(file));
    return pathOfUri(asText(folder) ?? '') ?? (await firstFolder(asText(workspace) ?? ''));
  } catch (error) {
    report.skip(file, describeFileError(error));
    return undefined;
  }
}
