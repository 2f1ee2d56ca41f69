import { html, nothing, type PropertyValues } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Cell } from '../../../core/query/row-collector';
import { act, page } from '../host';
import { Part } from '../part';
import { evidenceLink, icon, iconButton } from '../widgets';
import { type Order, sorted, type Table, targetOf } from './table';

/** As in the style sheet. */
const ROW_PX = 24;
const SPARE_ROWS = 12;
const HEADER = -1;
const SHOWN_CHARS = 200;
const SAMPLED_ROWS = 200;

let grids = 0;

const cellText = (cell: Cell | undefined) => (cell === null || cell === undefined ? 'NULL' : String(cell));

/** Only the rows in view are in the DOM. Focus stays on the grid, which names its active cell. */
@customElement('result-grid')
export class ResultGrid extends Part {
  @property({ attribute: false }) table!: Table;
  @state() private order: Order | undefined;
  @state() private top = 0;
  @state() private active = { row: HEADER, column: 0 };
  /** In the order shown. */
  rows: Cell[][] = [];
  private widths: number[] = [];
  private numeric: boolean[] = [];
  private readonly activeId = `active-cell-${++grids}`;

  protected override willUpdate(changed: PropertyValues): void {
    const { columns, rows } = this.table;
    if (changed.has('table')) {
      const sample = rows.slice(0, SAMPLED_ROWS);
      this.widths = columns.map(
        (name, at) => Math.min(60, Math.max(name.length + 3, ...sample.map((row) => cellText(row[at]).length))) + 3,
      );
      this.numeric = columns.map((_, at) => sample.some((row) => typeof row[at] === 'number'));
    }
    if (changed.has('table') || changed.has('order')) this.rows = sorted(rows, this.order);
  }

  private sort(column: number): void {
    const again = this.order?.column === column;
    this.order = again && this.order?.descending ? undefined : { column, descending: again };
  }

  private activate(row: number, column: number): void {
    this.active = { row, column };
    if (row === HEADER) this.sort(column);
    const target = targetOf(this.table, this.rows[row] ?? [], column);
    if (target) page.show({ view: 'sessions', target });
  }

  async moveTo(wantedRow: number, wantedColumn: number): Promise<void> {
    const row = Math.max(HEADER, Math.min(this.rows.length - 1, wantedRow));
    this.active = { row, column: Math.max(0, Math.min(this.table.columns.length - 1, wantedColumn)) };
    await this.updateComplete;
    this.querySelector(`#${this.activeId}`)?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  private press(event: KeyboardEvent): void {
    const { row, column } = this.active;
    const far = event.ctrlKey || event.metaKey;
    const pageRows = Math.max(1, Math.floor((event.currentTarget as HTMLElement).clientHeight / ROW_PX) - 2);
    const moves: Record<string, [number, number]> = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [row - pageRows, column],
      PageDown: [row + pageRows, column],
      Home: far ? [0, column] : [row, 0],
      End: far ? [Infinity, column] : [row, Infinity],
    };
    const move = moves[event.key];
    if (move) void this.moveTo(...move);
    else if (event.key === 'Enter' || event.key === ' ') this.activate(row, column);
    else if (far && event.key === 'c' && row !== HEADER && getSelection()?.isCollapsed !== false) this.copy();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  private copy(): void {
    void act('copy', { text: String(this.rows[this.active.row]?.[this.active.column] ?? '') });
  }

  private idAt(row: number, column: number) {
    return this.active.row === row && this.active.column === column ? this.activeId : undefined;
  }

  private header(name: string, column: number) {
    const order = this.order?.column === column ? this.order : undefined;
    const id = this.idAt(HEADER, column);
    return html`<div role="columnheader" id=${id ?? nothing} class="${id ? 'active' : ''} ${this.numeric[column] ? 'number' : ''}"
      aria-sort=${order ? (order.descending ? 'descending' : 'ascending') : 'none'} title="Sort by ${name}"
      @click=${() => this.activate(HEADER, column)}
    >${name}${order ? icon(order.descending ? 'arrow-down' : 'arrow-up') : nothing}</div>`;
  }

  private row(at: number) {
    const cells = this.rows[at] ?? [];
    return html`<div role="row" aria-rowindex=${at + 2} class=${at % 2 ? 'odd' : ''} .style=${`top: ${(at + 1) * ROW_PX}px`}>
      ${cells.map((cell, column) => {
        const id = this.idAt(at, column);
        const kind = cell === null ? 'null' : targetOf(this.table, cells, column) ? 'target' : '';
        return html`<div role="gridcell" id=${id ?? nothing} class="${kind} ${this.numeric[column] ? 'number' : ''} ${id ? 'active' : ''}"
          @click=${() => this.activate(at, column)}>${cellText(cell).slice(0, SHOWN_CHARS)}</div>`;
      })}
    </div>`;
  }

  private cellInFull() {
    const { row, column } = this.active;
    const cells = this.rows[row];
    if (!cells) return nothing;
    const target = targetOf(this.table, cells, column);
    return html`<div class="cell-value">
      <span class="muted">${this.table.columns[column]}, row ${row + 1}</span>
      <div class="mono" tabindex="0" role="region" aria-label="The cell in full">${target ? evidenceLink(target) : cellText(cells[column])}</div>
      ${iconButton('copy', 'Copy the cell', () => this.copy())}
    </div>`;
  }

  protected override render() {
    const { columns } = this.table;
    const first = Math.max(0, this.top - SPARE_ROWS);
    const last = Math.min(this.rows.length, this.top + Math.ceil(screen.height / ROW_PX) + SPARE_ROWS);
    const shown = Array.from({ length: Math.max(0, last - first) }, (_, at) => first + at);
    // The active cell must exist even when it has been scrolled away.
    const { row } = this.active;
    if (row !== HEADER && row < this.rows.length && (row < first || row >= last))
      shown[row < first ? 'unshift' : 'push'](row);
    const layout = `--columns: ${this.widths.map((width) => `${width}ch`).join(' ')}; width: ${this.widths.reduce((sum, width) => sum + width, 0)}ch; height: ${(this.rows.length + 1) * ROW_PX}px`;
    return html`<div class="grid" role="grid" tabindex="0" aria-label="Result" aria-readonly="true"
        aria-rowcount=${this.rows.length + 1} aria-activedescendant=${this.activeId} @keydown=${this.press}
        @scroll=${({ target }: Event) => Object.assign(this, { top: Math.floor((target as HTMLElement).scrollTop / ROW_PX) })}>
        <div role="rowgroup" .style=${layout}>
          <div role="row" aria-rowindex="1" class="header">${columns.map((name, at) => this.header(name, at))}</div>
          ${shown.map((at) => this.row(at))}
        </div>
      </div>
      ${this.cellInFull()}`;
  }
}
