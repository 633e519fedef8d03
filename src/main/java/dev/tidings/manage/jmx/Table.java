package dev.tidings.manage.jmx;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularDataSupport;
import javax.management.openmbean.TabularType;
import org.jspecify.annotations.Nullable;

/**
 * Values of one kind as open data: one as a row, or many as a table. The first column is the key.
 */
final class Table<T> {
  private final String name;
  private final String description;
  private final List<Column<T>> columns = new ArrayList<>();

  private record Column<T>(
      String name, OpenType<?> type, String description, Function<T, @Nullable Object> value) {}

  Table(String name, String description) {
    this.name = name;
    this.description = description;
  }

  Table<T> column(
      String name, SimpleType<?> type, String description, Function<T, @Nullable Object> value) {
    columns.add(new Column<>(name, type, description, value));
    return this;
  }

  /** Adds a column that shows any value as text. */
  Table<T> text(String name, String description, Function<T, @Nullable Object> value) {
    return column(name, SimpleType.STRING, description, it -> shown(value.apply(it)));
  }

  TabularType type() {
    String[] descriptions = columns.stream().map(Column::description).toArray(String[]::new);
    OpenType<?>[] types = columns.stream().map(Column::type).toArray(OpenType<?>[]::new);
    try {
      CompositeType row = new CompositeType(name, description, names(), descriptions, types);
      return new TabularType(name + "s", description, row, new String[] {columns.get(0).name()});
    } catch (OpenDataException e) {
      throw new IllegalStateException(e);
    }
  }

  CompositeData row(T item) {
    Object[] values = columns.stream().map(it -> it.value().apply(item)).toArray();
    try {
      return new CompositeDataSupport(type().getRowType(), names(), values);
    } catch (OpenDataException e) {
      throw new IllegalStateException(e);
    }
  }

  TabularData of(List<T> items) {
    TabularData rows = new TabularDataSupport(type());
    items.forEach(item -> rows.put(row(item)));
    return rows;
  }

  private String[] names() {
    return columns.stream().map(Column::name).toArray(String[]::new);
  }

  /** Null is no text, and a map has the form that {@code set} takes. */
  static String shown(@Nullable Object value) {
    if (value instanceof Collection<?> items) {
      return items.stream().map(Table::shown).collect(Collectors.joining("; "));
    } else if (value instanceof Map<?, ?> map) {
      return shown(map.entrySet());
    }
    return value instanceof Enum<?> constant
        ? constant.name().toLowerCase(Locale.ROOT).replace('_', '-')
        : Objects.toString(value, "");
  }
}
