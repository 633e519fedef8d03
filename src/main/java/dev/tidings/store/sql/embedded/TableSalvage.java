package dev.tidings.store.sql.embedded;

import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.SqlFailure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Copies the readable rows of one table. A scan ends at the first damaged page, so it scans from
 * both ends, and then asks for each row that an index names.
 */
final class TableSalvage {
  private final Session from;
  private final Session to;
  private final String table;
  private final List<String> key;
  private final String insert;
  private final int width;

  TableSalvage(Session from, Session to, String table) {
    this.from = from;
    this.to = to;
    this.table = table;
    width = to.count("SELECT count(*) FROM pragma_table_info(?)", table);
    insert = "INSERT OR IGNORE INTO " + table + " VALUES (?" + ",?".repeat(width - 1) + ")";
    boolean withoutRowid = to.count("SELECT wr FROM pragma_table_list(?)", table) == 1;
    key =
        withoutRowid
            ? names("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", table)
            : List.of("rowid");
  }

  /** Returns a line that says what was saved. */
  String run() {
    String all = "SELECT * FROM " + table;
    if (read(all + order(key, "ASC"), this::copy)) {
      return table + ": all " + saved() + " rows saved";
    }
    read(all + order(key, "DESC"), this::copy);
    String one = all + " WHERE " + String.join(" = ? AND ", key) + " = ?";
    List<List<Object>> named = keysInIndexes();
    named.forEach(values -> read(one, this::copy, values.toArray()));
    int lost = named.size() - saved();
    return "%s: %s rows saved, %s lost".formatted(table, saved(), lost > 0 ? lost : "some");
  }

  private List<List<Object>> keysInIndexes() {
    Set<List<Object>> keys = new LinkedHashSet<>();
    for (String index : names("SELECT name FROM pragma_index_list(?) WHERE NOT partial", table)) {
      List<String> columns = names("SELECT name FROM pragma_index_info(?)", index);
      String scan =
          "SELECT %s FROM %s INDEXED BY %s".formatted(String.join(",", key), table, index);
      Session.Reader<Boolean> note = row -> keys.add(values(row, key.size()));
      if (!read(scan + order(columns, "ASC"), note)) {
        read(scan + order(columns, "DESC"), note);
      }
    }
    return List.copyOf(keys);
  }

  /** Returns whether it came to the end. */
  private boolean read(String sql, Session.Reader<Boolean> reader, Object... values) {
    try {
      from.list(sql, reader, values);
      return true;
    } catch (SqlFailure e) {
      if (!e.is(SqlFailure.Cause.DAMAGE)) {
        throw e;
      }
      // The driver does not let a statement that has failed run again.
      from.close();
      return false;
    }
  }

  private boolean copy(ResultSet row) throws SQLException {
    return to.update(insert, values(row, width).toArray()) > 0;
  }

  private int saved() {
    return to.count("SELECT count(*) FROM " + table);
  }

  private List<String> names(String sql, String of) {
    return to.list(sql, row -> row.getString(1), of);
  }

  private static List<Object> values(ResultSet row, int count) throws SQLException {
    List<Object> values = new ArrayList<>(count);
    for (int i = 1; i <= count; i++) {
      values.add(row.getObject(i));
    }
    return values;
  }

  private static String order(List<String> columns, String direction) {
    return " ORDER BY " + String.join(" " + direction + ", ", columns) + " " + direction;
  }
}
