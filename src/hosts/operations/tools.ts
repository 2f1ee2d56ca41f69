import { sessionDoor } from '../../core/query/session-query';
import { TOOLS, toolNamed } from '../../tools';
import { runTool, type ToolResult, toolInput } from '../../tools/run-tool';
import { type Operation, readOperation } from './operation';

interface ToolCall {
  name: string;
  input: unknown;
}

const call: Operation<ToolCall, ToolResult> = {
  effect: ({ name }) => toolNamed(name).effect,
  run: ({ name, input }, context) => runTool(toolNamed(name), input, context),
};

export const toolOperations = {
  'tool.call': call,

  /** What to tell the person before a call runs. Fails as the call would on invalid input. */
  'tool.announce': readOperation(async ({ name, input }: ToolCall, context) => {
    const tool = toolNamed(name);
    const valid = toolInput(tool, input);
    return { title: tool.title, progress: tool.progress(valid), preview: await tool.preview?.(valid, context) };
  }),

  'tool.available': readOperation(async (_: null, { viewpoint }) => {
    const offered = await Promise.all(TOOLS.map((tool) => tool.available?.(viewpoint) ?? true));
    return TOOLS.filter((_tool, index) => offered[index]).map(({ name }) => name);
  }),

  /** Loads the guard ahead of the first query. */
  'tool.warm': readOperation(async (_: null, context) => void (await sessionDoor(context))),
};
