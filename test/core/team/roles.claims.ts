import { beforeAll, expect, it } from 'vitest';
import { removeMember } from '../../../src/core/team/members';
import { initStore, MEMBER_TABLES } from '../../../src/core/team/schema';
import { newHome } from '../../support/home';
import { sql } from '../../support/postgres.mjs';
import { fullChat, newTeam, pushFrom, SHOP } from '../../support/team';

const DENIED = { code: '42501' };
const NO_LOGIN = { code: '28P01' };

export function roleClaims(server) {
  const given = {};
  beforeAll(async () => {
    given.team = await newTeam(server());
    for (const name of ['ann', 'bob']) given[name] = await given.team.invite(name);
  });

  async function pushOne(member) {
    const home = newHome();
    await fullChat(home, 'one');
    await pushFrom(home, member, { [SHOP]: 'text' });
    return home;
  }

  it("lets no member see or change another's rows with the push URL", async () => {
    const { team, ann, bob } = given;
    await pushOne(ann);
    await pushOne(bob);
    const selects = MEMBER_TABLES.map((table) => `SELECT t::text FROM sessiondb_store.${table} t WHERE member = 'ann'`);
    const annsRows = () => team.rows(selects.join(' UNION ALL '));
    const before = await annsRows();
    expect(before.length).toBeGreaterThan(15);
    const asBob = (text) => sql(bob.pushUrl, `SET search_path = sessiondb_store; ${text}`);
    expect(await asBob('SELECT member FROM sessions')).toEqual([['bob']]);
    for (const statement of [
      "UPDATE sessions SET member = 'ann', id = 'two'",
      "INSERT INTO deletions VALUES ('ann', 'x')",
      "UPDATE members SET member = 'ann'",
      'TRUNCATE turns',
      'DELETE FROM sessiondb.turns',
      'ALTER TABLE turns DISABLE ROW LEVEL SECURITY',
      `SET ROLE ${new URL(ann.pushUrl).username}`,
    ])
      await expect(asBob(statement), statement).rejects.toMatchObject(DENIED);
    await asBob(MEMBER_TABLES.map((table) => `UPDATE ${table} SET member = member; DELETE FROM ${table}`).join(';'));
    expect(await annsRows()).toEqual(before);
  });

  it('lets the read URL only select, even outside the tool', async () => {
    const { readUrl } = given.ann;
    expect(await sql(readUrl, 'SELECT member FROM members ORDER BY 1')).toEqual([['ann'], ['bob']]);
    for (const statement of [
      'DELETE FROM sessions',
      'UPDATE members SET removed_at = now()',
      'SELECT * FROM sessiondb_store.holdings',
      'CREATE TEMP TABLE t (a int)',
      'CREATE TABLE t (a int)',
      "SELECT pg_read_file('PG_VERSION')",
    ])
      await expect(sql(readUrl, `BEGIN READ WRITE; ${statement}`), statement).rejects.toMatchObject(DENIED);
  });

  it('refuses a URL that is meant for something else', async () => {
    const { team, ann } = given;
    const home = newHome();
    const strong = await team.invite('strong');
    await sql(team.superUrl, `GRANT pg_read_server_files TO ${new URL(strong.readUrl).username}`);
    for (const teamReadUrl of [ann.pushUrl, team.adminUrl, team.superUrl, strong.readUrl])
      expect((await home.tool('query_team_db', { sql: 'SELECT 1' }, { teamReadUrl })).error).toContain('more rights');
    const push = (pushUrl) => pushFrom(home, { pushUrl }, { [SHOP]: 'metadata' });
    for (const url of [ann.readUrl, team.adminUrl]) await expect(push(url)).rejects.toThrow("not a member's push URL");
    await expect(push(server().url('keeper'))).rejects.toThrow('holds no team store');
  });

  it('renews and removes a member, with or without their rows', async () => {
    const { team } = given;
    const name = "Cy O'Neil";
    const first = await team.invite(name);
    await pushOne(first);
    await expect(team.invite(name)).rejects.toMatchObject({ code: 'conflict' });
    const renewed = await team.invite(name, true);
    await expect(sql(first.readUrl, 'SELECT 1')).rejects.toMatchObject(NO_LOGIN);
    const theirs = async () => (await team.rows("SELECT 1 FROM turns WHERE member LIKE 'Cy%'")).length;
    await team.administer((connection) => removeMember(connection, name, false));
    for (const url of [renewed.pushUrl, renewed.readUrl])
      await expect(sql(url, 'SELECT 1')).rejects.toMatchObject(NO_LOGIN);
    expect(await theirs()).toBe(1);
    await team.administer((connection) => removeMember(connection, name, true));
    expect(await theirs()).toBe(0);
  });

  it('migrates an older store with its rows, and leaves a newer one alone', async () => {
    const team = await newTeam(server());
    const ann = await team.invite('ann');
    const home = await pushOne(ann);
    await team.rows('UPDATE format SET version = 0; ALTER TABLE sessiondb_store.turns DROP model CASCADE');
    await expect(pushFrom(home, ann)).rejects.toThrow('older than this SessionDB');
    expect(await team.administer(initStore)).toMatchObject({ created: false });
    expect(await sql(ann.readUrl, 'SELECT session_id, model FROM turns')).toEqual([['one', null]]);
    await team.rows('UPDATE format SET version = 99, oldest_usable = 99');
    await expect(team.administer(initStore)).rejects.toThrow('needs a newer SessionDB');
    await expect(pushFrom(home, ann)).rejects.toThrow('needs a newer SessionDB');
  });
}
