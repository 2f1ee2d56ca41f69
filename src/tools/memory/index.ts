import type { Tool } from '../tool';
import { recallProjectMemory } from './recall-project-memory';
import { recordProjectContext } from './record-project-context';
import { recordProjectLearning } from './record-project-learning';
import { updateProjectTodos } from './update-project-todos';

export const MEMORY_TOOLS: readonly Tool[] = [
  recallProjectMemory,
  recordProjectLearning,
  recordProjectContext,
  updateProjectTodos,
];
