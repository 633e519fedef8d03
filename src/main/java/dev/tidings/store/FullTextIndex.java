package dev.tidings.store;

import dev.tidings.store.sql.Session;
import java.util.List;
import java.util.TreeSet;

/**
 * {@code tidings_search}: SQLite's index of the history's terms, which triggers keep in step. It
 * gives matches by rowid, so each entry's rowid, its place, begins with the time of its id.
 */
record FullTextIndex(Session session) {
  private static final int BITS_WITHIN_A_MILLI = 21;
  private static final long LAST_MILLI = (Long.MAX_VALUE >> BITS_WITHIN_A_MILLI) - 1000;
  private static final int PAGES_A_MERGE = 200;

  /** Free places for entries with these ids, which are in order. */
  long[] places(List<String> ids) {
    long[] places = new long[ids.size()];
    long next = -1;
    for (int i = 0; i < places.length; i++) {
      next = Math.max(next, firstPlace(ids.get(i)));
      while (next == startOfMilli(next)) {
        long end = next + (1L << BITS_WITHIN_A_MILLI);
        String sql =
            "SELECT coalesce(max(place), ?) FROM tidings_history WHERE place > ? AND place < ?";
        next = session.number(sql, next, next, end).orElseThrow() + 1;
      }
      places[i] = next++;
    }
    return places;
  }

  /** The last {@code max} ids in the range that have this term, last first. */
  List<String> ids(String term, IdRange range, int max) {
    String sql =
        "SELECT h.place, h.id FROM tidings_search s CROSS JOIN tidings_history h ON h.place = s.rowid"
            + " WHERE tidings_search MATCH ? AND s.rowid >= ? AND s.rowid < ? ORDER BY s.rowid DESC";
    long from = firstPlace(range.from());
    long before = firstPlace(range.before()) + (1L << BITS_WITHIN_A_MILLI);
    // Places are in the order of the ids only from one millisecond to the next.
    TreeSet<String> found = new TreeSet<>();
    session.atMost(
        1,
        sql,
        row -> {
          if (found.size() == max && row.getLong(1) < firstPlace(found.first())) {
            return true;
          } else if (range.has(row.getString(2))
              && found.add(row.getString(2))
              && found.size() > max) {
            found.pollFirst();
          }
          return null;
        },
        '"' + term + '"',
        from,
        before);
    return List.copyOf(found.descendingSet());
  }

  /** Has the terms that the work deletes overwritten at once. That is too slow for trimming. */
  void erasing(Runnable work) {
    command("secure-delete", 1);
    work.run();
    command("secure-delete", 0);
  }

  /**
   * Does one step of rewriting the index without the terms of deleted entries, and returns whether
   * more are needed.
   */
  boolean purge(boolean first) {
    long before = changes();
    command("merge", first ? -PAGES_A_MERGE : PAGES_A_MERGE);
    return changes() - before > 1;
  }

  private long changes() {
    return session.number("SELECT total_changes()").orElseThrow();
  }

  private void command(String name, int value) {
    session.command("INSERT INTO tidings_search (tidings_search, rank) VALUES (?, ?)", name, value);
  }

  private static long firstPlace(String idOrBound) {
    return Math.min(Ids.millis(idOrBound), LAST_MILLI) << BITS_WITHIN_A_MILLI;
  }

  private static long startOfMilli(long place) {
    return place >> BITS_WITHIN_A_MILLI << BITS_WITHIN_A_MILLI;
  }
}
