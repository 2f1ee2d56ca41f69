-- The team store's own tables. `schema.ts` adds the shared ones. All of it can be run again.
-- sessiondb_store holds the rows, and only pushers reach it. Readers see views: everything in sessiondb,
-- and in sessiondb_workspace the repositories that the setting sessiondb.projects names.

CREATE SCHEMA IF NOT EXISTS sessiondb_store;
CREATE SCHEMA IF NOT EXISTS sessiondb;
CREATE SCHEMA IF NOT EXISTS sessiondb_workspace;

CREATE TABLE IF NOT EXISTS sessiondb.format (
  version integer NOT NULL,
  oldest_usable integer NOT NULL,
  role_prefix text NOT NULL -- roles belong to the whole server, which may hold several stores
);

CREATE TABLE IF NOT EXISTS members (
  member text PRIMARY KEY,
  push_role name UNIQUE,
  invited_at timestamptz NOT NULL DEFAULT now(),
  last_push_at timestamptz,
  removed_at timestamptz
);

-- What the server has of each session, which is all that a push needs to carry on.
CREATE TABLE IF NOT EXISTS holdings (
  member text NOT NULL,
  machine text NOT NULL,
  project text NOT NULL,
  id text NOT NULL,
  source text NOT NULL,
  digest text NOT NULL,
  progress text NOT NULL, -- sorts by how far the session had got
  with_text boolean NOT NULL,
  folder_marks text[] NOT NULL, -- keyed hashes of its folder and those above, to find it after an exclusion
  PRIMARY KEY (member, id)
);

-- Hashes of the ids that a member deleted.
CREATE TABLE IF NOT EXISTS deletions (member text NOT NULL, id_hash text NOT NULL, PRIMARY KEY (member, id_hash));

ALTER TABLE members ENABLE ROW LEVEL SECURITY;
DROP POLICY IF EXISTS own_row ON members;
CREATE POLICY own_row ON members USING (push_role = session_user);

CREATE OR REPLACE VIEW sessiondb.members AS SELECT member, invited_at, last_push_at, removed_at FROM members;
CREATE OR REPLACE VIEW sessiondb_workspace.members AS SELECT * FROM sessiondb.members;
