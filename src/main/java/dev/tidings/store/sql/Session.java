package dev.tidings.store.sql;

import dev.tidings.engine.store.CallRefusedException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on one connection, and prepares each only once. Not thread-safe. Every method
 * throws {@link SqlFailure}.
 *
 * <p>A value is a {@code String}, {@code Long}, {@code Integer} or {@code byte[]}. No column is
 * ever null.
 *
 * <p>New rows, and writes by id, are held back until a statement may need them. So the rows of many
 * calls share one statement, and statements share a round trip. Call {@link #flush} before a commit
 * that is no statement of this session's.
 */
public final class Session implements AutoCloseable {
  /** In the methods that take ids, this has the last parameter, and matches each of them. */
  public static final String IN = " IN (?)";

  public static final String IDS = "id" + IN;

  /** The name of a table's primary key, as an index. */
  public static final String PRIMARY = "PRIMARY";

  /** Where the store's work in a caller's transaction begins. */
  public static final String SAVEPOINT = "tidings";

  private static final Logger LOG = Logger.getLogger(Session.class.getName());
  private static final int IDS_A_STATEMENT = 512;

  /**
   * A statement in a caller's transaction that waits for a lock must end before the limit on the
   * connection does, which would end that whole transaction.
   */
  private static final int JOINED_SECONDS = 10;

  private static final int CONTENDED_SECONDS = 5;

  /** Runs work in a transaction of its own, on another connection. */
  public interface OwnTransaction {
    <T> T call(Function<Session, T> work);
  }

  /** Reads the current row, or passes over it with null. */
  @FunctionalInterface
  public interface Reader<T> {
    @Nullable T read(ResultSet row) throws SQLException;
  }

  private interface Use<T> {
    T of(PreparedStatement statement) throws SQLException;
  }

  private final Connection connection;
  private final Dialect dialect;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private final Deque<Runnable> afterRollback = new ArrayDeque<>();
  private final Deque<Runnable> afterCommit = new ArrayDeque<>();
  private final HeldWrites held;
  private final RecentTime recent;
  private OptionalLong now = OptionalLong.empty();

  private final Runnable answered;
  private int waitSeconds;
  private final List<String> onLeaving = new ArrayList<>();

  /** Set in a caller's transaction. */
  private @Nullable OwnTransaction own;

  private @Nullable Boolean heldToSnapshot;

  public Session(Connection connection, Dialect dialect) {
    this(connection, dialect, new RecentTime(System::nanoTime), () -> {});
  }

  /** {@code answered} is told of each statement that has worked. */
  public Session(Connection connection, Dialect dialect, RecentTime recent, Runnable answered) {
    this.recent = recent;
    this.answered = answered;
    this.connection = connection;
    this.dialect = dialect;
    held = new HeldWrites(dialect);
  }

  public Dialect dialect() {
    return dialect;
  }

  /** The store's time, in milliseconds since 1970. It stands still during a transaction. */
  public long now() {
    if (now.isEmpty()) {
      now = recent.read(() -> OptionalLong.of(dialect.now(this)));
    }
    return now.getAsLong();
  }

  /** Sets up one of the store's own transactions. */
  public void begin() {
    now = recent.read(() -> dialect.begin(this));
  }

  /** Like {@link #begin}, for one that only adds rows, and so needs no setting of the dialect's. */
  public void beginAdding() {
    now = recent.estimate();
  }

  /** Enters a caller's transaction, as {@link Dialect#join} says. */
  public void join(OwnTransaction own) {
    dialect.join(this);
    now = recent.estimate();
    this.own = own;
    waitSeconds = JOINED_SECONDS;
  }

  /** Undoes what the transaction has set on the connection. It never throws. */
  public void leave() {
    held.clear();
    try {
      onLeaving.forEach(this::execute);
    } catch (SqlFailure e) {
      // The connection is lost, and its settings with it.
    }
    onLeaving.clear();
  }

  void onLeaving(String sql) {
    onLeaving.add(sql);
  }

  /**
   * Writes a row that another's open transaction may have locked, and waits a few seconds for that.
   * If a caller's snapshot forbids the write, because another has committed the row since, it
   * returns what {@code committed} reads outside the snapshot instead.
   *
   * @param what names the row in the refusal
   * @throws CallRefusedException if the row stays locked
   */
  public <T> T writeContended(
      String what, Supplier<T> write, Function<Session, Optional<T>> committed) {
    int before = waitSeconds;
    waitSeconds = CONTENDED_SECONDS;
    try {
      return writeOrRead(write, committed);
    } catch (SqlFailure e) {
      throw e.is(SqlFailure.Cause.TIMEOUT)
          ? new CallRefusedException(
              what + " stayed locked for " + CONTENDED_SECONDS + " s by an open transaction")
          : e;
    } finally {
      waitSeconds = before;
    }
  }

  /** Reads what is committed by now, which a caller's snapshot may hide. */
  public <T> T readLatest(Function<Session, T> read) {
    try {
      return own != null
              && connection.getTransactionIsolation() > Connection.TRANSACTION_READ_COMMITTED
          ? own.call(read)
          : read.apply(this);
    } catch (SQLException e) {
      throw SqlFailure.of(e, dialect);
    }
  }

  private <T> T writeOrRead(Supplier<T> write, Function<Session, Optional<T>> committed) {
    if (heldToSnapshot == null) {
      heldToSnapshot = own != null && dialect.isHeldToSnapshot(this);
    }
    if (own == null || !heldToSnapshot) {
      return write.get();
    }
    execute("SAVEPOINT tidings_write");
    try {
      T written = write.get();
      execute("RELEASE SAVEPOINT tidings_write");
      return written;
    } catch (SqlFailure e) {
      if (!e.is(SqlFailure.Cause.CONFLICT)) {
        throw e;
      }
      executeAll("ROLLBACK TO SAVEPOINT tidings_write", "RELEASE SAVEPOINT tidings_write");
      return own.call(committed).orElseThrow(() -> e);
    }
  }

  /** Runs a statement that comes up often, whatever it returns. */
  public void command(String sql, Object... values) {
    use(sql, values, PreparedStatement::execute);
  }

  /** Adds a row for each item, before the next statement that may read it. */
  public <T> void insert(Insert insert, List<T> items, Function<T, Object[]> values) {
    held.addRows(insert, items, values);
  }

  /** Holds a statement back, so that it can travel with others. */
  public void defer(String sql, Object... values) {
    held.add(new Command(sql, values));
  }

  /** Runs what has been held back. */
  public void flush() {
    List<Command> commands = held.take();
    if (!commands.isEmpty()) {
      dialect.run(this, commands);
    }
  }

  /** Drops the writes that have been held back. Statements without values, as savepoints, stay. */
  public void discard() {
    held.dropWrites();
  }

  /** Runs two statements in one round trip, and reads the row that the second selects. */
  <T> T secondResult(String sql, Reader<T> reader) {
    return use(
        sql,
        new Object[0],
        statement -> {
          statement.execute();
          statement.getMoreResults();
          try (ResultSet row = statement.getResultSet()) {
            row.next();
            return Objects.requireNonNull(reader.read(row));
          }
        });
  }

  /** Runs a statement without preparing it. */
  public void execute(String sql) {
    flush();
    try (Statement statement = connection.createStatement()) {
      statement.execute(dialect.schema().qualify(sql));
      answered.run();
    } catch (SQLException e) {
      throw SqlFailure.of(e, dialect);
    }
  }

  /** Runs statements that return no rows, in one round trip where the driver can. */
  void executeAll(String... all) {
    flush();
    try (Statement statement = connection.createStatement()) {
      for (String sql : all) {
        statement.addBatch(dialect.schema().qualify(sql));
      }
      statement.executeBatch();
      answered.run();
    } catch (SQLException e) {
      throw SqlFailure.of(e, dialect);
    }
  }

  /** Like {@link #execute}, for a statement that SQLite does only as far as it is read. */
  public int runToEnd(String sql) {
    flush();
    try (Statement statement = connection.createStatement()) {
      return statement.executeUpdate(sql);
    } catch (SQLException e) {
      throw SqlFailure.of(e, dialect);
    }
  }

  public int update(String sql, Object... values) {
    return use(sql, values, PreparedStatement::executeUpdate);
  }

  /** Runs a statement once for each item, as one batch. */
  public <T> void updateEach(String sql, List<T> items, Function<T, Object[]> values) {
    if (items.size() == 1) {
      update(sql, values.apply(items.get(0)));
    } else if (!items.isEmpty()) {
      use(
          sql,
          new Object[0],
          statement -> {
            for (T item : items) {
              bind(statement, values.apply(item)).addBatch();
            }
            return statement.executeBatch();
          });
    }
  }

  /** Runs a statement with {@link #IDS}, before the next one at the latest. */
  public void updateIds(String sql, List<String> ids, Object... values) {
    spread(sql, ids, values, this::defer);
  }

  /** Runs a query with {@link #IDS}. */
  public <T> List<T> listIds(String sql, Reader<T> reader, List<String> ids, Object... values) {
    List<T> found = new ArrayList<>();
    spread(sql, ids, values, (part, all) -> found.addAll(list(part, reader, all)));
    return found;
  }

  public List<String> texts(String sql, Object... values) {
    return list(sql, row -> row.getString(1), values);
  }

  public <T> List<T> list(String sql, Reader<T> reader, Object... values) {
    return atMost(Integer.MAX_VALUE, sql, reader, values);
  }

  public <T> List<T> atMost(int max, String sql, Reader<T> reader, Object... values) {
    return use(
        sql,
        values,
        statement -> {
          List<T> items = new ArrayList<>();
          try (ResultSet rows = statement.executeQuery()) {
            while (items.size() < max && rows.next()) {
              T item = reader.read(rows);
              if (item != null) {
                items.add(item);
              }
            }
          }
          return items;
        });
  }

  public <T> Optional<T> first(String sql, Reader<T> reader, Object... values) {
    return atMost(1, sql, reader, values).stream().findFirst();
  }

  public Optional<Long> number(String sql, Object... values) {
    return first(sql, row -> row.getLong(1), values);
  }

  public int count(String sql, Object... values) {
    return Math.toIntExact(number(sql, values).orElseThrow());
  }

  /** As {@link Dialect#page}. */
  public <T> List<T> page(Range range, int max, Dialect.Locking locking, Reader<T> reader) {
    return max == 0 ? List.of() : dialect.page(this, range, max, locking, reader);
  }

  /** As {@link Dialect#byIds}. */
  public <T> List<T> byIds(
      String table, String columns, List<String> ids, Dialect.Locking locking, Reader<T> reader) {
    return dialect.byIds(this, table, columns, ids, locking, reader);
  }

  public void deleteIds(String table, List<String> ids) {
    dialect.deleteIds(this, table, ids);
  }

  /** Ties a change on the heap to the transaction. Such changes are undone last first. */
  public void onRollback(Runnable action) {
    afterRollback.push(action);
  }

  public void onCommit(Runnable action) {
    afterCommit.add(action);
  }

  /** Runs what waited for this end of the transaction. It never throws: the end stands. */
  public void ended(boolean committed) {
    discard();
    for (Runnable action : committed ? afterCommit : afterRollback) {
      try {
        action.run();
      } catch (RuntimeException e) {
        LOG.log(Level.SEVERE, "The end of a transaction met a fault", e);
      }
    }
    afterCommit.clear();
    afterRollback.clear();
  }

  /** Closes the statements, and leaves the connection open. The session can still be used. */
  @Override
  public void close() {
    for (PreparedStatement statement : statements.values()) {
      try {
        statement.close();
      } catch (SQLException e) {
        // It only repeats the failure that the statement's last run has reported.
      }
    }
    statements.clear();
  }

  private void spread(
      String sql, List<String> ids, Object[] values, BiConsumer<String, Object[]> run) {
    for (List<String> part : parts(ids, IDS_A_STATEMENT)) {
      List<Object> all = new ArrayList<>(Arrays.asList(values));
      run.accept(sql.replace(IN, dialect.matchIds(part, all)), all.toArray());
    }
  }

  /** Cuts a list into parts of at most {@code size}. */
  public static <T> List<List<T>> parts(List<T> all, int size) {
    List<List<T>> parts = new ArrayList<>();
    for (int from = 0; from < all.size(); from += size) {
      parts.add(all.subList(from, Math.min(all.size(), from + size)));
    }
    return parts;
  }

  private <T> T use(String sql, Object[] values, Use<T> use) {
    if (held.mustPrecede(sql)) {
      flush();
    }
    try {
      PreparedStatement statement = statements.get(sql);
      if (statement == null) {
        statement = connection.prepareStatement(dialect.schema().qualify(sql));
        statements.put(sql, statement);
      }
      dialect.limitWait(statement, waitSeconds);
      T result = use.of(bind(statement, values));
      answered.run();
      return result;
    } catch (SQLException e) {
      throw SqlFailure.of(e, dialect);
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, Object[] values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
