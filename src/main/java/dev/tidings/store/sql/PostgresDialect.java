package dev.tidings.store.sql;

import java.lang.reflect.Array;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** PostgreSQL. */
public final class PostgresDialect implements Dialect {
  /** The word "tidings" in ASCII. */
  private static final long ADVISORY_LOCK = 0x74_69_64_69_6e_67_73L;

  private static final String NOW =
      "SELECT floor(date_part('epoch', clock_timestamp()) * 1000)::bigint";

  /** Each setting ends with the transaction. */
  private static final String BEGIN =
      """
      SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
      %s,
        set_config('enable_seqscan', 'off', true), set_config('enable_sort', 'off', true),
        set_config('enable_bitmapscan', 'off', true),
        set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true), set_config('jit', 'off', true),
        set_config('plan_cache_mode', 'force_generic_plan', true),
        set_config('idle_in_transaction_session_timeout', '%s', true)
      """;

  private static final Map<Class<?>, String> TYPES =
      Map.of(
          String.class, "text", Integer.class, "int4", Long.class, "int8", byte[].class, "bytea");

  private static final Pattern TO_ESCAPE = Pattern.compile("[^\\x01-\\x7F]|\\\\(?=u)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\u(\\p{XDigit}{4})");

  private final String begin;
  private final SchemaName schema;

  /** {@code idleLimit} frees the row locks of a node that froze inside a transaction. */
  public PostgresDialect(Duration idleLimit, SchemaName schema) {
    this.schema = new SchemaName(schema.name().toLowerCase(Locale.ROOT));
    begin = BEGIN.formatted(NOW, idleLimit.toMillis());
  }

  /** A database has one encoding for all its tables, and that may lack any character but ASCII. */
  @Override
  public String toColumn(String text) {
    return TO_ESCAPE
        .matcher(text)
        .replaceAll(
            found ->
                found
                    .group()
                    .chars()
                    .mapToObj(c -> "\\\\u" + HexFormat.of().toHexDigits((char) c))
                    .collect(Collectors.joining()));
  }

  @Override
  public String fromColumn(String stored) {
    return ESCAPE
        .matcher(stored)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    Character.toString(HexFormat.fromHexDigits(found.group(1)))));
  }

  @Override
  public String scriptFolder() {
    return "postgresql";
  }

  @Override
  public OptionalLong begin(Session session) {
    return session.secondResult(begin, row -> OptionalLong.of(row.getLong(1)));
  }

  /** Outside one, setting the savepoint fails. */
  @Override
  public void requireTransaction(Session session) {}

  @Override
  public boolean isHeldToSnapshot(Session session) {
    String sql = "SELECT current_setting('transaction_isolation') NOT LIKE 'read%committed'";
    return session.first(sql, row -> row.getBoolean(1)).orElseThrow();
  }

  /** An array for each column gives one text for any number of rows, and so a plan that is kept. */
  @Override
  public List<Command> inserts(Insert insert, List<Object[]> rows) {
    return Session.parts(rows, 1000).stream()
        .map(part -> part.size() == 1 ? insert.values("INSERT", part) : byArrays(insert, part))
        .toList();
  }

  /** The driver sends the statements of one text in one round trip. */
  @Override
  public void run(Session session, List<Command> commands) {
    for (List<Command> part : Session.parts(commands, 5)) {
      session.command(
          part.stream().map(Command::sql).collect(Collectors.joining(";")),
          part.stream().flatMap(command -> Stream.of(command.values())).toArray());
    }
  }

  @Override
  public long sessionId(Session session) {
    return session.count("SELECT pg_backend_pid()");
  }

  @Override
  public long now(Session session) {
    return session.number(NOW).orElseThrow();
  }

  @Override
  public SchemaName schema() {
    return schema;
  }

  @Override
  public boolean hasTable(Session session, String table) {
    String sql =
        "SELECT count(*) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relname = ? AND ";
    return schema.isSet()
        ? session.count(sql + "nspname = ?", table, schema.name()) > 0
        : session.count(sql + "pg_table_is_visible(c.oid)", table) > 0;
  }

  /** Even {@code CREATE TABLE IF NOT EXISTS} fails when two sessions run it together. */
  @Override
  public <T> T withSchemaLock(Session session, Supplier<T> work) {
    session.execute("SELECT pg_advisory_xact_lock(" + ADVISORY_LOCK + ")");
    return work.get();
  }

  @Override
  public SqlFailure.Cause classify(SQLException e) {
    String state = String.valueOf(e.getSQLState());
    if (state.equals("40P01")) {
      return SqlFailure.Cause.CONFLICT;
    } else if (state.equals("57014")) {
      return SqlFailure.Cause.TIMEOUT;
    } else if (state.equals("25006")) {
      return SqlFailure.Cause.READ_ONLY;
    } else if (state.equals("25P02")) {
      return SqlFailure.Cause.ABORTED;
    }
    return state.startsWith("57P") ? SqlFailure.Cause.DISCONNECT : SqlFailure.standardCause(e);
  }

  @Override
  public List<Long> tryLock(Session session, List<Long> names) {
    String sql = "SELECT name FROM unnest(?::int8[]) name WHERE pg_try_advisory_xact_lock(name)";
    return session.list(sql, row -> row.getLong(1), (Object) names.toArray(Long[]::new));
  }

  /** One statement in place of one for each row. */
  @Override
  public <T> void deleteKeys(
      Session session, String table, List<String> key, List<T> rows, Function<T, Object[]> values) {
    if (!rows.isEmpty()) {
      List<Object[]> all = rows.stream().map(values).toList();
      session.defer(
          "DELETE FROM %s WHERE (%s) IN (SELECT %s)"
              .formatted(
                  table,
                  String.join(", ", key),
                  Stream.of(all.get(0))
                      .map(PostgresDialect::unnest)
                      .collect(Collectors.joining(", "))),
          IntStream.range(0, key.size()).mapToObj(column -> array(all, column)).toArray());
    }
  }

  /** One text for any number of ids, so that the server keeps its plan. */
  @Override
  public String matchIds(List<String> ids, List<Object> values) {
    values.add(String.join(",", ids));
    return " = ANY (string_to_array(?, ','))";
  }

  private static Command byArrays(Insert insert, List<Object[]> rows) {
    List<Integer> bound = new ArrayList<>();
    Object[] first = rows.get(0);
    String terms = insert.terms(rows, bound, it -> unnest(first[it]));
    return new Command(
        "INSERT" + insert.target() + " SELECT " + terms,
        bound.stream().map(it -> array(rows, it)).toArray());
  }

  private static String unnest(Object sample) {
    return "unnest(?::" + TYPES.get(sample.getClass()) + "[])";
  }

  private static Object[] array(List<Object[]> rows, int column) {
    Object[] array = (Object[]) Array.newInstance(rows.get(0)[column].getClass(), rows.size());
    Arrays.setAll(array, row -> rows.get(row)[column]);
    return array;
  }
}
