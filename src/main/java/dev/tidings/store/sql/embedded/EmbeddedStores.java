package dev.tidings.store.sql.embedded;

import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.thread.Clock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Schema;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.file.FolderLock;
import dev.tidings.store.sql.Database;
import dev.tidings.store.sql.SqlFailure;
import dev.tidings.store.sql.Transactions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Opens stores in one SQLite file each, which only one process may have open. */
public final class EmbeddedStores {
  private static final int AUTO_VACUUM_INCREMENTAL = 2;
  private static final Logger LOG = Logger.getLogger(EmbeddedStores.class.getName());

  /** Another application may be looking into the store, as {@link #abandoned} does. */
  private static final Duration LOCK_PATIENCE = Duration.ofSeconds(3);

  private static final Duration LOCK_POLL = Duration.ofMillis(50);

  private EmbeddedStores() {}

  /**
   * Opens the store in this folder, and makes both if need be.
   *
   * @throws StoreUnavailableException if it is open elsewhere, from a newer release, or unreadable
   */
  public static MessageStore open(
      Path appFolder, Clock clock, Transactions transactions, KeyRing ring) {
    StoreFiles files = new StoreFiles(appFolder.toAbsolutePath());
    String name = "The embedded store " + files.database();
    try {
      FolderLock lock = awaitLock(appFolder, name);
      try {
        boolean damaged = !prepare(files, name, clock);
        List<SqliteConnection> opened = new ArrayList<>();
        try {
          opened.add(new SqliteConnection(files.database(), clock));
          opened.add(new SqliteConnection(files.database(), clock));
          FileWatch watch = new FileWatch(files, damaged);
          Database database =
              new EmbeddedDatabase(
                  name, files, lock, opened.get(0), opened.get(1), watch, transactions);
          return MessageStore.local(database, clock, ring);
        } catch (IOException | RuntimeException e) {
          opened.forEach(SqliteConnection::close);
          throw e;
        }
      } catch (IOException | RuntimeException | Error e) {
        lock.close();
        throw e;
      }
    } catch (IOException e) {
      throw new StoreUnavailableException(name + " cannot be opened: " + e, e);
    } catch (SqlFailure e) {
      throw e.unavailable(name);
    }
  }

  /**
   * The folders in the data directory whose stores hold messages or dead letters and are open
   * nowhere, each with its count by notifier. It logs and leaves out what it cannot read.
   */
  public static Map<Path, Map<String, Integer>> abandoned(Path dataDir) {
    Map<Path, Map<String, Integer>> found = new TreeMap<>();
    for (Path folder : storeFolders(dataDir)) {
      try {
        found.put(folder, heldIfClosed(folder));
      } catch (IOException | SqlFailure e) {
        LOG.log(Level.INFO, "Cannot look into the store in {0}: {1}", new Object[] {folder, e});
      }
    }
    found.values().removeIf(Map::isEmpty);
    return found;
  }

  static FolderLock awaitLock(Path folder, String name) throws IOException {
    long deadline = System.nanoTime() + LOCK_PATIENCE.toNanos();
    Optional<FolderLock> lock = FolderLock.tryTake(folder);
    while (lock.isEmpty() && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(LOCK_POLL.toNanos());
      lock = FolderLock.tryTake(folder);
    }
    return lock.orElseThrow(
        () ->
            new StoreUnavailableException(
                name
                    + " is in use by another process or application. Give each its own"
                    + " tidings.DataDir or tidings.AppName, or set Store to a DataSource that"
                    + " they share"));
  }

  /** Makes the file, or brings it up to date. Returns false, and leaves it, if it is damaged. */
  private static boolean prepare(StoreFiles files, String name, Clock clock) throws IOException {
    files.refuseRemains();
    files.discardDraft();
    if (!Files.exists(files.database())) {
      SqliteConnection.toNew(files.newDraft()).close();
      files.adoptDraft();
    }
    boolean shrinks;
    try (SqliteConnection connection = new SqliteConnection(files.database(), clock)) {
      if (FileWatch.findsDamage(files, connection)) {
        return false;
      }
      Schema.migrate(name, connection::transact);
      shrinks =
          connection.transact(it -> it.count("PRAGMA auto_vacuum") == AUTO_VACUUM_INCREMENTAL);
    }
    if (!shrinks) {
      makeShrinkable(files, name, clock);
    }
    return true;
  }

  /** A file that an older release made must be copied once, which is done before any send waits. */
  private static void makeShrinkable(StoreFiles files, String name, Clock clock)
      throws IOException {
    try {
      String draft = files.newDraft().toUri().toASCIIString();
      try (SqliteConnection connection = new SqliteConnection(files.database(), clock)) {
        connection.exclusively(
            session -> {
              session.execute(SqliteConnection.SHRINKABLE);
              return session.update("VACUUM INTO ?", draft);
            });
      }
      files.adoptDraft();
    } catch (IOException | SqlFailure e) {
      files.discardDraft();
      LOG.warning(
          name + " cannot shrink until a start has been able to copy it: " + e.getMessage());
    }
  }

  private static List<Path> storeFolders(Path dataDir) {
    if (!Files.isDirectory(dataDir)) {
      return List.of();
    }
    try (Stream<Path> folders = Files.list(dataDir)) {
      return folders
          .filter(folder -> Files.isRegularFile(folder.resolve(StoreFiles.NAME)))
          .toList();
    } catch (IOException e) {
      LOG.log(Level.INFO, "Cannot list the stores in {0}: {1}", new Object[] {dataDir, e});
      return List.of();
    }
  }

  private static Map<String, Integer> heldIfClosed(Path folder) throws IOException {
    FolderLock lock = FolderLock.tryTake(folder).orElse(null);
    if (lock == null) {
      return Map.of();
    }
    try (lock) {
      StoreFiles files = new StoreFiles(folder);
      files.refuseRemains();
      try (SqliteConnection connection = new SqliteConnection(files.database(), Clock.SYSTEM)) {
        return connection.transact(Schema::held);
      }
    }
  }
}
