import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markdownHtml } from '../../../src/hosts/webview/markdown';

const HARMLESS =
  /^<\/?(p|br|hr|h4|em|strong|s|ul|ol|li|pre|code|span|blockquote|table|thead|tbody|tr|th|td|a|button)( (class|title|start|data-\w+)="[^"<>]*"| href="https?:[^"<>]*")*>$/i;

test('any text gives only tags and attributes that run nothing and load nothing', () => {
  const piece = fc.constantFrom(
    ...['<script>', '<img src=x onerror=a>', '[a](', '![a](', ')', '<', '>', '"', ' onclick="a', '&quot;', '%22', ' '],
    ...['command:a', 'javascript:a', 'data:text/html,a', 'https://a.invalid/', 'file:///a', 'a.js#L1', '&#99;ommand:a'],
    ...[
      '\n',
      '\n```html\n',
      '\n```',
      '`',
      '\n|a|\n|-:|\n',
      '# ',
      '[a]: ',
      '[a]',
      'vscode://sessiondb.sessiondb/evidence/',
    ],
  );
  const tagsAreHarmless = (pieces) => {
    for (const tag of markdownHtml(pieces.join('')).match(/<[^>]*>?/g) ?? []) expect(tag).toMatch(HARMLESS);
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 14, size: 'max' }), tagsAreHarmless), { seed: 5, numRuns: 3000 });
});

test.each([
  ['[a](https://a.invalid/b)', '<a href="https://a.invalid/b"'],
  ['[a](src/a%20b.ts#L12-L14)', 'data-file="src/a b.ts" data-line="12"'],
  ['[a](/work/a.ts:7)', 'data-file="/work/a.ts" data-line="7"'],
  ['[a](file:///c%3A/a.ts)', 'data-file="c:/a.ts"'],
  ['[a](vscode://sessiondb.sessiondb/evidence/x%2Fy/3)', 'data-evidence="x/y#3"'],
  ['[a](command:a.b)', '<p>[a](command:a.b)</p>'],
  ['[a](vscode://other.extension/run)', '<p>[a](vscode:'],
  ['[a](file://host/share)', '<p>[a](file:'],
  ['![a](https://a.invalid/b.png)', '[image: a https://a.invalid/b.png]'],
])('%s gives %s', (text, html) => {
  expect(markdownHtml(text)).toContain(html);
});
