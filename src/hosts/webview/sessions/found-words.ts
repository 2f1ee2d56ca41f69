const MOST_RANGES = 500;

/** Highlights words without changing the DOM that Lit owns. Gives the first of them. */
export function highlightWords(root: HTMLElement | null, words: string[]): Range | undefined {
  const ranges: Range[] = [];
  if (root && words.length > 0) {
    const pattern = new RegExp(
      [...new Set(words)].map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'),
      'gi',
    );
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node && ranges.length < MOST_RANGES; node = walker.nextNode()) {
      if (!node.parentElement?.closest('.markdown, pre, .mono')) continue;
      for (const { 0: word, index } of node.textContent?.matchAll(pattern) ?? []) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        ranges.push(range);
      }
    }
  }
  CSS.highlights.set('found', new Highlight(...ranges.slice(0, MOST_RANGES)));
  return ranges[0];
}
