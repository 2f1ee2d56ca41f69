import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { fenced } from '../../../src/hosts/vscode/fence';

test('any text is one code block that holds exactly that text', () => {
  const piece = fc.constantFrom('`', '```', '~~~', '\n', '   ', '[a](command:b)', '<img src=x>', '# ', '\\', 'é');
  const texts = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(''));
  const markdown = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(texts, (text) => {
      expect(markdown.parse(fenced(text), {})).toMatchObject([{ type: 'fence', content: `${text}\n` }]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
