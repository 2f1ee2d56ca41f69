import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sectionsOf } from '../../../../src/core/memory/docs/sections';

test.each([
  ['repeated headings', '# Setup\n## Setup\n## Setup 1\n## Setup', ['setup', 'setup-1', 'setup-1-1', 'setup-2']],
  ['YAML front matter', '---\ntitle: Shop\n# comment\n---\n# Title', ['', 'title']],
  ['TOML front matter', '+++\n# comment\n+++\n# Title', ['', 'title']],
  ['rules that are not front matter', '---\n\n# One\n\n---\n# Two', ['', 'one', 'two']],
  ['# in code', '# A\n```sh\n# no\n```\n~~~\n# no\n~~~\n\n    # no\n\n<!--\n# no\n-->\n#no\n## B', ['a', 'b']],
  ['an unclosed fence', '# A\n````\n```\n# no', ['a']],
  ['underlined headings', 'One\r\n===\r\nTwo\r\n---\r\n', ['one', 'two']],
  ['marks', '## `run()` **now** &amp; [then](x.md) ##\n## [Ref][r] <b>x</b>\n\n[r]: y', ['run-now--then', 'ref-x']],
  ['other scripts', '# Größe, 税率!\n# 🚀 Go\n# snake_case v1.2', ['größe-税率', '-go', 'snake_case-v12']],
  ['HTML and quoted headings', '<h1 align="center">Shop</h1>\n\n> # Shop\n\n# Shop', ['shop', 'shop-1', 'shop-2']],
])("gives GitHub's anchors for %s", (_what, markdown, anchors) => {
  expect(sectionsOf(markdown).map(({ anchor }) => anchor)).toEqual(anchors);
});

test('each line lands in one section, at its own number', () => {
  const lines = fc.array(
    fc.constantFrom('# A', '## A', 'text', '', '---', '===', '```', '> # B', '- # C', '<h2>D</h2>'),
  );
  const property = fc.property(lines, (given) => {
    const sections = sectionsOf(given.join('\n'));
    expect(sections.flatMap(({ content }) => content.split('\n')).filter(Boolean)).toEqual(given.filter(Boolean));
    for (const { line, content } of sections) expect(content.split('\n')[0]).toBe(given[line - 1]);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});
