-- What happened between daily briefs. Carried state remembers the last id that it took in.
CREATE TABLE memos (id INTEGER PRIMARY KEY, date TEXT NOT NULL, json TEXT NOT NULL);

-- Lessons that runs proposed. They wait here, so that no run ever writes to the lesson file.
CREATE TABLE proposals (id TEXT PRIMARY KEY, json TEXT NOT NULL);
