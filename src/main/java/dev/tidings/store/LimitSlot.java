package dev.tidings.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A row of {@code tidings_limit}: one of a recipient's slots under the limit of this period.
 *
 * @param owner a digest of the id of the message that has taken it
 */
record LimitSlot(long recipient, long millis, int number, int owner, long lapsesAt) {
  static final String COLUMNS = "recipient, millis, slot, owner, lapses_at";

  /** What follows the verb of an insert of {@link #values}. */
  static final String INTO = " INTO tidings_limit (" + COLUMNS + ") VALUES (?, ?, ?, ?, ?)";

  static LimitSlot read(ResultSet row) throws SQLException {
    return new LimitSlot(
        row.getLong(1), row.getLong(2), row.getInt(3), row.getInt(4), row.getLong(5));
  }

  Object[] key() {
    return new Object[] {recipient, millis, number};
  }

  Object[] values() {
    return new Object[] {recipient, millis, number, owner, lapsesAt};
  }

  LimitSlot freed() {
    return new LimitSlot(recipient, millis, number, owner, 0);
  }

  /** The slots of both lists, with the newer one wherever both have a key. */
  static List<LimitSlot> latest(List<LimitSlot> older, List<LimitSlot> newer) {
    if (older.isEmpty() || newer.isEmpty()) {
      return older.isEmpty() ? newer : older;
    }
    Map<List<Object>, LimitSlot> byKey = new HashMap<>();
    Stream.concat(older.stream(), newer.stream()).forEach(it -> byKey.put(List.of(it.key()), it));
    return List.copyOf(byKey.values());
  }
}
