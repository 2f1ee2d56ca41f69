import type { SetupPlan, SetupRequest } from '../setup/setup-plan';
import { readOperation, writeOperation } from './operation';

const setup = () => import('../setup/setup-plan');

export const agentsOperations = {
  'setup.plan': readOperation(async (request: SetupRequest) => (await setup()).planSetup(request)),

  /** Applies exactly the plan that a person saw, and gives the backups. It fails if a file has changed since. */
  'setup.apply': writeOperation(async (plan: SetupPlan) => (await setup()).applySetup(plan)),
};
