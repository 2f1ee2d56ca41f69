import * as vscode from 'vscode';

/** In a browser served by this machine, as with code-server, the chats are on this machine's disk too. */
export function remoteNote({ extension }: vscode.ExtensionContext): string | undefined {
  const { remoteName, uiKind, appHost } = vscode.env;
  if (!remoteName || extension.extensionKind !== vscode.ExtensionKind.Workspace) return undefined;
  if (uiKind === vscode.UIKind.Web && /code-server/i.test(`${appHost} ${vscode.env.appName}`)) return undefined;
  return "This is a remote window: classic VS Code chats stay on the person's own computer and are not indexed.";
}
