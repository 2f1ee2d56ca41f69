import type { WindowEditor } from './window-editor';

export function registerHistory(_editor: WindowEditor): void {}
