package dev.tidings.store.sql.embedded;

import dev.tidings.engine.store.CallRefusedException;
import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.SqlFailure;
import java.time.Duration;

/**
 * Keeps enough of the volume free to send every message that is stored. Sending takes room too: for
 * the causes of failed attempts, for history, and for the write-ahead log, through which even a
 * deletion passes. Only the store's transactions use it, and those take turns.
 */
final class DiskRoom {
  private static final long MIB = 1 << 20;

  /** For the causes of its attempts, its event, and its history entry with the indexes. */
  private static final long FOR_WAITING = 2048;

  /** Its history entry takes the place of its row, but not always in the same pages. */
  private static final long FOR_DEAD = 256;

  /** SQLite empties the log after the commit that takes it beyond 1,000 pages. */
  private static final long FOR_LOG = 1000 * (4096 + 24);

  /** That commit may rewrite all that is stored, which counts up to this much. */
  private static final long LARGEST_COMMIT = 128 * MIB;

  /** With less to spare the store is full. So only a large send can fail while others pass. */
  private static final long MARGIN = MIB / 4;

  /** A full store stays so until it has this to spare, so that health does not flap. */
  private static final long MARGIN_AFTER_FULL = MIB;

  /** No disk fills this much in {@link #TRUST_NANOS}, so a busy store need not ask at each send. */
  private static final long PLENTY = 1024 * MIB;

  private static final long TRUST_NANOS = Duration.ofMillis(100).toNanos();

  private static final String RESERVE =
      "SELECT (SELECT count(*) FROM tidings_queue) * %s - count(*) * %s"
              .formatted(FOR_WAITING, FOR_WAITING - FOR_DEAD)
          + " FROM tidings_queue WHERE state >= 8";

  private final StoreFiles files;
  private final String name;
  private boolean full;
  private long plentyUntilNanos = System.nanoTime();
  private long countedReserve = Long.MAX_VALUE / 2;
  private long countedAtChanges;

  DiskRoom(StoreFiles files, String name) {
    this.files = files;
    this.name = name;
  }

  /** Call it before messages of this size are written. */
  void before(Session session, long bytes) {
    if (bytes > PLENTY / 8) {
      plentyUntilNanos = System.nanoTime();
    }
    long margin = full ? MARGIN_AFTER_FULL : MARGIN;
    long spare = spare(session, margin + bytes);
    full = spare < margin;
    if (full) {
      throw new SqlFailure(
          "its disk is nearly full, and the rest is kept for sending the messages that wait");
    } else if (spare < bytes) {
      throw tooLarge();
    }
  }

  /**
   * Call it once they are written, when it is known what they take, and before the commit. A call
   * in several writes must fail before it fills the store for others.
   */
  void after(Session session, boolean light) {
    long margin = light ? 0 : MARGIN;
    if (spare(session, margin) < margin) {
      throw tooLarge();
    }
  }

  private CallRefusedException tooLarge() {
    return new CallRefusedException(name + " has too little room on its disk for this much");
  }

  /** The bytes that new messages may take. It may say too few, but not below {@code enough}. */
  private long spare(Session session, long enough) {
    if (System.nanoTime() - plentyUntilNanos < 0) {
      return PLENTY;
    }
    long pageSize = number(session, "PRAGMA page_size");
    long size = pageSize * number(session, "PRAGMA page_count");
    long used = size - pageSize * number(session, "PRAGMA freelist_count");
    long volume =
        files.folder().toFile().getUsableSpace()
            + StoreFiles.sizeOf(files.database())
            + StoreFiles.sizeOf(files.log());
    long forFile = volume - FOR_LOG - Math.min(used, LARGEST_COMMIT);
    // Counting reads a whole index. Until room is short, each changed row is taken for a new one.
    long changes = number(session, "SELECT total_changes()");
    long reserve = countedReserve + (changes - countedAtChanges) * FOR_WAITING;
    if (forFile - used - reserve < enough) {
      reserve = number(session, RESERVE);
      countedReserve = reserve;
      countedAtChanges = changes;
      session.onRollback(() -> countedReserve = Long.MAX_VALUE / 2);
    }
    // The file's free pages are of no use to the log.
    long spare = Math.min(forFile - used - reserve, volume - size - FOR_LOG / 4);
    if (spare > PLENTY + enough) {
      plentyUntilNanos = System.nanoTime() + TRUST_NANOS;
    }
    return spare;
  }

  private static long number(Session session, String sql) {
    return session.number(sql).orElseThrow();
  }
}
