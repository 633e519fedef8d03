package dev.tidings.store.sql.embedded;

import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.SqlFailure;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;

/**
 * Gives free pages back, and removes what deleted rows have left. It works in short steps, between
 * which others have their turn. For one thread at a time.
 */
final class FileUpkeep implements Closeable {
  private static final int PAGES_A_STEP = 256;
  private static final int MOST_STEPS = 1000;

  /** Fewer are soon used again. */
  private static final int FREE_PAGES_KEPT = 512;

  private final StoreFiles files;
  private final SqliteConnection connection;
  private final SqliteConnection reader;
  private final PageScrubber scrubber;

  FileUpkeep(StoreFiles files, SqliteConnection connection, SqliteConnection reader)
      throws IOException {
    this.files = files;
    this.reader = reader;
    this.connection = connection;
    int pageSize = connection.exclusively(session -> session.count("PRAGMA page_size"));
    scrubber = new PageScrubber(files.database(), pageSize);
  }

  void shrink() {
    int free = freePages();
    if (free <= FREE_PAGES_KEPT) {
      return;
    }
    int before = Integer.MAX_VALUE;
    for (int step = 0; step < MOST_STEPS && free > 0 && free < before; step++) {
      connection.exclusively(
          session -> session.runToEnd("PRAGMA incremental_vacuum(" + PAGES_A_STEP + ")"));
      before = free;
      free = freePages();
    }
  }

  /** The write-ahead log has old copies of pages. Returns false if a reader still needs it. */
  boolean emptyLog() {
    return alone(FileUpkeep::emptyLog);
  }

  /** Like {@link #scrub}, through the whole file. */
  boolean scrubAll() throws IOException {
    for (long left = scrubber.roundsForAll(); left > 0; left--) {
      if (!scrub()) {
        return false;
      }
    }
    return true;
  }

  /** Does one round, and empties the log too. Returns false if another program was in the way. */
  boolean scrub() throws IOException {
    long changes = connection.exclusively(it -> it.number("SELECT total_changes()").orElseThrow());
    if (!emptyLog()) {
      return false;
    }
    List<Long> soiled = scrubber.survey(changes);
    if (soiled.isEmpty()) {
      return true;
    }
    boolean done = false;
    try {
      done =
          Session.parts(soiled, PAGES_A_STEP).stream()
              .allMatch(part -> alone(session -> emptyLog(session) && scrub(session, part)));
    } finally {
      if (!done) {
        scrubber.putOff();
      }
    }
    scrubber.sync();
    return done;
  }

  @Override
  public void close() throws IOException {
    scrubber.close();
  }

  /** With the write lock taken and the log empty, no other program can write to the file. */
  private boolean scrub(Session session, List<Long> pages) {
    session.execute("BEGIN IMMEDIATE");
    try {
      if (StoreFiles.sizeOf(files.log()) > 0) {
        return false;
      }
      scrubber.scrub(pages);
      // SQLite would write its cached copies of the pages back.
      session.execute("PRAGMA shrink_memory");
      return true;
    } catch (IOException e) {
      throw new SqlFailure(e.toString());
    } finally {
      session.execute("ROLLBACK");
    }
  }

  private int freePages() {
    return connection.exclusively(session -> session.count("PRAGMA freelist_count"));
  }

  /** The reader's turn is taken first, so that no write waits for the end of a long read. */
  private boolean alone(Predicate<Session> work) {
    return reader.exclusively(any -> connection.exclusively(work::test));
  }

  /** It does not wait for another program's read, such as a backup, since that would stop sends. */
  private static boolean emptyLog(Session session) {
    session.execute("PRAGMA busy_timeout = 0");
    try {
      return session.count("PRAGMA wal_checkpoint(TRUNCATE)") == 0;
    } finally {
      session.execute("PRAGMA " + SqliteConnection.BUSY_TIMEOUT);
    }
  }
}
