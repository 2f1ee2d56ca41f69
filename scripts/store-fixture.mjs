// Keeps a store of the current format in test/fixtures/stores, with the rows that this version reads from it.
// Run it once for each new format, after a build.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { writeSample } from './sample-history.mjs';

const root = path.resolve(import.meta.dirname, '..');
// The store records this path, so it must name no person or machine.
const home = '/tmp/sessiondb-fixture';
const data = path.join(home, 'data');
fs.mkdirSync(home);
process.on('exit', () => fs.rmSync(home, { recursive: true }));

const { project } = writeSample(home, { now: Date.parse('2026-12-01T12:00:00Z') });
const env = { PATH: process.env.PATH, HOME: home, SESSIONDB_HOME: data };
const cli = (...args) =>
  execFileSync(process.execPath, [path.join(root, 'dist/cli.js'), ...args], { cwd: project, env, encoding: 'utf8' });
const call = (tool, input) => JSON.parse(cli('call', tool, JSON.stringify(input)));
const query = (sql) => JSON.parse(cli('query', sql, '--format', 'json'));

const { schemaVersion, tables } = call('describe_session_db', {});
const folder = path.join(root, 'test/fixtures/stores', `format-${schemaVersion}`);
if (fs.existsSync(folder)) throw new Error(`${folder} exists, and a released format's store is never replaced.`);

cli('delete', query('SELECT min(id) FROM sessions').rows[0][0], '--yes');
cli('learn', 'gotcha', 'Cart tests need TZ=UTC', 'test/cart.test.js');
cli('learn', 'preference', 'Größen stehen in Bytes, 単位はバイト');
cli('contract', '{"goal": "Round totals once"}');
cli('write-end', '{"did": "Found the rounding bug", "next": "Load the rates"}');
cli('todo', 'add', 'rates', 'Load tax rates');
cli('todo', 'add', 'totals', 'Use them in totals', '--depends-on', 'rates');

const rowsOf = ({ name }) => {
  const { columns, rows } = query(`SELECT * FROM ${name}`);
  return [name, { columns, rows }];
};
const rows = Object.fromEntries(tables.map(rowsOf));
fs.mkdirSync(folder, { recursive: true });
fs.writeFileSync(path.join(folder, 'rows.json.gz'), gzipSync(JSON.stringify(rows)));
fs.writeFileSync(path.join(folder, 'sessions.db.gz'), gzipSync(fs.readFileSync(path.join(data, 'sessions.db'))));
fs.copyFileSync(path.join(data, 'deleted.jsonl'), path.join(folder, 'deleted.jsonl'));
console.log(`Wrote ${path.relative(root, folder)}.`);
