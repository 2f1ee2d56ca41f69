// npm run bench -- [TOPIC...] [--logs HOME] [--megabytes 1000] [--large] [--locomo FILE]
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { print, runCli, scratchUser } from './harness.mjs';
import { writeHistory } from './history.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    logs: { type: 'string' },
    megabytes: { type: 'string', default: '1000' },
    large: { type: 'boolean' },
    locomo: { type: 'string' },
  },
});

function once(make) {
  let made;
  return () => {
    made ??= make();
    return made;
  };
}

/** Logs that are not indexed yet. A folder given with --logs has its totals in truth.json. */
const reference = once(() => {
  const home = values.logs ? path.resolve(values.logs) : scratchUser().home;
  const truth = values.logs
    ? JSON.parse(fs.readFileSync(path.join(home, 'truth.json'), 'utf8'))
    : writeHistory(home, { megabytes: Number(values.megabytes) });
  return { home, truth, large: values.large };
});

const tenThousandSessions = once(async () => {
  const user = scratchUser();
  const { sessions } = writeHistory(user.home, { sessions: 10_000, quiet: true });
  const project = path.join(user.home, 'src', 'project-1');
  fs.mkdirSync(project, { recursive: true });
  await runCli(user, ['index']);
  return { ...user, project, sessions };
});

const TOPICS = {
  indexing: reference,
  answers: reference,
  hits: () => ({ locomo: values.locomo }),
  hooks: tenThousandSessions,
  editor: tenThousandSessions,
  explorer: tenThousandSessions,
  team: () => scratchUser(),
};

const unknown = positionals.find((topic) => !(topic in TOPICS));
if (unknown) {
  console.error(`No topic ${unknown}. The topics are ${Object.keys(TOPICS).join(', ')}.`);
  process.exit(2);
}

console.log(
  `${os.availableParallelism()} cores (${os.cpus()[0].model}), ${os.platform()} ${os.arch()}, Node ${process.version}`,
);
for (const topic of positionals.length > 0 ? positionals : Object.keys(TOPICS)) {
  console.log(`\n${topic}`);
  const { measure } = await import(`./${topic}.mjs`);
  print(await measure(await TOPICS[topic]()));
}
