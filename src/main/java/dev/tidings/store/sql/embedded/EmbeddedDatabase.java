package dev.tidings.store.sql.embedded;

import dev.tidings.store.file.FolderLock;
import dev.tidings.store.sql.Database;
import dev.tidings.store.sql.GroupCommit;
import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.SqlFailure;
import dev.tidings.store.sql.Transactions;
import java.io.IOException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Runs transactions on an SQLite file, whose folder it holds the lock of. Reads have a connection
 * of their own, which the write-ahead log lets run beside the one that writes.
 */
final class EmbeddedDatabase implements Database {
  private static final Logger LOG = Logger.getLogger(EmbeddedDatabase.class.getName());

  private final String name;
  private final FolderLock lock;
  private final SqliteConnection connection;
  private final SqliteConnection reader;
  private final GroupCommit commits;
  private final Transactions transactions;
  private final FileWatch watch;
  private final DiskRoom room;
  private final FileUpkeep upkeep;

  /** Whether the transaction under way has seen that the files are in place. */
  private boolean seenInPlace;

  EmbeddedDatabase(
      String name,
      StoreFiles files,
      FolderLock lock,
      SqliteConnection connection,
      SqliteConnection reader,
      FileWatch watch,
      Transactions transactions)
      throws IOException {
    this.name = name;
    this.lock = lock;
    this.connection = connection;
    this.reader = reader;
    this.watch = watch;
    this.transactions = transactions;
    commits = new GroupCommit(this::transact, false);
    room = new DiskRoom(files, name);
    upkeep = new FileUpkeep(files, connection, reader);
  }

  @Override
  public <T> T write(Function<Session, T> work) {
    return retried(() -> commits.run(work), () -> transact(work));
  }

  @Override
  public <T> T read(Function<Session, T> work) {
    Supplier<T> read =
        () -> {
          watch.requireSound();
          return reader.transact(work);
        };
    return retried(read, read);
  }

  @Override
  public <T> T admit(long bytes, boolean light, Function<Session, T> work) {
    return write(
        session -> {
          if (!seenInPlace) {
            watch.requireInPlace();
            seenInPlace = true;
          }
          room.before(session, bytes);
          T result = work.apply(session);
          room.after(session, light);
          return result;
        });
  }

  @Override
  public boolean outlastsProcess() {
    return true;
  }

  /** The file is in nobody's JTA transaction, so the host is needed only for its retries. */
  private <T> T retried(Supplier<T> first, Supplier<T> again) {
    try {
      try {
        return first.get();
      } catch (SqlFailure.Retryable e) {
        return transactions.own(again);
      }
    } catch (SqlFailure e) {
      throw watch.noted(e).unavailable(name);
    }
  }

  private <T> T transact(Function<Session, T> work) {
    watch.requireSound();
    return connection.transact(
        session -> {
          seenInPlace = false;
          return work.apply(session);
        });
  }

  @Override
  public synchronized boolean wipe(boolean all) {
    try {
      watch.requireSound();
      if (!watch.isInPlace()) {
        return upkeep.emptyLog();
      }
      upkeep.shrink();
      return all ? upkeep.scrubAll() : upkeep.scrub();
    } catch (SqlFailure e) {
      throw watch.noted(e).unavailable(name);
    } catch (IOException e) {
      throw new SqlFailure(e.toString()).unavailable(name);
    }
  }

  @Override
  public void close() {
    try (lock;
        upkeep;
        connection;
        reader) {
      // SQLite would leave the log, and at the next start apply it to the file that is there now.
      if (connection.isOpen() && !watch.isInPlace()) {
        upkeep.emptyLog();
      }
    } catch (IOException | SqlFailure e) {
      LOG.log(Level.WARNING, "The embedded store did not close cleanly", e);
    }
  }
}
