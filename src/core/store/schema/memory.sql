-- Private storage for project memory. `public-memory.sql` says what a model sees of it.
-- `id` is what people and models use, and is unique in a project. `entry_id` is random and never reused, so the
-- audit log and the journal of forgotten entries can name one entry for good.

CREATE TABLE stored_learnings (
  entry_id TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  id TEXT NOT NULL,
  ts TEXT NOT NULL,
  type TEXT NOT NULL,
  insight TEXT NOT NULL,
  evidence TEXT,
  domain TEXT,
  hit_count INTEGER NOT NULL DEFAULT 0,
  last_hit TEXT,
  repeat_count INTEGER NOT NULL DEFAULT 0,
  visibility TEXT NOT NULL DEFAULT 'agent',
  sensitivity TEXT NOT NULL DEFAULT 'low',
  archived_at TEXT,
  successor_id TEXT,
  updated_at TEXT NOT NULL,
  UNIQUE (project, id)
);

CREATE TABLE stored_context (
  seq INTEGER PRIMARY KEY, -- orders entries of the same millisecond
  entry_id TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  id TEXT NOT NULL,
  ts TEXT NOT NULL,
  type TEXT NOT NULL,
  contract_id TEXT,
  agent TEXT,
  automatic INTEGER NOT NULL DEFAULT 0,
  key_hash TEXT, -- of the idempotency key
  content TEXT NOT NULL,
  UNIQUE (project, id)
);
CREATE INDEX context_by_contract ON stored_context (project, contract_id, ts);
CREATE INDEX context_by_type ON stored_context (project, type, ts);

-- A verdict that ends a contract stands until another verdict. Otherwise the latest entry decides.
CREATE VIEW context_states AS
SELECT
  c.*,
  CASE c.type WHEN 'contract' THEN coalesce(
    (SELECT CASE json_extract(v.content, '$.result') WHEN 'pass' THEN 'passed' WHEN 'cancelled' THEN 'cancelled' END
     FROM stored_context v INDEXED BY context_by_contract
     WHERE v.project = c.project AND v.contract_id = c.id AND v.type = 'verdict'
     ORDER BY v.ts DESC, v.seq DESC LIMIT 1),
    (SELECT CASE e.type WHEN 'verdict' THEN 'failed' WHEN 'handoff' THEN 'handed_off' ELSE 'in_progress' END
     FROM stored_context e INDEXED BY context_by_contract
     WHERE e.project = c.project AND e.contract_id = c.id AND e.type <> 'contract'
     ORDER BY e.ts DESC, e.seq DESC LIMIT 1),
    'open'
  ) END AS status
FROM stored_context c;

CREATE TABLE stored_todos (
  seq INTEGER PRIMARY KEY,
  entry_id TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  id TEXT NOT NULL,
  plan TEXT,
  title TEXT NOT NULL,
  description TEXT,
  status TEXT NOT NULL,
  evidence TEXT,
  claimed_by TEXT,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  UNIQUE (project, id)
);

CREATE TABLE stored_todo_deps (
  project TEXT NOT NULL,
  todo_id TEXT NOT NULL,
  depends_on TEXT NOT NULL,
  UNIQUE (project, todo_id, depends_on)
);

CREATE VIEW todo_states AS
SELECT
  t.*,
  t.status = 'done' AND t.evidence IS NULL AS unverified,
  t.status = 'pending' AND NOT EXISTS (
    SELECT 1 FROM stored_todo_deps d CROSS JOIN stored_todos p ON p.project = d.project AND p.id = d.depends_on
    WHERE d.project = t.project AND d.todo_id = t.id AND p.status <> 'done'
  ) AS ready
FROM stored_todos t;

CREATE TABLE stored_audit_log (
  seq INTEGER PRIMARY KEY,
  write_id TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  ts TEXT NOT NULL,
  action TEXT NOT NULL,
  kind TEXT NOT NULL,
  entry_id TEXT,
  target_id TEXT,
  caller TEXT NOT NULL,
  detail TEXT
);
CREATE INDEX audit_log_by_entry ON stored_audit_log (project, entry_id);

-- The Markdown index is filed by folder, since two checkouts of one project hold different files.
CREATE TABLE doc_files (
  folder_id TEXT NOT NULL,
  source_path TEXT NOT NULL,
  stamp TEXT NOT NULL,
  PRIMARY KEY (folder_id, source_path)
) WITHOUT ROWID;

CREATE TABLE stored_doc_fragments (
  id INTEGER PRIMARY KEY,
  folder_id TEXT NOT NULL,
  source_path TEXT NOT NULL,
  line INTEGER NOT NULL,
  revision_hash TEXT NOT NULL,
  indexed_at TEXT NOT NULL,
  anchor TEXT NOT NULL,
  heading TEXT,
  content TEXT NOT NULL,
  terms TEXT
);
CREATE INDEX doc_fragments_by_file ON stored_doc_fragments (folder_id, source_path);

CREATE VIRTUAL TABLE doc_index USING fts5 (
  heading, content, terms, source_path,
  content = 'stored_doc_fragments', content_rowid = 'id', tokenize = 'porter unicode61 remove_diacritics 2'
);

-- Only a new masking rule updates a fragment. Other spellings of the masked text must go with it; the file is
-- read again before the next search.
CREATE TRIGGER doc_fragment_masked AFTER UPDATE OF heading, content ON stored_doc_fragments BEGIN
  UPDATE stored_doc_fragments SET terms = NULL, anchor = '' WHERE id = new.id;
END;
