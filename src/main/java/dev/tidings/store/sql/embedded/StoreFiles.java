package dev.tidings.store.sql.embedded;

import dev.tidings.store.file.DataFolder;
import dev.tidings.store.sql.SqlFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files of one embedded store. Whoever changes them holds the folder's lock. */
record StoreFiles(Path folder) {
  static final String NAME = "tidings.db";

  Path database() {
    return folder.resolve(NAME);
  }

  /** SQLite's write-ahead log, which has the latest commits. */
  Path log() {
    return folder.resolve(NAME + "-wal");
  }

  /** It is there from when damage is met until a start finds none. */
  Path damageMark() {
    return folder.resolve("damage-found");
  }

  /** Where a new database is made, so that {@link #database} is never there in part. */
  Path draft() {
    return folder.resolve(NAME + ".new");
  }

  /** Refuses what SQLite would take for a new store, and whose log it would delete. */
  void refuseRemains() {
    boolean exists = Files.exists(database());
    if (exists && sizeOf(database()) == 0) {
      throw new SqlFailure(
          "the file has been cut to 0 bytes. Restore a backup, or remove the folder to start with"
              + " an empty store");
    } else if (!exists && sizeOf(log()) > 0) {
      throw new SqlFailure(
          "the file has gone, but its write-ahead log is there. Put the file back, or remove the"
              + " folder to start with an empty store");
    }
  }

  /** Makes an empty {@link #draft}, in place of any that a crash left. */
  Path newDraft() throws IOException {
    discardDraft();
    DataFolder.createFile(draft());
    return draft();
  }

  void discardDraft() throws IOException {
    for (String suffix : List.of("-wal", "-shm", "-journal", "")) {
      Files.deleteIfExists(folder.resolve(draft().getFileName() + suffix));
    }
  }

  /** Makes the draft the database. Neither may be open. */
  void adoptDraft() throws IOException {
    if (Files.exists(log()) && sizeOf(log()) > 0) {
      throw new IOException("another program has " + database() + " open");
    }
    DataFolder.replace(database(), draft());
  }

  /** 0 if it is not there. */
  static long sizeOf(Path file) {
    return file.toFile().length();
  }
}
