import * as vscode from 'vscode';
import { Failure } from '../../core/failure';
import { count } from '../../core/wording';
import type { Editor } from './editor';
import { signalOf, withoutLinks } from './messages';

async function askForFile(): Promise<vscode.Uri | undefined> {
  const picked = await vscode.window.showOpenDialog({
    title: 'Import a log or an export into SessionDB',
    openLabel: 'Import',
  });
  return picked?.[0];
}

export async function importFile(editor: Editor, given: unknown): Promise<void> {
  const uri = given instanceof vscode.Uri ? given : await askForFile();
  if (!uri) return;
  if (uri.scheme !== 'file')
    throw new Failure('not_found', `${uri.path} is not on the machine where SessionDB runs.`, 'Copy it there first.');
  const { format, sessions, notes, skipped } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: 'SessionDB is importing', cancellable: true },
    (_bar, token) => editor.run('sessions.import', { file: uri.fsPath }, { signal: signalOf(token) }),
  );
  editor.notifyDataChanged();
  const [first] = skipped;
  const message = [
    sessions.length > 0 ? `Imported ${count(sessions.length, 'session')} (${format}).` : `Read the file as ${format}.`,
    ...notes,
    ...(first ? [`Part of it was skipped${first.line ? `, first at line ${first.line}` : ''}: ${first.reason}.`] : []),
  ];
  const show = first ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  void show(withoutLinks(message.join(' ')));
}
