import { once } from 'node:events';
import pg from 'pg';
import { expect, it } from 'vitest';
import { newHome } from '../../support/home';
import { sql } from '../../support/postgres.mjs';
import { newTeam, pushFrom, SHOP } from '../../support/team';

const SESSIONS = 300;
const COUNTS = 'SELECT (SELECT count(*) FROM sessions)::int, count(*)::int, count(DISTINCT session_id)::int FROM turns';

/** Holds a push still in its second batch, with that batch's sessions written and its turns not. */
async function holdSecondBatch({ superUrl }) {
  const holder = new pg.Client(superUrl).on('error', () => {});
  await holder.connect();
  await holder.query(`
    CREATE OR REPLACE FUNCTION public.hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF EXISTS (SELECT FROM sessiondb_store.holdings) THEN PERFORM pg_advisory_xact_lock(1); END IF; RETURN NULL;
    END $$;
    CREATE OR REPLACE TRIGGER hold BEFORE INSERT ON sessiondb_store.turns EXECUTE FUNCTION public.hold();
    SELECT pg_advisory_lock(1)`);
  const waiting = () => sql(superUrl, "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted");
  return {
    reached: () => expect.poll(waiting, { timeout: 40_000, interval: 200 }).toHaveLength(1),
    release: () => holder.end(),
  };
}

export function faultClaims(server) {
  it('loses and doubles nothing when the client, then the server, dies in mid-push', async () => {
    const team = await newTeam(server());
    const ann = await team.invite('ann');
    const home = newHome();
    for (let n = 0; n < SESSIONS; n += 1) home.chat(`s${n}`, [[`Question ${n}`, 'Yes.']], { repository: SHOP });
    const env = { SESSIONDB_TEAM_URL: ann.pushUrl };

    let hold = await holdSecondBatch(team);
    const client = home.start(['team', 'push', '--repository', SHOP], { env });
    await hold.reached();
    client.kill('SIGKILL');
    await once(client, 'exit');
    await hold.release();
    expect(await team.rows(COUNTS)).toEqual([[250, 250, 250]]);

    hold = await holdSecondBatch(team);
    const cutShort = home.cli(['team', 'push'], { env });
    await hold.reached();
    await server().crash();
    try {
      expect(await cutShort).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('Cannot reach the team store'),
      });
      const view = { teamReadUrl: ann.readUrl };
      const down = await home.tool('query_team_db', { sql: 'SELECT 1' }, view);
      expect(down).toMatchObject({ code: 'unavailable', error: expect.stringContaining('ECONNREFUSED') });
      const said = JSON.stringify([down, await cutShort]);
      for (const url of [ann.pushUrl, ann.readUrl]) expect(said).not.toContain(new URL(url).password);
      const local = await home.tool('query_session_db', { sql: 'SELECT count(*) FROM sessions' }, view);
      expect(local.rows).toEqual([[SESSIONS]]);
    } finally {
      await server().start();
    }
    expect((await pushFrom(home, ann)).sent).toBe(SESSIONS - 250);
    expect(await team.rows(COUNTS)).toEqual([[SESSIONS, SESSIONS, SESSIONS]]);
  });

  it('prints no part of a password that is wrong or badly written', async () => {
    const home = newHome();
    const address = `127.0.0.1:${server().port}/postgres`;
    for (const password of ['marmot', '1/marmot', '1?marmot', '1#marmot', 'marmot%', 'a@marmot']) {
      const result = await home.tool(
        'query_team_db',
        {},
        { teamReadUrl: `postgresql://keeper:${password}@${address}` },
      );
      expect(result.error).toMatch(/refused the login|URL is not valid/);
      expect(JSON.stringify(result)).not.toContain('marmot');
    }
  });
}
