-- Tidings store, from format 2 to format 3, for MariaDB and MySQL. PostgreSQL's script explains it.
-- If it is interrupted, run it again: only its last statement changes the format.

CREATE TABLE IF NOT EXISTS tidings_new_queue (
  id          CHAR(26) NOT NULL PRIMARY KEY,
  seq         BIGINT NOT NULL AUTO_INCREMENT UNIQUE,
  queue       VARCHAR(130) NOT NULL,
  state       INTEGER NOT NULL,
  priority    INTEGER NOT NULL,
  accepted_at BIGINT NOT NULL,
  due_at      BIGINT NOT NULL,
  expires_at  BIGINT NOT NULL,
  claim       BIGINT NOT NULL,
  lease_until BIGINT NOT NULL,
  started     INTEGER NOT NULL,
  crashes     INTEGER NOT NULL,
  matter      VARCHAR(40) NOT NULL,
  turn        INTEGER NOT NULL,
  route       VARCHAR(40) NOT NULL,
  terms       MEDIUMTEXT NOT NULL,
  head        BLOB NOT NULL,
  trail       MEDIUMBLOB NOT NULL,
  envelope    BLOB NOT NULL,
  INDEX tidings_queue_lane (state, queue, priority, due_at, seq),
  INDEX tidings_queue_stale (queue, expires_at),
  INDEX tidings_queue_letters (queue, id),
  INDEX tidings_queue_matter (matter, turn, seq),
  INDEX tidings_queue_route (route)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET ascii COLLATE ascii_bin;

CREATE TABLE IF NOT EXISTS tidings_new_history (
  id       CHAR(26) NOT NULL PRIMARY KEY,
  queue    VARCHAR(130) NOT NULL,
  state    INTEGER NOT NULL,
  ended_at BIGINT NOT NULL,
  terms    MEDIUMTEXT NOT NULL,
  head     BLOB NOT NULL,
  trail    MEDIUMBLOB NOT NULL,
  INDEX tidings_history_list (queue, state, id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET ascii COLLATE ascii_bin;

CREATE TABLE IF NOT EXISTS tidings_term (
  term BIGINT NOT NULL,
  id   CHAR(26) NOT NULL,
  PRIMARY KEY (term, id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET ascii COLLATE ascii_bin;

CREATE TABLE IF NOT EXISTS tidings_limit (
  recipient BIGINT NOT NULL,
  millis    BIGINT NOT NULL,
  slot      INTEGER NOT NULL,
  owner     INTEGER NOT NULL,
  lapses_at BIGINT NOT NULL,
  PRIMARY KEY (recipient, millis, slot)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS tidings_counter (
  name      VARCHAR(200) NOT NULL,
  id        CHAR(26) NOT NULL,
  amount    BIGINT NOT NULL,
  lapses_at BIGINT NOT NULL,
  PRIMARY KEY (name, id),
  INDEX tidings_counter_age (lapses_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET ascii COLLATE ascii_bin;

CREATE TABLE IF NOT EXISTS tidings_new_format (version INTEGER NOT NULL PRIMARY KEY) ENGINE = InnoDB;
INSERT IGNORE INTO tidings_new_format VALUES (1), (2), (3);

RENAME TABLE tidings_queue TO tidings_old_queue, tidings_new_queue TO tidings_queue,
  tidings_history TO tidings_old_history, tidings_new_history TO tidings_history,
  tidings_lookup TO tidings_old_lookup, tidings_follow_up TO tidings_old_follow_up,
  tidings_format TO tidings_old_format_2, tidings_new_format TO tidings_format;
