import type { ExportRequest } from '../../operations/memory';
import type { Editor } from '../editor';

export function registerMemory(editor: Editor): void {
  editor.command('sessiondb.export', async (request?: ExportRequest) =>
    (await import('./exporting')).showExport(editor, request),
  );
  editor.command('sessiondb.backUpMemory', async () => (await import('./backups')).backUp(editor));
  editor.command('sessiondb.restoreMemory', async () => (await import('./backups')).restore(editor));
}
