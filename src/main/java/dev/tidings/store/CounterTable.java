package dev.tidings.store;

import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Insert;
import dev.tidings.store.sql.Range;
import dev.tidings.store.sql.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code tidings_counter}. A counter has a kind and a subject, and is the sum of its rows. Adding a
 * row waits for nobody, so a counter also serves to note something about a row that may be locked.
 */
record CounterTable(Session session, String app, Ids ids) {
  private static final String TABLE = "tidings_counter";
  private static final Insert INSERT = new Insert(TABLE, "name, id, amount, lapses_at");
  private static final String OF_KIND = "name > ? AND name < ?";
  private static final int ROWS = 1000;

  /** One row. */
  record Addend(String name, String id, long amount) {
    /** What its subject ends with, after any slash. */
    String lastWord() {
      return name.substring(name.lastIndexOf('/') + 1);
    }
  }

  void add(String kind, String subject, long amount, long lapsesAt) {
    insert(name(kind, subject), amount, lapsesAt);
  }

  /** Empty if it has no rows. */
  Optional<Long> sum(String kind, String subject) {
    String sql = "SELECT amount FROM tidings_counter WHERE name = ?";
    return session.list(sql, row -> row.getLong(1), name(kind, subject)).stream().reduce(Long::sum);
  }

  /** The counters of a kind, by their subjects. */
  Map<String, Long> sums(String kind) {
    String prefix = name(kind, "");
    Map<String, Long> sums = new TreeMap<>();
    session.list(
        "SELECT name, sum(amount) FROM tidings_counter WHERE " + OF_KIND + " GROUP BY name",
        row -> sums.put(row.getString(1).substring(prefix.length()), row.getLong(2)),
        prefix,
        prefix + "~");
    return sums;
  }

  void delete(String kind, String subject) {
    session.update("DELETE FROM tidings_counter WHERE name = ?", name(kind, subject));
  }

  /** Deletes one row. */
  void delete(String kind, String subject, String id) {
    delete(List.of(new Addend(name(kind, subject), id, 0)));
  }

  /** The first rows whose subjects begin with this text, in the order of those. */
  List<Addend> first(String kind, String start, int max) {
    String prefix = name(kind, start);
    Range rows =
        new Range(
            TABLE,
            Session.PRIMARY,
            "name, id, amount",
            OF_KIND,
            "name, id",
            List.of(prefix, prefix + "~"));
    return session.page(rows, max, Locking.NONE, CounterTable::read);
  }

  /** Replaces the rows of each counter of a kind that never lapses by one row with their sum. */
  void compact(String kind) {
    String prefix = name(kind, "");
    List<Addend> rows = lock(OF_KIND, "name, id", Integer.MAX_VALUE, prefix, prefix + "~");
    for (List<Addend> counter :
        rows.stream().collect(Collectors.groupingBy(Addend::name)).values()) {
      long sum = counter.stream().mapToLong(Addend::amount).sum();
      if (counter.size() > 1 || sum == 0) {
        delete(counter);
      }
      if (counter.size() > 1 && sum != 0) {
        insert(counter.get(0).name(), sum, MessageRecord.NEVER);
      }
    }
  }

  /**
   * Deletes some of the rows that had lapsed by this time, and the content that they stand for.
   * Returns whether there may be more.
   */
  boolean forget(long time, ContentTable contents) {
    String where = "lapses_at <= ? AND lapses_at < " + MessageRecord.NEVER;
    List<Addend> lapsed = lock(where, "lapses_at", ROWS, time);
    delete(lapsed);
    contents.delete(
        lapsed.stream()
            .filter(
                it -> it.name().contains("/" + KeptContent.LAPSES + "/") && Ids.isId(it.lastWord()))
            .map(Addend::lastWord)
            .toList());
    return lapsed.size() == ROWS;
  }

  private static Addend read(ResultSet row) throws SQLException {
    return new Addend(row.getString(1), row.getString(2), row.getLong(3));
  }

  private List<Addend> lock(String where, String order, int max, Object... values) {

    return session.list(
        "SELECT name, id, amount FROM tidings_counter WHERE %s ORDER BY %s LIMIT ?%s"
            .formatted(where, order, session.dialect().suffix(Locking.SKIP)),
        CounterTable::read,
        Stream.concat(Stream.of(values), Stream.of(max)).toArray());
  }

  private void delete(List<Addend> rows) {
    session
        .dialect()
        .deleteKeys(
            session, TABLE, List.of("name", "id"), rows, it -> new Object[] {it.name(), it.id()});
  }

  private void insert(String name, long amount, long lapsesAt) {
    session.insert(INSERT, List.of(name), it -> new Object[] {it, ids.next(), amount, lapsesAt});
  }

  private String name(String kind, String subject) {
    return app + "/" + kind + "/" + subject;
  }
}
