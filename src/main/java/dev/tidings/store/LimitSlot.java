package dev.tidings.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A row of {@code tidings_limit}: one of a recipient's slots under the limit of this period.
 *
 * @param owner a digest of the id of the message that has taken it
 */
record LimitSlot(long recipient, long millis, int number, int owner, long lapsesAt) {
  static final String COLUMNS = "recipient, millis, slot, owner, lapses_at";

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

  /** One recipient's slots, with this in place of any of the same key. */
  List<LimitSlot> over(List<LimitSlot> others) {
    List<LimitSlot> all = new ArrayList<>(others);
    all.removeIf(it -> it.millis == millis && it.number == number);
    all.add(this);
    return all;
  }
}
