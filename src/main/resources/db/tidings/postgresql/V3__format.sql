-- Tidings store, from format 2 to format 3, for PostgreSQL. Run it in one transaction.
-- Times are milliseconds since 1970 by the database's clock. A queue is '<app>/<notifier>'.
-- An empty text means none. The tables that it does not name stay as they are.

-- A node of format 2 can no longer use these. Nodes of format 3 move their rows to the new tables,
-- and drop them if they may.
ALTER TABLE tidings_queue RENAME TO tidings_old_queue;
ALTER TABLE tidings_history RENAME TO tidings_old_history;
ALTER TABLE tidings_lookup RENAME TO tidings_old_lookup;
ALTER TABLE tidings_follow_up RENAME TO tidings_old_follow_up;
CREATE INDEX tidings_old_queue_seq ON tidings_old_queue (seq);

-- Waiting messages, dead letters, and requests that the store has yet to carry out.
-- Half of each page stays free, so that a claim touches no index.
CREATE TABLE tidings_queue (
  id          TEXT COLLATE "C" CONSTRAINT tidings_queue_id PRIMARY KEY,
  -- The order of insertion. A request covers only messages that came before it.
  seq         BIGINT GENERATED ALWAYS AS IDENTITY (SEQUENCE NAME tidings_queue_order),
  queue       TEXT COLLATE "C" NOT NULL,
  -- -1 a request, 0 staged, 1 waits for other messages, 2 ready, 3 held by a cancellation,
  -- 8 dead letter, 9 dead letter in doubt
  state       INTEGER NOT NULL,
  priority    INTEGER NOT NULL, -- 0 urgent, 1 normal, 2 bulk, 3 a step that sends nothing
  accepted_at BIGINT  NOT NULL,
  due_at      BIGINT  NOT NULL, -- for a dead letter, when it died
  expires_at  BIGINT  NOT NULL,
  claim       BIGINT  NOT NULL,
  lease_until BIGINT  NOT NULL,
  started     INTEGER NOT NULL, -- 1 while an attempt may be under way
  crashes     INTEGER NOT NULL, -- attempts in a row that left no outcome
  matter      TEXT COLLATE "C" NOT NULL, -- a digest of its matter; for a request, of its target
  turn        INTEGER NOT NULL, -- 0 has the turn, 1 is in line, 2 is out of line, 3 a request
  route       TEXT COLLATE "C" NOT NULL, -- '<notice>.<number of the person>'
  terms       TEXT COLLATE "C" NOT NULL, -- the digests that a search finds it by
  head        BYTEA   NOT NULL, -- the rest of its state
  trail       BYTEA   NOT NULL, -- masked recipients, attempts, causes and progress
  envelope    BYTEA   NOT NULL  -- the content, or empty if that is in tidings_body
) WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);
CREATE INDEX tidings_queue_lane ON tidings_queue (state, queue, priority, due_at, seq);
CREATE INDEX tidings_queue_stale ON tidings_queue (queue, expires_at)
  WHERE expires_at < 9223372036854775807;
CREATE INDEX tidings_queue_letters ON tidings_queue (queue, id) WHERE state >= 8;
CREATE INDEX tidings_queue_matter ON tidings_queue (matter, turn, seq) WHERE matter <> '';
CREATE INDEX tidings_queue_route ON tidings_queue (route) WHERE route <> '';

-- Messages that have ended, but for dead letters. It holds no content.
CREATE TABLE tidings_history (
  id       TEXT COLLATE "C" CONSTRAINT tidings_history_id PRIMARY KEY,
  queue    TEXT COLLATE "C" NOT NULL,
  state    INTEGER NOT NULL, -- 10 delivered, 11 expired, 12 cancelled, 13 skipped, 14 given up
  ended_at BIGINT  NOT NULL,
  terms    TEXT    NOT NULL,
  head     BYTEA   NOT NULL,
  trail    BYTEA   NOT NULL
);
CREATE INDEX tidings_history_list ON tidings_history (queue, state, id);

-- Where most rows have one queue or state, statistics would have the planner look for a rare one
-- by reading the whole table in the order of its primary key.
ALTER TABLE tidings_queue ALTER queue SET STATISTICS 0;
ALTER TABLE tidings_history ALTER queue SET STATISTICS 0, ALTER state SET STATISTICS 0;

-- The search index: each term of each entry, and the providers' ids of waiting messages.
CREATE TABLE tidings_term (
  term BIGINT NOT NULL,
  id   TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (term, id)
);

-- RecipientLimit: a limit of five is five slots for each recipient, and a message takes one.
CREATE TABLE tidings_limit (
  recipient BIGINT  NOT NULL,
  millis    BIGINT  NOT NULL,
  slot      INTEGER NOT NULL,
  owner     INTEGER NOT NULL,
  lapses_at BIGINT  NOT NULL,
  PRIMARY KEY (recipient, millis, slot)
);

-- A counter is the sum of its rows, so that adding to one takes no lock.
CREATE TABLE tidings_counter (
  name      TEXT COLLATE "C" NOT NULL,
  id        TEXT COLLATE "C" NOT NULL,
  amount    BIGINT NOT NULL,
  lapses_at BIGINT NOT NULL,
  PRIMARY KEY (name, id)
) WITH (autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);
CREATE INDEX tidings_counter_age ON tidings_counter (lapses_at)
  WHERE lapses_at < 9223372036854775807;

INSERT INTO tidings_format VALUES (3);
