package dev.tidings.store.sql;

import java.util.List;
import java.util.stream.Stream;

/** The rows of a table that a condition picks, in the order of one of its indexes. */
public record Range(
    String table, String index, String columns, String where, String order, List<Object> values) {

  String select(String what, String from) {
    return "SELECT " + what + " FROM " + from + " WHERE " + where + " ORDER BY " + order;
  }

  Object[] valuesAnd(Object last) {
    return Stream.concat(values.stream(), Stream.of(last)).toArray();
  }
}
