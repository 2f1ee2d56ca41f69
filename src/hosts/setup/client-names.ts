export const HOOK_CLIENTS = ['copilot', 'claude', 'codex', 'gemini', 'vscode'] as const;
export type HookClient = (typeof HOOK_CLIENTS)[number];

export const HOOK_EVENTS = ['session-start', 'tool-result', 'pre-compact', 'session-end'] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

export const CLIENT_LABELS = {
  vscode: 'Copilot in VS Code',
  copilot: 'Copilot CLI',
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  cursor: 'Cursor',
} as const;
export type ClientName = keyof typeof CLIENT_LABELS;

export const hasHooks = (client: string): client is HookClient => HOOK_CLIENTS.includes(client as HookClient);
