package dev.tidings.store.sql.embedded;

import dev.tidings.StoreUnavailableException;
import dev.tidings.store.Schema;
import dev.tidings.store.file.FolderLock;
import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.SqlFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The command that replaces a damaged embedded store by a copy of all that can still be read. */
public final class StoreRepair {
  private StoreRepair() {}

  /** Takes the store's folder. */
  @SuppressWarnings("SystemOut") // It is a command.
  public static void main(String[] arguments) {
    if (arguments.length != 1) {
      System.err.println("Give one argument: the folder that holds " + StoreFiles.NAME);
      System.exit(2);
    }
    try {
      System.out.println(repair(Path.of(arguments[0])));
    } catch (IOException | SqlFailure | StoreUnavailableException e) {
      System.err.println("The store was not repaired: " + e.getMessage());
      System.exit(1);
    }
  }

  /** Returns a report. */
  static String repair(Path folder) throws IOException {
    StoreFiles files = new StoreFiles(folder.toAbsolutePath());
    if (!Files.isRegularFile(files.database())) {
      throw new IOException("there is no " + files.database());
    }
    Path kept = files.folder().resolve(StoreFiles.NAME + ".damaged");
    if (Files.exists(kept)) {
      throw new IOException("first move " + kept + " away, which an earlier repair left");
    }
    FolderLock lock = EmbeddedStores.awaitLock(folder, "The embedded store " + files.database());
    try (lock) {
      files.refuseRemains();
      String report = copyToDraft(files);
      // Whoever repairs it may not be the user that the server runs as.
      Files.setOwner(files.draft(), Files.getOwner(files.database()));
      Files.copy(files.database(), kept, StandardCopyOption.COPY_ATTRIBUTES);
      files.adoptDraft();
      return report + "The old file is now " + kept + ". It holds messages, so delete it soon.";
    }
  }

  private static String copyToDraft(StoreFiles files) throws IOException {
    try (SqliteConnection damaged = SqliteConnection.toDamaged(files.database());
        SqliteConnection draft = SqliteConnection.toNew(files.newDraft())) {
      return damaged.exclusively(from -> draft.transact(to -> copy(from, to)));
    }
  }

  /** The search index is not copied: its triggers build it anew from the entries that are saved. */
  private static String copy(Session from, Session to) {
    String ours =
        " FROM sqlite_schema WHERE name LIKE 'tidings%' AND name NOT GLOB 'tidings_search_*'";
    from.texts("SELECT sql" + ours + " ORDER BY type <> 'table'").forEach(to::execute);
    StringBuilder report = new StringBuilder();
    for (String table : from.texts("SELECT name" + ours + " AND type = 'table' AND rootpage > 0")) {
      report.append(new TableSalvage(from, to, table).run()).append(System.lineSeparator());
    }
    Schema.mend(to);
    return report.toString();
  }
}
