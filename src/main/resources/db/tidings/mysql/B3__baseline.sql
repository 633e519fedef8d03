-- Tidings store, format 3, in a new database, for MariaDB and MySQL.
-- PostgreSQL's script explains it. If it is interrupted, run it again.

CREATE TABLE IF NOT EXISTS tidings_queue (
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

CREATE TABLE IF NOT EXISTS tidings_body (
  id      CHAR(26) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  part    INTEGER    NOT NULL,
  content MEDIUMBLOB NOT NULL,
  PRIMARY KEY (id, part)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS tidings_history (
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

CREATE TABLE IF NOT EXISTS tidings_key (
  digest  BINARY(32) NOT NULL PRIMARY KEY,
  id      CHAR(26) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  made_at BIGINT     NOT NULL,
  INDEX tidings_key_age (made_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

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

CREATE TABLE IF NOT EXISTS tidings_event (
  id          CHAR(26) CHARACTER SET ascii COLLATE ascii_bin NOT NULL PRIMARY KEY,
  queue       VARCHAR(130) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  due_at      BIGINT NOT NULL,
  message     VARCHAR(26) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  person      VARCHAR(200) NOT NULL,
  content     MEDIUMBLOB NOT NULL,
  INDEX tidings_event_due (queue, due_at, id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tidings_setting (
  queue          VARCHAR(400) NOT NULL,
  name           VARCHAR(100) NOT NULL,
  live_value     TEXT         NOT NULL,
  replaced_value TEXT         NOT NULL,
  PRIMARY KEY (queue, name)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tidings_audit (
  id       CHAR(26) CHARACTER SET ascii COLLATE ascii_bin NOT NULL PRIMARY KEY,
  app      VARCHAR(64) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  actor    VARCHAR(200) NOT NULL,
  deed     VARCHAR(200) NOT NULL,
  notifier VARCHAR(200) NOT NULL,
  subject  VARCHAR(1000) NOT NULL,
  INDEX tidings_audit_app (app, id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tidings_format (version INTEGER NOT NULL PRIMARY KEY) ENGINE = InnoDB;
INSERT IGNORE INTO tidings_format VALUES (1), (2), (3);
