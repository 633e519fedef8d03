package dev.tidings.store.sql.embedded;

import dev.tidings.store.sql.SqlFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import org.sqlite.SQLiteJDBCLoader;

/** SQLite's native library, which its driver unpacks into a temporary folder. */
final class SqliteLibrary {
  private SqliteLibrary() {}

  /** Loads it, or fails with the cause, which the driver would keep to itself. */
  static void load() {
    try {
      SQLiteJDBCLoader.initialize();
    } catch (Exception | LinkageError e) {
      String property =
          System.getProperty("org.sqlite.tmpdir") == null ? "java.io.tmpdir" : "org.sqlite.tmpdir";
      Path folder = Path.of(System.getProperty(property));
      throw new SqlFailure(
          ("SQLite's native library cannot be loaded from %s (%s), which %s. Start Java with"
                  + " -Dorg.sqlite.tmpdir set to a folder that it can write to and run code from")
              .formatted(folder, property, trouble(folder)));
    }
  }

  private static String trouble(Path folder) {
    if (!Files.isDirectory(folder)) {
      return Files.exists(folder) ? "is not a folder" : "does not exist";
    } else if (!Files.isWritable(folder)) {
      return "cannot be written to";
    }
    return "may be full or mounted noexec, unless the driver has no library for "
        + System.getProperty("os.name")
        + " on "
        + System.getProperty("os.arch");
  }
}
