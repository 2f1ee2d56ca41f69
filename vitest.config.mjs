import { defineConfig } from 'vitest/config';

const sqlAsText = {
  name: 'sql-as-text',
  transform: (text, file) => (file.endsWith('.sql') ? `export default ${JSON.stringify(text)};` : undefined),
};

export default defineConfig({
  plugins: [sqlAsText],
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/scratch-environment.ts'],
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
