// Kept in the data folder, by each file's real path, since an agent can edit anything in the workspace.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { dataFolder } from '../config/data-folder';
import { SettingsFile } from '../config/settings-file';
import type { Choice } from './choice';

const choice = z.object({ table: z.string(), columns: z.array(z.string()), definition: z.string().optional() });

const consents = new SettingsFile(
  () => path.join(dataFolder(), 'workspace-databases.json'),
  z.record(z.string(), z.array(choice)),
);

// A file that is gone can still have its consent withdrawn.
function keyOf(file: string): string {
  const parent = path.dirname(file);
  if (fs.existsSync(file)) return fs.realpathSync(file);
  return parent === file ? file : path.join(keyOf(parent), path.basename(file));
}

export const consentFor = (file: string): Choice[] => consents.read()[keyOf(path.resolve(file))] ?? [];

/** No choices withdraw the consent. */
export async function saveConsent(file: string, choices: Choice[]): Promise<void> {
  const key = keyOf(path.resolve(file));
  await consents.update(({ [key]: _, ...others }) => (choices.length > 0 ? { ...others, [key]: choices } : others));
}
