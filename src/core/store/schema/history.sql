-- Private storage for history. `public-history.sql` says what a model sees of it.

CREATE TABLE formats (version INTEGER PRIMARY KEY, oldest_usable INTEGER NOT NULL);

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- One row for each log that was read. A log is read again when its stamp differs.
CREATE TABLE logs (
  id TEXT PRIMARY KEY,
  source TEXT NOT NULL,
  path TEXT NOT NULL,
  part TEXT,
  stamp TEXT NOT NULL,
  session_id TEXT,
  imported INTEGER NOT NULL,
  withheld_by TEXT, -- the rules under which one of its sessions was not stored
  resume TEXT,
  skipped_count INTEGER NOT NULL,
  problems TEXT
);
CREATE INDEX logs_by_session ON logs (session_id);
CREATE INDEX logs_with_problems ON logs (source) WHERE problems IS NOT NULL;

CREATE TABLE deleted_sessions (id TEXT PRIMARY KEY, deleted_at TEXT NOT NULL) WITHOUT ROWID;

-- Hashes only. They keep a fork's copy of a deleted turn from taking its place.
CREATE TABLE deleted_origins (origin INTEGER PRIMARY KEY, session_id TEXT NOT NULL);

CREATE TABLE stored_sessions (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  source TEXT NOT NULL,
  cwd TEXT,
  folder_key TEXT,
  project TEXT,
  repository TEXT,
  host_type TEXT,
  branch TEXT,
  title TEXT,
  summary TEXT,
  agent_name TEXT,
  agent_description TEXT,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  model TEXT,
  turn_count INTEGER NOT NULL DEFAULT 0,
  forked_from TEXT,
  log_id TEXT,
  source_path TEXT,
  source_missing INTEGER NOT NULL DEFAULT 0,
  secondary INTEGER NOT NULL DEFAULT 0,
  revision INTEGER NOT NULL DEFAULT 0 -- rises with every change to the session's rows
);
CREATE INDEX sessions_by_project ON stored_sessions (project, id);
CREATE INDEX sessions_by_folder ON stored_sessions (folder_key, id);
CREATE INDEX sessions_by_log ON stored_sessions (log_id);

-- Indexes on the tables below start with session_id, so that scope is tested before a query's own conditions.

-- `id` is the turn's passage id: see passage-id.ts.
CREATE TABLE stored_turns (
  id INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL,
  turn_index INTEGER NOT NULL,
  timestamp TEXT NOT NULL,
  model TEXT,
  status TEXT NOT NULL,
  asked INTEGER NOT NULL, -- 1: it called SessionDB; 2: it called nothing else
  user_message TEXT NOT NULL,
  assistant_response TEXT
);
CREATE UNIQUE INDEX turns_by_session ON stored_turns (session_id, turn_index, timestamp);
CREATE INDEX turns_to_rank_low ON stored_turns (session_id, asked, status) WHERE asked > 0 OR status = 'unfinished';

-- Every turn of a log, including the copies that another session holds. key, prompt and digest are hashes.
CREATE TABLE turn_states (
  id INTEGER PRIMARY KEY,
  key INTEGER NOT NULL,
  prompt INTEGER NOT NULL,
  digest INTEGER NOT NULL,
  weight INTEGER NOT NULL,
  copied INTEGER NOT NULL
);

CREATE TABLE turn_origins (
  origin INTEGER NOT NULL,
  turn_id INTEGER NOT NULL,
  standing INTEGER NOT NULL,
  PRIMARY KEY (turn_id, origin)
) WITHOUT ROWID;
CREATE INDEX origins_by_label ON turn_origins (origin);

CREATE TABLE stored_tool_calls (
  id INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL,
  turn_index INTEGER NOT NULL,
  call_id TEXT NOT NULL,
  tool_name TEXT NOT NULL,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  exit_code INTEGER,
  agent TEXT NOT NULL,
  started_at TEXT,
  duration_ms INTEGER,
  file_path TEXT,
  input TEXT,
  error TEXT
);
CREATE INDEX tool_calls_by_session ON stored_tool_calls (session_id, turn_index);

CREATE TABLE stored_token_usage (
  id INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL,
  turn_index INTEGER NOT NULL,
  model TEXT,
  input_tokens INTEGER,
  cache_read_tokens INTEGER,
  cache_write_tokens INTEGER,
  output_tokens INTEGER,
  cost_usd REAL,
  is_complete INTEGER NOT NULL,
  timestamp TEXT NOT NULL
);
CREATE INDEX token_usage_by_session ON stored_token_usage (session_id, turn_index);

CREATE TABLE stored_session_files (
  id INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL,
  turn_index INTEGER NOT NULL,
  file_path TEXT NOT NULL,
  action TEXT NOT NULL,
  tool_name TEXT,
  first_seen_at TEXT NOT NULL,
  UNIQUE (session_id, file_path, action) ON CONFLICT IGNORE
);

CREATE TABLE stored_session_refs (
  id INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL,
  turn_index INTEGER NOT NULL,
  ref_type TEXT NOT NULL,
  ref_value TEXT NOT NULL,
  created_at TEXT NOT NULL,
  UNIQUE (session_id, ref_type, ref_value) ON CONFLICT IGNORE
);

CREATE TABLE stored_checkpoints (
  id INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL,
  turn_index INTEGER NOT NULL,
  checkpoint_number INTEGER,
  title TEXT,
  overview TEXT,
  history TEXT,
  work_done TEXT,
  technical_details TEXT,
  important_files TEXT,
  next_steps TEXT,
  created_at TEXT NOT NULL
);
CREATE INDEX checkpoints_by_session ON stored_checkpoints (session_id, turn_index);

CREATE TABLE stored_session_todos (
  session_id TEXT NOT NULL,
  id TEXT NOT NULL,
  title TEXT NOT NULL,
  description TEXT,
  status TEXT NOT NULL,
  depends_on TEXT NOT NULL
);
CREATE INDEX session_todos_by_session ON stored_session_todos (session_id);

CREATE TABLE stored_errors (
  id INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL,
  turn_index INTEGER, -- NULL for an error that a hook captured and the log does not show yet
  call_id TEXT,
  ts TEXT NOT NULL,
  tool TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  target INTEGER, -- a hash of the command or file whose later success resolves it
  resolved_in_turn INTEGER,
  file TEXT,
  context TEXT,
  error TEXT
);
CREATE INDEX errors_by_session ON stored_errors (session_id, turn_index, fingerprint);

-- What search looks through. A turn's text is in stored_turns, so its `content` is NULL here.
-- `terms` holds other spellings of the words, which the tokenizer cannot make.
CREATE TABLE passages (id INTEGER PRIMARY KEY, session_id TEXT NOT NULL, terms TEXT, content TEXT);

CREATE VIEW passage_texts AS
SELECT
  id,
  coalesce(
    content,
    (SELECT user_message || coalesce(char(10, 10) || assistant_response, '') FROM stored_turns WHERE id = passages.id)
  ) AS content,
  terms,
  session_id
FROM passages;

CREATE VIRTUAL TABLE passage_index USING fts5 (
  content, terms, session_id UNINDEXED,
  content = 'passage_texts', content_rowid = 'id', tokenize = 'porter unicode61 remove_diacritics 2'
);

-- A batch is tokenized in memory and written as one segment, and segments are merged sixteen at a time.
INSERT INTO passage_index (passage_index, rank) VALUES ('hashsize', 33554432), ('automerge', 16), ('crisismerge', 32);
