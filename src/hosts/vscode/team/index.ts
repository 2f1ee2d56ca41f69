import type { Editor } from '../editor';
import { registerWorkspaceDb } from '../workspace-db';

export function registerTeam(editor: Editor): void {
  registerWorkspaceDb(editor);
}
