import type { Editor } from '../editor';

export function registerAgents(_editor: Editor): void {}
