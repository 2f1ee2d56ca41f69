import { briefing } from '../../core/memory/briefing';
import type { HookCall } from './hook-call';
import { withHookContext } from './hook-context';

export const briefingFor = (hook: HookCall): Promise<string> => withHookContext(hook, (context) => briefing(context));
