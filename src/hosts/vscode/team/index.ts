import type { Editor } from '../editor';

export function registerTeam(_editor: Editor): void {}
