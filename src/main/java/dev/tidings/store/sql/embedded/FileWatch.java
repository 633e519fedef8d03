package dev.tidings.store.sql.embedded;

import dev.tidings.store.file.DataFolder;
import dev.tidings.store.sql.SqlFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Notices when an open store's files are taken away or damaged. Thread-safe. */
final class FileWatch {
  private static final Logger LOG = Logger.getLogger(FileWatch.class.getName());

  /** In a larger file damage is sought only if some was met, since the start waits for that. */
  private static final long ALWAYS_CHECKED_BYTES = 64 << 20;

  private static final String DAMAGED =
      "the file is damaged. Stop the application, and then restore a backup or repair it as"
          + " \"Storage\" in the manual says";

  private final StoreFiles files;
  private final List<Optional<Object>> opened;
  private volatile boolean damaged;

  /** Call it once the files are open. */
  FileWatch(StoreFiles files, boolean damaged) {
    this.files = files;
    this.damaged = damaged;
    opened = identities();
  }

  /** Whether a store that is being opened shows damage. */
  static boolean findsDamage(StoreFiles files, SqliteConnection connection) throws IOException {
    if (StoreFiles.sizeOf(files.database()) > ALWAYS_CHECKED_BYTES
        && !Files.exists(files.damageMark())) {
      return false;
    }
    boolean sound = connection.isSound();
    if (sound) {
      Files.deleteIfExists(files.damageMark());
    }
    return !sound;
  }

  /** Fails for good once there is damage, which further writes could spread. */
  void requireSound() {
    if (!damaged && StoreFiles.sizeOf(files.database()) == 0 && isInPlace()) {
      markDamaged();
    }
    if (damaged) {
      throw new SqlFailure(DAMAGED);
    }
  }

  /**
   * Fails if the next start would not find what is stored now. The open files still work, so the
   * messages in them go on being sent.
   */
  void requireInPlace() {
    if (!isInPlace()) {
      throw new SqlFailure(
          "its files were removed or replaced while it was open. Restart the application once the"
              + " waiting messages have gone");
    }
  }

  boolean isInPlace() {
    return identities().equals(opened);
  }

  /** Takes note of a failure, and returns the one to report. */
  SqlFailure noted(SqlFailure failure) {
    if (!failure.is(SqlFailure.Cause.DAMAGE)) {
      return failure;
    }
    markDamaged();
    return new SqlFailure(DAMAGED);
  }

  private void markDamaged() {
    damaged = true;
    try {
      DataFolder.createFile(files.damageMark());
    } catch (IOException e) {
      LOG.log(Level.WARNING, "The store's damage could not be noted for the next start", e);
    }
  }

  private List<Optional<Object>> identities() {
    return List.of(identity(files.database()), identity(files.log()));
  }

  /** Windows has no file keys, and lets nobody remove an open file. */
  private static Optional<Object> identity(Path file) {
    try {
      Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
      return Optional.of(key == null ? file : key);
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
