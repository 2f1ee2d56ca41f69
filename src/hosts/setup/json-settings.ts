// Splices JSON text. jsonc-parser's own `modify` reformats the neighbours of an edit, and drops comments beside it.
import { isDeepStrictEqual } from 'node:util';
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';

const endOf = (node: Node) => node.offset + node.length;

/** A settings file in JSON with comments. An edit changes no byte outside the value that it names. */
export class JsonSettings {
  text: string;
  private readonly newline: string;
  private readonly indent: string;

  /** Throws if the text is malformed, as do edits that meet something unexpected on their path. */
  constructor(text: string) {
    this.text = text.trim() ? text : '{}\n';
    this.newline = this.text.includes('\r\n') ? '\r\n' : '\n';
    this.indent = /^([ \t]+)"/m.exec(this.text)?.[1] ?? '  ';
    if (this.root().type !== 'object') throw new Error('it does not hold a JSON object');
  }

  get isEmpty(): boolean {
    return /^\s*\{\s*\}\s*$/.test(this.text);
  }

  get(path: JSONPath): unknown {
    const node = this.find(path);
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** An index one past a list's end appends to it. */
  set(path: JSONPath, value: unknown): void {
    const node = this.find(path);
    const key = path.at(-1) as string | number;
    if (node) {
      if (!isDeepStrictEqual(this.get(path), value))
        this.splice(node.offset, endOf(node), this.format(value, this.marginAt(node.offset)));
      return;
    }
    const parent = this.find(path.slice(0, -1));
    if (parent) this.append(parent, typeof key === 'string' ? `${JSON.stringify(key)}: ` : '', value);
    else this.set(path.slice(0, -1), typeof key === 'string' ? { [key]: value } : [value]);
  }

  /** Also removes the containers that this leaves with nothing in them, not even a comment. */
  remove(path: JSONPath): void {
    const node = this.find(path);
    if (!node) return;
    const member = node.parent?.type === 'property' ? node.parent : node;
    const previous = member.parent?.children?.findLast(({ offset }) => offset < member.offset);
    const after = this.commaAfter(member);
    const before = after === undefined && previous ? this.commaAfter(previous) : undefined;
    if (after !== undefined) this.splice(after, after + 1, '');
    const start = this.text.slice(0, member.offset).trimEnd().length;
    // The line break before a member may be what ends a `//` comment.
    const endsLine = /^[ \t]*\r?\n/.test(this.text.slice(endOf(member)));
    this.splice(
      endsLine || !this.text.slice(start, member.offset).includes('\n') ? start : member.offset,
      endOf(member),
      '',
    );
    if (before !== undefined) this.splice(before, before + 1, '');
    const left = this.find(path.slice(0, -1)) as Node;
    if (this.text.slice(left.offset + 1, endOf(left) - 1).trim()) return;
    if (path.length > 1) this.remove(path.slice(0, -1));
    else this.splice(left.offset, endOf(left), '{}');
  }

  private root(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.text.replace(/^\ufeff/, ' '), errors);
    const [first] = errors;
    if (root && !first) return root;
    const cause = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&') : 'no value';
    throw new Error(
      `line ${this.text.slice(0, first?.offset).split('\n').length} is not valid JSON (${cause.toLowerCase()})`,
    );
  }

  private find(path: JSONPath): Node | undefined {
    let node: Node | undefined = this.root();
    for (const [depth, key] of path.entries()) {
      if (!node) return undefined;
      const isList = typeof key === 'number';
      if (node.type !== (isList ? 'array' : 'object'))
        throw new Error(`\`${path.slice(0, depth).join('.')}\` is not ${isList ? 'a list' : 'an object'}`);
      if (!isList && (node.children?.filter(({ children }) => children?.[0]?.value === key).length ?? 0) > 1)
        throw new Error(`\`${path.slice(0, depth + 1).join('.')}\` is given twice`);
      node = findNodeAtLocation(node, [key]);
    }
    return node;
  }

  private append(parent: Node, label: string, value: unknown): void {
    const last = parent.children?.at(-1);
    const closing = endOf(parent) - 1;
    const at = this.text.slice(0, closing).trimEnd().length;
    const inside = this.text.slice(parent.offset, closing);
    const outer = this.marginAt(parent.offset);
    const margin = last && inside.includes('\n') ? this.marginAt(last.offset) : outer + this.indent;
    const member =
      last && !inside.includes('\n')
        ? ` ${label}${JSON.stringify(value)}`
        : `${this.newline}${margin}${label}${this.format(value, margin)}`;
    const tail = !last && !this.text.slice(at, closing).includes('\n') ? this.newline + outer : '';
    this.splice(at, at, member + tail);
    if (last) this.splice(endOf(last), endOf(last), ',');
  }

  private commaAfter(member: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(member));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  private marginAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  }

  private format(value: unknown, margin: string): string {
    return JSON.stringify(value, null, this.indent).replaceAll('\n', this.newline + margin);
  }

  private splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
  }
}
