package dev.tidings.store;

import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Range;
import dev.tidings.store.sql.Session;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The ids from {@code from} up to, and without, {@code before}. A search reads them last first. */
record IdRange(String from, String before) {
  static final IdRange ALL = new IdRange("", "~");

  boolean has(String id) {
    return id.compareTo(from) >= 0 && id.compareTo(before) < 0;
  }

  /** The last {@code max} that a condition picks, by an index that has them in order. */
  List<String> newest(
      Session session, String table, String index, int max, String where, Object... values) {
    Range rows =
        new Range(table, index, "id", where + " AND id >= ? AND id < ?", "id DESC", and(values));
    return session.page(rows, max, Locking.NONE, row -> row.getString(1));
  }

  /**
   * Like {@link #newest}, where the index has them in another order. The function keeps a planner
   * that is told to avoid sorting from reading the whole table by its primary key instead.
   */
  List<String> sorted(Session session, String table, int max, String where, Object... values) {
    List<Object> all = and(values);
    all.add(max);
    String sql =
        "SELECT id FROM %s WHERE %s AND lower(id) >= ? AND lower(id) < ? ORDER BY lower(id) DESC LIMIT ?";
    return session.texts(sql.formatted(table, where), all.toArray());
  }

  /** The last {@code max} of several such lists. */
  static List<String> merge(Stream<List<String>> lists, int max) {
    return lists
        .flatMap(List::stream)
        .distinct()
        .sorted(Comparator.reverseOrder())
        .limit(max)
        .toList();
  }

  private List<Object> and(Object[] values) {
    List<Object> all = new ArrayList<>(List.of(values));
    all.addAll(List.of(from, before));
    return all;
  }
}
