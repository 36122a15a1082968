-- Every large value is stored once, compressed, under its hash.
CREATE TABLE blobs (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);

CREATE TABLE runs (
  id      TEXT PRIMARY KEY,
  kind    TEXT NOT NULL,
  date    TEXT NOT NULL,                        -- in New York
  setup   TEXT NOT NULL REFERENCES blobs,       -- the rules, state and options that it began with
  record  TEXT REFERENCES blobs,                -- all but the three ledgers; NULL until a brief is stored
  carried TEXT REFERENCES blobs,                -- what a finished daily brief hands to the next
  finished INTEGER                              -- the order in which runs finished; NULL while resumable
);
CREATE INDEX runs_by_date ON runs (date);
CREATE INDEX runs_by_finish ON runs (finished);

CREATE TABLE leads (run TEXT NOT NULL REFERENCES runs, id INTEGER NOT NULL, json TEXT NOT NULL, PRIMARY KEY (run, id));
CREATE TABLE claims (run TEXT NOT NULL REFERENCES runs, id TEXT NOT NULL, json TEXT NOT NULL, PRIMARY KEY (run, id));
CREATE TABLE gaps (run TEXT NOT NULL REFERENCES runs, id INTEGER NOT NULL, json TEXT NOT NULL, PRIMARY KEY (run, id));

CREATE TABLE evidence (id TEXT PRIMARY KEY, provenance TEXT NOT NULL, text TEXT NOT NULL REFERENCES blobs);
CREATE TABLE run_evidence (
  run      TEXT NOT NULL REFERENCES runs,
  evidence TEXT NOT NULL REFERENCES evidence,
  read_at  TEXT NOT NULL,
  PRIMARY KEY (run, evidence)
) WITHOUT ROWID;

CREATE TABLE journal (
  run      TEXT NOT NULL REFERENCES runs,
  key      TEXT NOT NULL,
  answer   TEXT NOT NULL REFERENCES blobs,
  contents TEXT NOT NULL,                       -- a JSON list of the blobs that the answer refers to
  PRIMARY KEY (run, key)
) WITHOUT ROWID;
