import type { Editor } from '../editor';

export function registerExplorer(_editor: Editor): void {}
