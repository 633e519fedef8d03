package dev.tidings.store.sql.embedded;

import dev.tidings.engine.store.CallRefusedException;
import dev.tidings.engine.thread.Clock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Schema;
import dev.tidings.store.file.SettingsFile;
import dev.tidings.store.sql.Database;
import dev.tidings.store.sql.GroupCommit;
import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.SqlFailure;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes stores whose SQLite database is in memory. */
public final class MemoryStores {
  private MemoryStores() {}

  /**
   * A store that keeps a sixteenth of {@code heap} each of keys and of history, past which the
   * oldest go. It has room for a quarter of {@code heap} in messages and dead letters beside those.
   *
   * @param settingsFile where live changes outlast the process; it is made at the first change
   */
  public static MessageStore open(Clock clock, @Nullable Path settingsFile, long heap) {
    Database database = new MemoryDatabase(clock, heap / 4 + 2 * (heap / 16));
    return MessageStore.inMemory(
        database, clock, heap / 16, settingsFile == null ? null : new SettingsFile(settingsFile));
  }

  /** By the size of this JVM's heap. */
  public static MessageStore open(Clock clock, @Nullable Path settingsFile) {
    return open(clock, settingsFile, Runtime.getRuntime().maxMemory());
  }

  private static final class MemoryDatabase implements Database {
    private static final String NAME = "The memory store";
    private static final String BYTES_IN_USE =
        "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";

    private final SqliteConnection connection;
    private final GroupCommit commits;
    private final long maxBytes;

    MemoryDatabase(Clock clock, long maxBytes) {
      this.maxBytes = maxBytes;
      try {
        connection = SqliteConnection.inMemory(clock);
        Schema.migrate(NAME, connection::transact);
      } catch (SqlFailure e) {
        throw e.unavailable(NAME);
      }
      commits = new GroupCommit(connection::transact, false);
    }

    @Override
    public <T> T write(Function<Session, T> work) {
      try {
        return commits.run(work);
      } catch (SqlFailure e) {
        throw e.unavailable(NAME);
      }
    }

    @Override
    public <T> T read(Function<Session, T> work) {
      return write(work);
    }

    @Override
    public <T> T admit(long bytes, boolean light, Function<Session, T> work) {
      return write(
          session -> {
            if (session.number(BYTES_IN_USE).orElseThrow() + bytes > maxBytes) {
              throw new CallRefusedException(
                  "The memory store is full: its messages, dead letters, keys and history may take "
                      + (maxBytes >> 20)
                      + " MiB, which is three eighths of the heap's size. Use Store=embedded, a lower"
                      + " MaxQueueSize or a larger heap");
            }
            return work.apply(session);
          });
    }

    @Override
    public boolean outlastsProcess() {
      return false;
    }

    @Override
    public void close() {
      connection.close();
    }
  }
}
