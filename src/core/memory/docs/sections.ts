// Splits Markdown at its headings, and gives each the anchor that GitHub would.
import GithubSlugger from 'github-slugger';
import MarkdownIt from 'markdown-it';

export interface DocSection {
  /** Null for the text before the first heading. */
  heading: string | null;
  anchor: string;
  /** From 1. */
  line: number;
  content: string;
}

const inlineParser = new MarkdownIt({ html: true });
// Only headings need their inline marks read.
const blockParser = new MarkdownIt({ html: true }).disable('inline');

const FRONT_MATTER =
  /^(?:---[ \t]*\n(?![ \t]*\n)(?:[^\n]*\n)*?(?:---|\.\.\.)|\+\+\+[ \t]*\n(?:[^\n]*\n)*?\+\+\+)[ \t]*(?=\n|$)/;
const HTML_HEADING = /<h([1-6])(?:\s[^<>]*)?>(.{0,1000}?)<\/h\1>/gis;

const onlyNewlines = (text: string) => text.replace(/[^\n]/g, '');

/** What a browser shows of a heading: no marks, link targets, tags or images. */
function shownText(source: string, env: Parameters<typeof inlineParser.parseInline>[1]): string {
  const tokens = inlineParser.parseInline(source, env)[0]?.children ?? [];
  return tokens
    .map(({ type, content }) => (/^(text|code_inline)$/.test(type) ? content : type.endsWith('break') ? '\n' : ''))
    .join('');
}

function headingsIn(markdown: string): { text: string; start: number }[] {
  const env = {};
  const tokens = blockParser.parse(markdown.replace(FRONT_MATTER, onlyNewlines), env);
  return tokens.flatMap(({ type, map, content }, at) => {
    const start = map?.[0] ?? 0;
    if (type === 'heading_open') return [{ text: shownText(tokens[at + 1]?.content ?? '', env), start }];
    if (type !== 'html_block' || /^\s*<(!--|script|style|textarea)/i.test(content)) return [];
    let [line, counted] = [start, 0];
    return [...content.matchAll(HTML_HEADING)].map(({ 2: inner = '', index }) => {
      line += onlyNewlines(content.slice(counted, index)).length;
      counted = index;
      return { text: shownText(inner, env), start: line };
    });
  });
}

export function sectionsOf(text: string): DocSection[] {
  const markdown = text.replace(/\r\n?/g, '\n');
  const lines = markdown.split('\n');
  const headings = headingsIn(markdown);
  const slugger = new GithubSlugger();
  const between = (start: number, end: number | undefined) => lines.slice(start, end).join('\n').trimEnd();
  const opening = between(0, headings[0]?.start);
  return [
    ...(opening ? [{ heading: null, anchor: '', line: 1, content: opening }] : []),
    ...headings.map(({ text: shown, start }, at) => ({
      heading: shown.replace(/\s+/g, ' ').trim(),
      anchor: slugger.slug(shown),
      line: start + 1,
      content: between(start, headings[at + 1]?.start),
    })),
  ];
}
