CREATE TABLE outbox (
  message TEXT NOT NULL,                        -- a run's id, or a name made from it
  channel TEXT NOT NULL,
  state   TEXT NOT NULL,
  at      TEXT NOT NULL,                        -- when the last try began
  doubts  INTEGER NOT NULL,                     -- tries that may or may not have arrived
  detail  TEXT NOT NULL,                        -- a document's address, or a cause and its fix
  PRIMARY KEY (message, channel)
);
