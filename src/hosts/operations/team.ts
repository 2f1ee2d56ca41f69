import { giveConsent, outlineForConsent, withdrawConsent } from '../../core/workspace-db';
import { readOperation, writeOperation } from './operation';

export const teamOperations = {
  'database.outline': readOperation(({ file }: { file: string }) => outlineForConsent(file)),

  'database.allow': writeOperation(({ file, allow, dryRun }: { file: string; allow: string[]; dryRun?: boolean }) =>
    giveConsent(file, allow, dryRun),
  ),

  'database.withdraw': writeOperation(({ file }: { file: string }) => withdrawConsent(file)),
};
