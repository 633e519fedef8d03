package dev.tidings.store.sql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The writes that a {@link Session} has not sent yet. Not thread-safe.
 *
 * <p>Rows for one table share a statement, and so may pass rows for another, or a statement that is
 * about other tables alone.
 */
final class HeldWrites {
  private final Dialect dialect;
  private final List<Command> commands = new ArrayList<>();
  private final Map<Insert, List<Object[]>> newRows = new LinkedHashMap<>();

  HeldWrites(Dialect dialect) {
    this.dialect = dialect;
  }

  <T> void addRows(Insert insert, List<T> items, Function<T, Object[]> values) {
    for (T item : items) {
      newRows.computeIfAbsent(insert, any -> new ArrayList<>()).add(values.apply(item));
    }
  }

  void add(Command command) {
    closeRows();
    commands.add(command);
  }

  /** Whether what it holds must run before this statement. */
  boolean mustPrecede(String sql) {
    return !commands.isEmpty()
        || !sql.contains("tidings_")
        || newRows.keySet().stream().anyMatch(insert -> sql.contains(insert.table()));
  }

  /** Gives up all that it holds, in the order in which that must run. */
  List<Command> take() {
    closeRows();
    List<Command> all = List.copyOf(commands);
    commands.clear();
    return all;
  }

  /** Keeps only the statements without values, such as savepoints. */
  void dropWrites() {
    commands.removeIf(command -> command.values().length > 0);
    newRows.clear();
  }

  void clear() {
    commands.clear();
    newRows.clear();
  }

  private void closeRows() {
    newRows.forEach((insert, rows) -> commands.addAll(dialect.inserts(insert, rows)));
    newRows.clear();
  }
}
