package dev.tidings.store.sql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** MariaDB and MySQL. On InnoDB a scan would also wait for rows that are not yet committed. */
public final class MySqlDialect implements Dialect {
  private static final int CONNECTION_KILLED = 1927;
  private static final int RECORD_CHANGED = 1020;
  private static final int LOCK_WAIT_TIMEOUT = 1205;
  private static final int QUERY_INTERRUPTED = 1317;
  private static final int STATEMENT_TIMEOUT = 1969;
  private static final int READ_ONLY_OPTION = 1290;
  private static final int READ_ONLY_TRANSACTION = 1792;
  private static final int READ_ONLY_MODE = 1836;
  private static final int SCHEMA_LOCK_SECONDS = 600;
  private static final String SNAPSHOT_ISOLATION = "innodb_snapshot_isolation";

  private final Duration idleLimit;
  private final SchemaName schema;
  private final boolean hasSnapshotIsolation;

  private MySqlDialect(Duration idleLimit, SchemaName schema, boolean hasSnapshotIsolation) {
    this.schema = schema;
    this.idleLimit = idleLimit;
    this.hasSnapshotIsolation = hasSnapshotIsolation;
  }

  /** {@code idleLimit} frees the row locks of a node that froze inside a transaction. */
  public static MySqlDialect of(Connection connection, Duration idleLimit, SchemaName schema)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet found =
            statement.executeQuery("SHOW VARIABLES LIKE '" + SNAPSHOT_ISOLATION + "'")) {
      return new MySqlDialect(idleLimit, schema, found.next());
    }
  }

  @Override
  public String scriptFolder() {
    return "mysql";
  }

  @Override
  public OptionalLong begin(Session session) {
    // Started by name, or work that reads no table would leave the level to the next borrower.
    session.executeAll(
        setUntilLeaving(session, "wait_timeout", idleLimit.toSeconds()),
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
        "START TRANSACTION");
    return OptionalLong.empty();
  }

  /**
   * Under MariaDB's snapshot isolation, locking a row that is newer than the snapshot would roll
   * back the caller's whole transaction. Its own statements keep that check.
   */
  @Override
  public void join(Session session) {
    String savepoint = "SAVEPOINT " + Session.SAVEPOINT;
    if (hasSnapshotIsolation) {
      session.executeAll(setUntilLeaving(session, SNAPSHOT_ISOLATION, 0), savepoint);
    } else {
      session.execute(savepoint);
    }
  }

  @Override
  public long sessionId(Session session) {
    return session.number("SELECT CONNECTION_ID()").orElseThrow();
  }

  @Override
  public long now(Session session) {
    return session
        .number(
            "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(6)) DIV 1000")
        .orElseThrow();
  }

  @Override
  public SchemaName schema() {
    return schema;
  }

  @Override
  public boolean hasTable(Session session, String table) {
    String sql =
        "SELECT count(*) FROM information_schema.tables"
            + " WHERE table_schema = "
            + database()
            + " AND table_name = ?";
    return session.count(sql, table) > 0;
  }

  @Override
  public <T> T withSchemaLock(Session session, Supplier<T> work) {
    String lock = "CONCAT('tidings:', CRC32(" + database() + "))";
    if (session.count("SELECT GET_LOCK(" + lock + ", ?)", SCHEMA_LOCK_SECONDS) != 1) {
      throw new SqlFailure("another node is still changing the tables");
    }
    try {
      return work.get();
    } finally {
      session.execute("DO RELEASE_LOCK(" + lock + ")");
    }
  }

  @Override
  public SqlFailure.Cause classify(SQLException e) {
    // MySQL's driver refuses a write in a read-only session by itself, with no code.
    if ("S1009".equals(e.getSQLState()) && String.valueOf(e.getMessage()).contains("read-only")) {
      return SqlFailure.Cause.READ_ONLY;
    }
    return switch (e.getErrorCode()) {
      case CONNECTION_KILLED -> SqlFailure.Cause.DISCONNECT;
      case RECORD_CHANGED -> SqlFailure.Cause.CONFLICT;
      case LOCK_WAIT_TIMEOUT, QUERY_INTERRUPTED, STATEMENT_TIMEOUT -> SqlFailure.Cause.TIMEOUT;
      case READ_ONLY_OPTION, READ_ONLY_TRANSACTION, READ_ONLY_MODE -> SqlFailure.Cause.READ_ONLY;
      default -> SqlFailure.standardCause(e);
    };
  }

  @Override
  public <T> List<T> page(
      Session session, Range range, int max, Locking locking, Session.Reader<T> reader) {
    String from = indexed(range.table(), range.index());
    return locking == Locking.NONE
        ? session.list(
            range.select(range.columns(), from) + " LIMIT ?", reader, range.valuesAnd(max))
        : findThenLock(session, range, max, locking, reader);
  }

  /** Such a lock belongs to the session, and so is given back once the transaction has ended. */
  @Override
  public List<Long> tryLock(Session session, List<Long> names) {
    List<Long> taken = new ArrayList<>();
    for (List<Long> part : Session.parts(names, 100)) {
      session.onLeaving("DO " + each(part, "RELEASE_LOCK('tidings:%s')", ", "));
      String sql = each(part, "SELECT %1$s, GET_LOCK('tidings:%1$s', 0)", " UNION ALL ");
      taken.addAll(session.list(sql, row -> row.getInt(2) == 1 ? row.getLong(1) : null));
    }
    return taken;
  }

  @Override
  public void deleteIds(Session session, String table, List<String> ids) {
    deleteKeys(session, table, List.of("id"), ids, id -> new Object[] {id});
  }

  /** No hint keeps its DELETE from scanning a small table for a list of keys, but a join does. */
  @Override
  public <T> void deleteKeys(
      Session session, String table, List<String> key, List<T> rows, Function<T, Object[]> values) {
    for (List<Object[]> part : Session.parts(rows.stream().map(values).toList(), 100)) {
      StringJoiner row = new StringJoiner(", ", "SELECT ", "");
      for (int i = 0; i < key.size(); i++) {
        String value =
            part.get(0)[i] instanceof String ? "CONVERT(? USING ascii) COLLATE ascii_bin" : "?";
        row.add(value + " AS " + key.get(i));
      }
      session.defer(
          "DELETE %s FROM (%s) gone STRAIGHT_JOIN %s ON %s"
              .formatted(
                  table,
                  String.join(" UNION ALL ", Collections.nCopies(part.size(), row.toString())),
                  keyed(table),
                  key.stream()
                      .map(it -> table + "." + it + " = gone." + it)
                      .collect(Collectors.joining(" AND "))),
          part.stream().flatMap(Stream::of).toArray());
    }
  }

  @Override
  public String upsert(String insert, String key, String assignments) {
    return insert + " ON DUPLICATE KEY UPDATE " + assignments;
  }

  /** A locking read, because a caller's snapshot may be older than the row. */
  @Override
  public String upsertAndRead(
      Session session, String upsert, String table, String key, String column, Object... values) {
    session.update(upsert, values);
    String select = "SELECT %s FROM %s WHERE %s = ? FOR UPDATE".formatted(column, table, key);
    return session.first(select, row -> row.getString(1), values[0]).orElseThrow();
  }

  @Override
  public String keyed(String table) {
    return indexed(table, Session.PRIMARY);
  }

  /**
   * InnoDB also locks the row after a range. That is the first message of another queue, whose
   * handler would pass over it and so send out of order. So rows are locked by their ids.
   */
  private <T> List<T> findThenLock(
      Session session, Range range, int max, Locking locking, Session.Reader<T> reader) {
    String find = range.select("id", indexed(range.table(), range.index())) + " LIMIT ?";
    String lock =
        "SELECT %s FROM %s WHERE %s AND %s%s"
            .formatted(
                range.columns(), keyed(range.table()), range.where(), Session.IDS, suffix(locking));
    List<T> locked = new ArrayList<>();
    Set<String> tried = new HashSet<>();
    Session.Reader<String> untried = row -> tried.add(row.getString(1)) ? row.getString(1) : null;
    while (locked.size() < max) {
      int wanted = max - locked.size();
      List<String> ids =
          session.atMost(wanted, find, untried, range.valuesAnd((long) wanted + tried.size()));
      Map<String, T> found = new HashMap<>();
      session.listIds(
          lock,
          row -> found.put(row.getString("id"), reader.read(row)),
          ids,
          range.values().toArray());
      ids.stream().map(found::get).filter(Objects::nonNull).forEach(locked::add);
      if (ids.size() < wanted) {
        break;
      }
    }
    return locked;
  }

  /** Returns the statement that sets it. No variable can be set for one transaction alone. */
  private static String setUntilLeaving(Session session, String variable, long value) {
    session.onLeaving("SET SESSION " + variable + " = @tidings_old, @tidings_old = NULL");
    return "SET @tidings_old = @@session.%1$s, SESSION %1$s = %2$s".formatted(variable, value);
  }

  private static String indexed(String table, String index) {
    return table + " FORCE INDEX (" + index + ")";
  }

  private static String each(List<Long> names, String form, String separator) {
    return names.stream().map(form::formatted).collect(Collectors.joining(separator));
  }

  private String database() {
    return schema.isSet() ? "'" + schema.name() + "'" : "DATABASE()";
  }
}
