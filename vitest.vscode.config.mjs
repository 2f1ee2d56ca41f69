import { defineConfig } from 'vitest/config';
import base from './vitest.config.mjs';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['test/vscode/*.vscode.ts'],
    globalSetup: ['test/vscode/harness/global-setup.mjs'],
    fileParallelism: false,
    reporters: ['verbose'],
    testTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
