-- The text of each note, so that a file is read again only when its stamp changes.
CREATE TABLE notes (stamp TEXT PRIMARY KEY, name TEXT NOT NULL, url TEXT NOT NULL, text TEXT NOT NULL);

CREATE VIRTUAL TABLE note_paragraphs USING fts5 (words, stamp UNINDEXED, start UNINDEXED, tokenize = 'porter unicode61');
