// Short forms of a reader's records, for comparing in tests.

/** `[input, cacheRead, cacheWrite, output]` summed over turns; undefined where no entry gives a figure. */
export const tokenTotals = (...turns) =>
  ['input', 'cacheRead', 'cacheWrite', 'output'].map((field) => {
    const figures = turns.flatMap((turn) => turn.usage.flatMap((usage) => usage[field] ?? []));
    return figures.length > 0 ? figures.reduce((sum, figure) => sum + figure) : undefined;
  });

export const isPartial = (turn) => turn.usage.some((usage) => usage.partial);

export const exchanges = (session) => session.turns.map(({ prompt, reply, status }) => [prompt, reply, status]);

export const outcomes = (turn) => turn.calls.map(({ name, status }) => `${name} ${status}`);

export const sharesOrigin = (one, other) => one.origins.some((origin) => other.origins.includes(origin));

export const reasons = (report) => report.skipped.map(({ reason }) => reason);
