import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../../support/files';
import { newHome } from '../../support/home';

test.each(['skills/project-memory/SKILL.md', 'docs/memory.md'])('every example in %s runs', async (file) => {
  const home = newHome();
  const examples = [
    ...fs.readFileSync(path.join(projectRoot, file), 'utf8').matchAll(/^```(?:sql|json (\w+))\n([^`]+)```/gm),
  ];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, tool, text] of examples) {
    expect(await home.tool(tool ?? 'query_session_db', tool ? JSON.parse(text) : { sql: text })).toMatchObject({
      ok: true,
    });
  }
});
