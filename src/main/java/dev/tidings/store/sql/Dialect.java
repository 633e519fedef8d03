package dev.tidings.store.sql;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What differs between databases, as whole operations. A new database needs one such class and its
 * scripts. The defaults are standard SQL.
 *
 * <p>A queue swings between empty and huge faster than statistics follow, so each dialect holds its
 * planner to the indexes.
 */
public interface Dialect {

  /** What a query does about the rows that it reads. */
  enum Locking {
    NONE,
    /** Locks them, and waits for those that others have locked. */
    WAIT,
    /** Locks them, and passes over those that others have locked. */
    SKIP
  }

  /** The folder of its scripts. */
  String scriptFolder();

  default SchemaName schema() {
    return SchemaName.NONE;
  }

  /** What a text column holds for a text that may have any character. */
  default String toColumn(String text) {
    return text;
  }

  /** The reverse of {@link #toColumn}. */
  default String fromColumn(String stored) {
    return stored;
  }

  /** Sets up one of the store's own transactions. Returns the time too, if that costs nothing. */
  OptionalLong begin(Session session);

  /** Sets {@link Session#SAVEPOINT} in a caller's transaction, and readies that for the store. */
  default void join(Session session) {
    session.defer("SAVEPOINT " + Session.SAVEPOINT);
  }

  /** After {@link #join}: has the work fail before it writes, unless a transaction is open. */
  default void requireTransaction(Session session) {
    session.defer("ROLLBACK TO SAVEPOINT " + Session.SAVEPOINT);
  }

  /** Whether the transaction fails to write a row that another has committed since it began. */
  default boolean isHeldToSnapshot(Session session) {
    return false;
  }

  /** Statements that add these rows, in this order. */
  default List<Command> inserts(Insert insert, List<Object[]> rows) {
    return Session.parts(rows, 50).stream().map(part -> insert.values("INSERT", part)).toList();
  }

  /** Runs statements in order, and none after one that fails. */
  default void run(Session session, List<Command> commands) {
    for (Command command : commands) {
      if (command.values().length == 0) {
        session.execute(command.sql());
      } else {
        session.command(command.sql(), command.values());
      }
    }
  }

  /** What the database calls the session that a connection has now. */
  long sessionId(Session session);

  /** The database's time, in milliseconds since 1970. */
  long now(Session session);

  boolean hasTable(Session session, String table);

  /** Does the work while no other session does such work. */
  <T> T withSchemaLock(Session session, Supplier<T> work);

  SqlFailure.Cause classify(SQLException e);

  /**
   * Takes those of the named locks that no other transaction has, until this one ends, and returns
   * them. It never waits, and so cannot deadlock. With one writer, all are free.
   */
  default List<Long> tryLock(Session session, List<Long> names) {
    return names;
  }

  /** Whether the database keeps the history's search index itself, in {@code tidings_search}. */
  default boolean hasFullTextIndex() {
    return false;
  }

  /** The first {@code max} rows of a range that {@code reader} does not pass over. */
  default <T> List<T> page(
      Session session, Range range, int max, Locking locking, Session.Reader<T> reader) {
    String sql = range.select(range.columns(), range.table()) + " LIMIT ?" + suffix(locking);
    return session.list(sql, reader, range.valuesAnd(max));
  }

  /** The rows that have these ids, in any order. */
  default <T> List<T> byIds(
      Session session,
      String table,
      String columns,
      List<String> ids,
      Locking locking,
      Session.Reader<T> reader) {
    String sql = "SELECT " + columns + " FROM " + keyed(table) + " WHERE " + Session.IDS;
    return session.listIds(sql + suffix(locking), reader, ids);
  }

  default void deleteIds(Session session, String table, List<String> ids) {
    session.updateIds("DELETE FROM " + table + " WHERE " + Session.IDS, ids);
  }

  /** Deletes rows by the values of the columns of their primary key. */
  default <T> void deleteKeys(
      Session session, String table, List<String> key, List<T> rows, Function<T, Object[]> values) {
    session.updateEach(
        "DELETE FROM " + table + " WHERE " + String.join(" = ? AND ", key) + " = ?", rows, values);
  }

  /** An insert that makes these assignments instead, if the columns of {@code key} are taken. */
  default String upsert(String insert, String key, String assignments) {
    return insert + " ON CONFLICT (" + key + ") DO UPDATE SET " + assignments;
  }

  /**
   * Runs an {@link #upsert}, and returns a column of the row as it then is. The first value is that
   * of the one column {@code key}.
   */
  default String upsertAndRead(
      Session session, String upsert, String table, String key, String column, Object... values) {
    return session
        .first(upsert + " RETURNING " + column, row -> row.getString(1), values)
        .orElseThrow();
  }

  /** What takes the place of {@link Session#IN}. It adds its parameters to {@code values}. */
  default String matchIds(List<String> ids, List<Object> values) {
    values.addAll(ids);
    return " IN (?" + ",?".repeat(ids.size() - 1) + ")";
  }

  /** The table, to be read through its primary key. */
  default String keyed(String table) {
    return table;
  }

  /** What ends a query that locks in this way. */
  default String suffix(Locking locking) {
    return switch (locking) {
      case NONE -> "";
      case WAIT -> " FOR UPDATE";
      case SKIP -> " FOR UPDATE SKIP LOCKED";
    };
  }

  /** Bounds how long a statement waits for another's lock, where that can happen. */
  default void limitWait(Statement statement, int seconds) throws SQLException {
    statement.setQueryTimeout(seconds);
  }
}
