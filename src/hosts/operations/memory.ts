import { type EntryChanges, editEntry, forgetEntries } from '../../core/memory/editing';
import { type EntryName, listMemory } from '../../core/memory/listing';
import { readOperation, writeOperation } from './operation';

export const memoryOperations = {
  /** The current project's memory, with the learnings that models do not see. -1 gives the whole audit log. */
  'memory.list': readOperation((input: { auditRows?: number } | null, context) =>
    listMemory(context, input?.auditRows),
  ),

  /** Validates `changes` itself, so a host may pass on what a person typed. */
  'memory.edit': writeOperation(({ changes, ...name }: EntryName & { changes: EntryChanges }, context) =>
    editEntry(context, name, changes),
  ),

  'memory.forget': writeOperation(({ entries }: { entries: EntryName[] }, context) => forgetEntries(context, entries)),
};
