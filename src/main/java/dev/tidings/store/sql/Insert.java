package dev.tidings.store.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/** The table that new rows go to, and the columns that their values are for. */
public final class Insert {
  private final String table;
  private final List<String> columns;
  private final String target;

  /** {@code columns} has a comma and a space between names. */
  public Insert(String table, String columns) {
    this.table = table;
    this.columns = List.of(columns.split(", ", -1));
    target = " INTO " + table + " (" + columns + ")";
  }

  String table() {
    return table;
  }

  public List<String> columns() {
    return columns;
  }

  /** One statement that begins with {@code verb}, and lists the rows. */
  Command values(String verb, List<Object[]> rows) {
    List<Integer> bound = new ArrayList<>();
    String row = "(" + terms(rows, bound, column -> "?") + ")";
    Object[] values = new Object[rows.size() * bound.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = rows.get(i / bound.size())[bound.get(i % bound.size())];
    }
    return new Command(
        verb + target + " VALUES " + row + ("," + row).repeat(rows.size() - 1), values);
  }

  /** What follows the verb. */
  String target() {
    return target;
  }

  /**
   * What stands for each column. Most columns of most rows are 0 or empty, and binding is dear. So
   * where all rows agree on that it is written out. The other columns are added to {@code bound}.
   */
  String terms(List<Object[]> rows, List<Integer> bound, IntFunction<String> parameter) {
    StringJoiner terms = new StringJoiner(",");
    for (int column = 0; column < columns.size(); column++) {
      if (isBlank(rows, column)) {
        terms.add(rows.get(0)[column] instanceof String ? "''" : "0");
      } else {
        bound.add(column);
        terms.add(parameter.apply(column));
      }
    }
    return terms.toString();
  }

  private static boolean isBlank(List<Object[]> rows, int column) {
    for (Object[] row : rows) {
      if (!(row[column].equals("") || (row[column] instanceof Number it && it.longValue() == 0))) {
        return false;
      }
    }
    return true;
  }
}
