// A repository's own config can name programs for git to run. Each way in which status or log would is turned off.
import { execFile } from 'node:child_process';
import path from 'node:path';

export interface GitState {
  /** As `git status --branch` gives it, with the upstream and how far ahead or behind. */
  branch?: string;
  /** Lines of the short status. Undefined if git did not answer. */
  changes?: string[];
  commits?: string[];
  timedOut: boolean;
}

const SAFE_CONFIG = [
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'core.quotePath=false',
  'log.showSignature=false',
  'protocol.allow=never',
];
const COMMITS = 5;

export async function gitState(folder: string, timeoutMs: number): Promise<GitState> {
  const deadline = AbortSignal.timeout(timeoutMs);
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name));
  // An empty list of protocols keeps a partial clone from fetching what it lacks.
  const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', GIT_ALLOW_PROTOCOL: '', LC_ALL: 'C' };
  // Windows looks for a program in the working folder first, so that must not be the repository.
  const options = { env, cwd: path.dirname(process.execPath), signal: deadline, maxBuffer: 2 ** 24, windowsHide: true };
  const git = (args: string[], config: string[] = []) =>
    new Promise<string | undefined>((resolve) => {
      const settings = [...SAFE_CONFIG, ...config].flatMap((setting) => ['-c', setting]);
      execFile('git', ['--no-pager', '-C', folder, ...settings, ...args], options, (error, output) =>
        resolve(error ? undefined : output),
      );
    });
  const lines = (output: string | undefined) => output?.split('\n').filter(Boolean);

  // Status passes a touched file through its clean filter. The person's own filters, such as LFS, may run.
  const status = async () => {
    const listed = lines(await git(['config', '--list', '--name-only', '--show-scope']));
    const filters = listed?.flatMap((line) => /^(?!global\t|system\t)\w+\t(filter\..*)\.\w+$/s.exec(line)?.[1] ?? []);
    if (!filters || filters.some((name) => /[=\ufffd]/.test(name))) return undefined;
    const off = [...new Set(filters)].flatMap((name) => [
      `${name}.clean=`,
      `${name}.process=`,
      `${name}.required=false`,
    ]);
    return lines(await git(['status', '--porcelain', '--branch', '--no-renames', '--ignore-submodules=all'], off));
  };
  const [changes, commits] = await Promise.all([
    status(),
    git(['log', `-${COMMITS}`, '--no-color', '--no-notes', '--format=%h %as %s']).then(lines),
  ]);
  return { branch: changes?.shift()?.replace(/^## /, ''), changes, commits, timedOut: !changes && deadline.aborted };
}
