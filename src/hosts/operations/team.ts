import type { PushRequest } from '../../core/team/push';
import { giveConsent, outlineForConsent, withdrawConsent } from '../../core/workspace-db';
import { readOperation, writeOperation } from './operation';

// The PostgreSQL client loads only for those who use it.
const status = () => import('../../core/team/status');

export const teamOperations = {
  'team.push': writeOperation(async (request: PushRequest, context) =>
    (await import('../../core/team/push')).push(context, request),
  ),

  'team.status': readOperation(async ({ url }: { url: string }, { signal }) =>
    (await status()).pushStatus(url, signal),
  ),

  /** Fails unless the URL is a reader's. */
  'team.members': readOperation(async ({ url }: { url: string }, { signal }) =>
    (await status()).teamMembers(url, signal, true),
  ),

  'team.repositories': readOperation(async ({ url }: { url: string }, context) =>
    (await status()).shareableRepositories(context, url),
  ),

  'database.outline': readOperation(({ file }: { file: string }) => outlineForConsent(file)),

  'database.allow': writeOperation(({ file, allow, dryRun }: { file: string; allow: string[]; dryRun?: boolean }) =>
    giveConsent(file, allow, dryRun),
  ),

  'database.withdraw': writeOperation(({ file }: { file: string }) => withdrawConsent(file)),
};
