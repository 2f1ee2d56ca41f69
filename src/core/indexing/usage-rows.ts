import type { Masker } from '../privacy/masker';
import type { Usage } from '../sources/records';
import type { Pricing } from './prices';
import type { Row } from './row-shapes';

/** Null when no figure is known. */
function sumOf(figures: (number | null | undefined)[]): number | null {
  let sum: number | null = null;
  for (const figure of figures) if (typeof figure === 'number') sum = (sum ?? 0) + figure;
  return sum;
}

/** One row for each model of a turn. */
export function usageRows(
  usage: Usage[],
  turn: { model: string | undefined; at: number; timestamp: string },
  tools: { masker: Masker; pricing: Pricing },
): Row[] {
  const byModel = new Map<string | undefined, Usage[]>();
  for (const entry of usage) {
    const model = entry.model ?? turn.model;
    if (!byModel.has(model)) byModel.set(model, []);
    byModel.get(model)?.push(entry.model ? entry : { ...entry, model });
  }
  return [...byModel].map(([model, entries]) => {
    const cost = sumOf(entries.map((entry) => tools.pricing(entry, turn.at)));
    const complete = entries.every(
      (entry) => !entry.partial && entry.input !== undefined && entry.output !== undefined,
    );
    return [
      tools.masker.optional(model),
      sumOf(entries.map((entry) => entry.input)),
      sumOf(entries.map((entry) => entry.cacheRead)),
      sumOf(entries.map((entry) => entry.cacheWrite)),
      sumOf(entries.map((entry) => entry.output)),
      cost === null ? null : Math.round(cost * 1e8) / 1e8,
      Number(complete),
      turn.timestamp,
    ];
  });
}
