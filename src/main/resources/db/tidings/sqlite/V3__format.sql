-- Tidings store, from format 2 to format 3, for the embedded store. PostgreSQL's script explains it.

ALTER TABLE tidings_queue RENAME TO tidings_old_queue;
ALTER TABLE tidings_history RENAME TO tidings_old_history;
ALTER TABLE tidings_lookup RENAME TO tidings_old_lookup;
ALTER TABLE tidings_follow_up RENAME TO tidings_old_follow_up;

CREATE TABLE tidings_queue (
  id          TEXT    NOT NULL UNIQUE,
  seq         INTEGER PRIMARY KEY AUTOINCREMENT,
  queue       TEXT    NOT NULL,
  state       INTEGER NOT NULL,
  priority    INTEGER NOT NULL,
  accepted_at INTEGER NOT NULL,
  due_at      INTEGER NOT NULL,
  expires_at  INTEGER NOT NULL,
  claim       INTEGER NOT NULL,
  lease_until INTEGER NOT NULL,
  started     INTEGER NOT NULL,
  crashes     INTEGER NOT NULL,
  matter      TEXT    NOT NULL,
  turn        INTEGER NOT NULL,
  route       TEXT    NOT NULL,
  terms       TEXT    NOT NULL,
  head        BLOB    NOT NULL,
  trail       BLOB    NOT NULL,
  envelope    BLOB    NOT NULL
);
CREATE INDEX tidings_queue_lane ON tidings_queue (state, queue, priority, due_at);
CREATE INDEX tidings_queue_stale ON tidings_queue (queue, expires_at)
  WHERE expires_at < 9223372036854775807;
CREATE INDEX tidings_queue_letters ON tidings_queue (queue, id) WHERE state >= 8;
CREATE INDEX tidings_queue_matter ON tidings_queue (matter, turn) WHERE matter <> '';
CREATE INDEX tidings_queue_route ON tidings_queue (route) WHERE route <> '';

CREATE TABLE tidings_history (
  place    INTEGER PRIMARY KEY, -- the millisecond of its id, and a number within that
  id       TEXT    NOT NULL UNIQUE,
  queue    TEXT    NOT NULL,
  state    INTEGER NOT NULL,
  ended_at INTEGER NOT NULL,
  terms    TEXT    NOT NULL,
  head     BLOB    NOT NULL,
  trail    BLOB    NOT NULL
);
CREATE INDEX tidings_history_list ON tidings_history (queue, state, id);

-- The search index of the history. In a b-tree, each term would cost a page of its own to write.
CREATE VIRTUAL TABLE tidings_search
  USING fts5 (terms, content = '', columnsize = 0, tokenize = 'ascii');
INSERT INTO tidings_search (tidings_search, rank) VALUES ('automerge', 16), ('crisismerge', 64);
CREATE TRIGGER tidings_history_added AFTER INSERT ON tidings_history BEGIN
  INSERT INTO tidings_search (rowid, terms) VALUES (new.place, new.terms); END;
CREATE TRIGGER tidings_history_deleted AFTER DELETE ON tidings_history BEGIN
  INSERT INTO tidings_search (tidings_search, rowid, terms)
    VALUES ('delete', old.place, old.terms); END;
CREATE TRIGGER tidings_history_changed AFTER UPDATE ON tidings_history
WHEN new.terms <> old.terms BEGIN
  INSERT INTO tidings_search (tidings_search, rowid, terms)
    VALUES ('delete', old.place, old.terms), (NULL, new.place, new.terms); END;

-- Here it holds only the providers' ids of waiting messages.
CREATE TABLE tidings_term (
  term INTEGER NOT NULL,
  id   TEXT    NOT NULL,
  PRIMARY KEY (term, id)
) WITHOUT ROWID;

CREATE TABLE tidings_limit (
  recipient INTEGER NOT NULL,
  millis    INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  owner     INTEGER NOT NULL,
  lapses_at INTEGER NOT NULL,
  PRIMARY KEY (recipient, millis, slot)
) WITHOUT ROWID;

-- The latest changes of tidings_limit, oldest first, which have yet to be written there.
CREATE TABLE tidings_limit_log (
  seq       INTEGER PRIMARY KEY,
  recipient INTEGER NOT NULL,
  millis    INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  owner     INTEGER NOT NULL,
  lapses_at INTEGER NOT NULL
);

CREATE TABLE tidings_counter (
  name      TEXT    NOT NULL,
  id        TEXT    NOT NULL,
  amount    INTEGER NOT NULL,
  lapses_at INTEGER NOT NULL,
  PRIMARY KEY (name, id)
) WITHOUT ROWID;
CREATE INDEX tidings_counter_age ON tidings_counter (lapses_at)
  WHERE lapses_at < 9223372036854775807;

INSERT INTO tidings_format VALUES (3);
