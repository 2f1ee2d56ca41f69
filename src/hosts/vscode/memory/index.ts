import type { Editor } from '../editor';

export function registerMemory(_editor: Editor): void {}
