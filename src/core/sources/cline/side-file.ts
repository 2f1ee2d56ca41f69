import fs from 'node:fs';
import { describeFileError } from '../../file-errors';
import { readJsonFile } from '../json-file';
import type { ReadReport } from '../read-report';

/** A JSON file that adds to a session. It may be absent; if it is damaged, it costs only its own fields. */
export function readSideFile(file: string, report: ReadReport): unknown {
  try {
    return fs.existsSync(file) ? readJsonFile(file) : undefined;
  } catch (error) {
    report.skip(file, describeFileError(error));
    return undefined;
  }
}
