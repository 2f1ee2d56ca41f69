import * as vscode from 'vscode';
import type { Editor } from '../editor';

export interface TeamUrls {
  pushUrl?: string;
  readUrl?: string;
}

const SECRET = 'sessiondb.team';
const CONNECTED = 'sessiondb.team.connected';

/** The URLs in SecretStorage, and a copy in memory, since a viewpoint is made without waiting. */
export class Credentials {
  urls: TeamUrls = {};

  constructor(
    private readonly editor: Editor,
    private readonly onChange: () => void,
  ) {
    const { secrets, subscriptions, globalState } = editor.context;
    subscriptions.push(secrets.onDidChange(({ key }) => key === SECRET && this.load()));
    // Reading a secret can raise the keychain's prompt, which someone with no team should never see.
    if (globalState.get(CONNECTED)) this.load().catch(() => {});
  }

  async save(urls: TeamUrls | undefined): Promise<void> {
    const { secrets, globalState } = this.editor.context;
    await (urls ? secrets.store(SECRET, JSON.stringify(urls)) : secrets.delete(SECRET));
    await globalState.update(CONNECTED, urls && true);
    await this.load();
  }

  private async load(): Promise<void> {
    this.urls = JSON.parse((await this.editor.context.secrets.get(SECRET)) ?? '{}');
    await vscode.commands.executeCommand('setContext', 'sessiondb.team.canPush', Boolean(this.urls.pushUrl));
    await this.editor.refreshTools();
    this.onChange();
  }
}
