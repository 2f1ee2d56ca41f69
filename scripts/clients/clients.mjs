// How to run each real client against a scripted model. `settings` are what its user has before SessionDB is set up.
import { withCodexServer } from './codex-server.mjs';

const KEY = 'not-a-key';
const CODEX_MODEL = 'gpt-5.5';

const copilot = {
  name: 'copilot',
  package: '@github/copilot',
  version: '1.0.102',
  env: (url) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_PROVIDER_TYPE: 'openai',
    COPILOT_MODEL: 'gpt-4.1',
  }),
  prompt: (text, id) => ['-p', text, '--allow-all-tools', '--no-auto-update', ...(id ? [`--resume=${id}`] : [])],
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
  create: (path) => ({ tool: 'create', input: { path, file_text: 'done\n' } }),
  compact: ({ run }, id) => run(copilot.prompt('/compact', id)),
};

const claude = {
  name: 'claude',
  package: '@anthropic-ai/claude-code',
  version: '2.1.358',
  env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
  prompt: (text, id) => [
    ...['-p', text, '--model', 'claude-sonnet-4-5', '--permission-mode', 'acceptEdits'],
    ...['--allowedTools', 'Bash,mcp__sessiondb', ...(id ? ['--resume', id] : [])],
  ],
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  create: (file_path) => ({ tool: 'Write', input: { file_path, content: 'done\n' } }),
  compact: ({ run }, id) => run(claude.prompt('/compact', id)),
};

const codex = {
  name: 'codex',
  package: '@openai/codex',
  version: '0.177.3',
  env: () => ({ SCRIPTED_KEY: KEY }),
  settings: (url) => ({
    '.codex/config.toml': `model = "${CODEX_MODEL}"
model_provider = "scripted"
sandbox_mode = "workspace-write"

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`,
  }),
  trust: ({ start, project }) =>
    withCodexServer(start(['app-server']), async ({ ask }) => {
      const { data } = await ask('hooks/list', { cwds: [project] });
      const hooks = data.flatMap((entry) => entry.hooks);
      const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
      await ask('config/batchWrite', { edits: [{ keyPath: 'hooks.state', value, mergeStrategy: 'upsert' }] });
    }),
  prompt: (text, id) => ['exec', ...(id ? ['resume', id] : []), text],
  shell: (cmd) => ({ tool: 'exec_command', input: { cmd, login: false } }),
  create: (file) => ({ tool: 'apply_patch', input: `*** Begin Patch\n*** Add File: ${file}\n+done\n*** End Patch\n` }),
  compact: ({ start }, threadId) =>
    withCodexServer(start(['app-server']), async ({ ask, until }) => {
      await ask('thread/resume', { threadId });
      await ask('thread/compact/start', { threadId });
      await until(({ method }) => method === 'turn/completed');
    }),
};

const gemini = {
  name: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',
  env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY }),
  settings: () => ({
    '.gemini/settings.json': JSON.stringify(
      { security: { auth: { selectedType: 'gemini-api-key' } }, privacy: { usageStatisticsEnabled: false } },
      null,
      2,
    ),
  }),
  trust: ({ write, project }) => write('.gemini/trustedFolders.json', JSON.stringify({ [project]: 'TRUST_FOLDER' })),
  prompt: (text, id) => ['-p', text, '--model', 'gemini-2.5-pro', '--yolo', ...(id ? ['--resume', id] : [])],
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  create: (file_path) => ({ tool: 'write_file', input: { file_path, content: 'done\n' } }),
  // With -p, /compress goes to the model as a prompt. A reply that fills the context window compacts instead.
  fullWindow: 900_000,
};

export const CLIENTS = [copilot, claude, codex, gemini];
