package dev.tidings.store.sql.shared;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.thread.Clock;
import dev.tidings.servers.DatabaseServer;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Staged;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Database;
import dev.tidings.store.sql.SchemaName;
import dev.tidings.store.sql.SqlContract;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** A database server for a class of tests, with empty tables for each. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SharedFixture implements SqlContract {
  static final String JNDI_NAME = "jdbc/shop";
  static final List<String> TABLES =
      List.of(
          "queue", "body", "history", "key", "setting", "term", "event", "counter", "limit",
          "audit");

  final PlainJta host = new PlainJta();
  DatabaseServer server;
  HikariDataSource pool;
  private final List<Connection> callers = new ArrayList<>();
  private Database tables;
  private MessageStore storage;

  abstract DatabaseServer startServer();

  @BeforeAll
  void start() throws SQLException {
    server = startServer();
    pool = server.pool(config -> config.setConnectionTimeout(20_000));
    tables = new SharedDatabase(pool, "tables", schema(), host, Runnable::run, Clock.SYSTEM);
    server.execute("CREATE TABLE orders (id INTEGER)");
  }

  @AfterAll
  void stop() {
    if (server != null) {
      pool.close();
      server.close();
    }
  }

  /** A test that fails must not leave locks for the next to wait on. */
  @AfterEach
  void endTransactions() throws SQLException {
    for (Connection caller : callers) {
      caller.close();
    }
    callers.clear();
  }

  @BeforeEach
  void empty() {
    storage = node();
    execute(
        Stream.concat(Stream.of("orders"), TABLES.stream().map("tidings_"::concat))
            .map("DELETE FROM "::concat));
  }

  /** The same application on one more node. */
  MessageStore node() {
    return SharedStores.open(
        host.around(pool),
        JNDI_NAME,
        schema(),
        "shop",
        host,
        Runnable::run,
        Clock.SYSTEM,
        SharedStores.LEASE,
        KeyRing.none());
  }

  SchemaName schema() {
    return SchemaName.NONE;
  }

  @Override
  public Store otherNode() {
    return node().open("mail");
  }

  @Override
  public MessageStore storage() {
    return storage;
  }

  @Override
  public Database tables() {
    return tables;
  }

  /** A server's clock cannot be moved on, so what is stored is moved back. */
  @Override
  public void advance(Duration time) {
    List<String> shifts =
        List.of(
            "tidings_queue SET due_at = due_at - %1$d, lease_until = lease_until - %1$d,"
                + " accepted_at = accepted_at - %1$d",
            "tidings_queue SET expires_at = expires_at - %d WHERE expires_at < " + Long.MAX_VALUE,
            "tidings_event SET due_at = due_at - %d",
            "tidings_history SET ended_at = ended_at - %d",
            "tidings_limit SET lapses_at = lapses_at - %d",
            "tidings_counter SET lapses_at = lapses_at - %d WHERE lapses_at < " + Long.MAX_VALUE,
            "tidings_key SET made_at = made_at - %d");
    execute(shifts.stream().map(shift -> "UPDATE " + shift.formatted(time.toMillis())));
  }

  private void execute(Stream<String> statements) {
    List<String> all = statements.toList();
    tables.write(session -> all.stream().mapToInt(session::update).sum());
  }

  @Override
  public Open begin(Supplier<Staged<?>> staging) {
    try {
      Connection caller = transaction();
      return new Open(
          host.within(caller, staging), () -> end(caller, true), () -> end(caller, false));
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  Connection transaction() throws SQLException {
    Connection connection = pool.getConnection();
    callers.add(connection);
    connection.setAutoCommit(false);
    return connection;
  }

  private static void end(Connection caller, boolean commit) {
    try (caller) {
      if (commit) {
        caller.commit();
      } else {
        caller.rollback();
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
