package dev.tidings.store.sql.embedded;

import dev.tidings.engine.thread.Clock;
import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.SqlFailure;
import dev.tidings.store.sql.SqliteDialect;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.jdbc4.JDBC4Connection;

/** A connection to an SQLite database. Its users take turns. */
final class SqliteConnection implements AutoCloseable {
  /** It takes effect only in a new file, or in the copy that {@code VACUUM} makes. */
  static final String SHRINKABLE = "PRAGMA auto_vacuum = INCREMENTAL";

  static final String BUSY_TIMEOUT = "busy_timeout = 1000";

  private static final List<String> PRAGMAS =
      List.of(
          BUSY_TIMEOUT,
          "journal_mode = WAL",
          "synchronous = FULL",
          "fullfsync = ON",
          "secure_delete = ON",
          "temp_store = MEMORY",
          "cache_size = -8192");

  private static final int OPEN_MODE =
      SQLiteOpenMode.READWRITE.flag
          | SQLiteOpenMode.CREATE.flag
          | SQLiteOpenMode.OPEN_URI.flag
          | SQLiteOpenMode.NOMUTEX.flag;

  private final Lock turn = new ReentrantLock(true);
  private final Connection connection;
  private final Session session;
  private volatile boolean closed;

  /** One that also reads a file which is shorter than its header says. */
  static SqliteConnection toDamaged(Path file) {
    return new SqliteConnection(file, Clock.SYSTEM, "PRAGMA writable_schema = ON");
  }

  /** One that makes the store in an empty file. */
  static SqliteConnection toNew(Path file) {
    return new SqliteConnection(file, Clock.SYSTEM, SHRINKABLE);
  }

  /** One to a database of its own, which ends with it. */
  static SqliteConnection inMemory(Clock clock) {
    return new SqliteConnection(":memory:", clock, "PRAGMA auto_vacuum = FULL");
  }

  SqliteConnection(Path file, Clock clock, String... firstStatements) {
    this(file.toUri().toASCIIString(), clock, firstStatements);
  }

  private SqliteConnection(String uri, Clock clock, String... firstStatements) {
    SqliteLibrary.load();
    Properties properties = new Properties();
    properties.setProperty("jdbc.get_generated_keys", "false");
    // Its users take turns, so SQLite need not lock at each call.
    properties.setProperty("open_mode", Integer.toString(OPEN_MODE));
    // Not through the Driver class, which registers itself with the JVM and would keep a stopped
    // application's class loader alive.
    try {
      connection = new JDBC4Connection("jdbc:sqlite:" + uri, uri, properties);
    } catch (SQLException e) {
      throw SqlFailure.of(e);
    }
    session = new Session(connection, new SqliteDialect(clock));
    try {
      Stream.of(firstStatements).forEach(session::execute);
      setUp();
    } catch (SqlFailure e) {
      close();
      throw e;
    }
  }

  private void setUp() {
    PRAGMAS.forEach(pragma -> session.execute("PRAGMA " + pragma));
    // The driver loses track of a transaction that SQLite rolls back by itself, as on a full
    // disk. So it is told that one is always open, and the statements are given here.
    try {
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      throw SqlFailure.of(e);
    }
    session.execute("COMMIT");
    // A file that had no write-ahead log gets it only at the first read.
    session.execute("PRAGMA user_version");
  }

  /** Runs one transaction. One that only reads syncs nothing. */
  <T> T transact(Function<Session, T> work) {
    turn.lock();
    try {
      requireOpen();

      session.begin();
      T result = work.apply(session);
      session.command("COMMIT");
      session.ended(true);
      return result;
    } catch (SqlFailure e) {
      rollBack();
      throw e.is(SqlFailure.Cause.CONFLICT) ? new SqlFailure.Retryable(e) : e;
    } catch (RuntimeException | Error e) {
      rollBack();
      throw e;
    } finally {
      turn.unlock();
    }
  }

  /** Takes a turn outside any transaction. */
  <T> T exclusively(Function<Session, T> work) {
    turn.lock();
    try {
      requireOpen();
      return work.apply(session);
    } finally {
      session.close();
      turn.unlock();
    }
  }

  /** Reads the whole file, and returns whether its structure is intact. */
  boolean isSound() {
    try {
      return exclusively(it -> it.list("PRAGMA quick_check(1)", row -> row.getString(1)))
          .equals(List.of("ok"));
    } catch (SqlFailure e) {
      if (e.is(SqlFailure.Cause.DAMAGE)) {
        return false;
      }
      throw e;
    }
  }

  boolean isOpen() {
    return !closed;
  }

  @Override
  public void close() {
    turn.lock();
    try {
      closed = true;
      session.close();
      connection.close();
    } catch (SQLException e) {
      throw SqlFailure.of(e);
    } finally {
      turn.unlock();
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new SqlFailure("it has been closed");
    }
  }

  private void rollBack() {
    session.ended(false);
    // The driver does not let a statement that has failed run again.
    session.close();
    try {
      session.execute("ROLLBACK");
    } catch (SqlFailure e) {
      // SQLite has rolled back already.
    }
  }
}
