package dev.tidings.store.format;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.engine.Simulation;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.engine.thread.Step;
import dev.tidings.engine.thread.Worker;
import dev.tidings.runtime.Deployments;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.PlainHost;
import dev.tidings.servers.DatabaseServer;
import dev.tidings.servers.PostgresServer;
import dev.tidings.spi.Endpoints;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Transactions;
import dev.tidings.store.sql.embedded.EmbeddedStores;
import dev.tidings.store.sql.shared.Nodes;
import dev.tidings.store.sql.shared.PlainJta;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One application's store, on SQLite or on a database server, in simulated time. */
public final class StoreCopy implements AutoCloseable {
  final Simulation time = new Simulation();
  final Deployments apps;

  private final List<MessageStore> opened = new ArrayList<>();
  private final @Nullable DatabaseServer server;
  private final @Nullable HikariDataSource pool;
  private final Path folder;
  private final String app;

  /** With no server, it is the embedded store. */
  StoreCopy(@Nullable DatabaseServer server, Path dataDir, String app, Instant now)
      throws IOException {
    this.server = server;
    this.app = app;
    folder = Files.createDirectories(dataDir.resolve(app));
    time.freeze(now.toEpochMilli() - time.millis());
    pool = server == null ? null : server.pool(config -> {});
    apps = new Deployments(dataDir);
  }

  /** A file that is kept of a format. */
  public static byte[] fixture(int format, String name) throws IOException {
    String path = "/dev/tidings/store/sql/format-" + format + "/" + name;
    try (InputStream in = StoreCopy.class.getResourceAsStream(path)) {
      return in.readAllBytes();
    }
  }

  /** When the last store of a format was written. The others are a few minutes older at most. */
  static Instant writtenAt(int format) throws IOException {
    return Instant.parse(text(format, "written-at.txt").strip());
  }

  /** Puts what is kept of a format in place of all that was there. */
  void load(int format) throws IOException, SQLException {
    if (format >= 3) {
      String added = "added-notifiers.properties";
      Files.write(folder.resolve(added), fixture(format, added));
    }
    if (server == null) {
      Files.write(folder.resolve("tidings.db"), fixture(format, "sqlite-" + app + ".db"));
      return;
    }
    boolean postgres = server instanceof PostgresServer;
    String dump = text(format, postgres ? "postgresql.sql" : "mysql.sql");
    if (postgres) {
      server.execute("DROP SCHEMA public CASCADE", "CREATE SCHEMA public");
    } else {
      server.execute("DROP DATABASE tidings", "CREATE DATABASE tidings");
    }
    server.execute(dump.replaceAll("(?m)^--.*", "").split(";\n"));
    server.allowSettingClock();
  }

  /** The bare store, on which no chore runs. */
  MessageStore open(KeyRing ring) {
    if (server != null) {
      return open(dataSource(), ring);
    }
    MessageStore store = EmbeddedStores.open(folder, time, Transactions.PLAIN, ring);
    opened.add(store);
    return store;
  }

  MessageStore open(DataSource source, KeyRing ring) {
    return Nodes.open(source, app, Transactions.PLAIN, ring, time);
  }

  /** A whole application on the store. */
  NotifierRegistry start(Map<String, Endpoints> endpoints, String... settings) {
    Stream<String> store =
        Stream.of(
            "tidings.AppName=" + app,
            "notifier.defaults.Store=" + (server == null ? "embedded" : "jdbc/shop"));
    return apps.start(
        new SimulatedServer(endpoints),
        Stream.concat(store, Stream.of(settings)).toArray(String[]::new));
  }

  Connection withClock(Connection connection) {
    server.setClock(connection, time.millis());
    return connection;
  }

  @Override
  public void close() {
    try (pool) {
      apps.close();
      opened.forEach(MessageStore::close);
    }
  }

  private DataSource dataSource() {
    return PlainJta.proxy(
        DataSource.class, (self, method, arguments) -> withClock(pool.getConnection()));
  }

  private static String text(int format, String name) throws IOException {
    return new String(fixture(format, name), StandardCharsets.UTF_8);
  }

  private final class SimulatedServer extends PlainHost implements Scheduler {
    private final Map<String, Endpoints> endpoints;

    SimulatedServer(Map<String, Endpoints> endpoints) {
      this.endpoints = endpoints;
    }

    @Override
    public Map<String, Endpoints> endpoints() {
      return endpoints;
    }

    @Override
    public DataSource dataSource(String key, String name) {
      return StoreCopy.this.dataSource();
    }

    @Override
    public Clock clock() {
      return time;
    }

    @Override
    public Scheduler scheduler(Scheduler onThreads) {
      return this;
    }

    /** The store's pool gets no thread, and so does its work on its caller's. */
    @Override
    public Worker worker(String name, Step step) {
      return time.worker(name, step, () -> name.equals("tidings-store"));
    }

    @Override
    public Poll poll(Duration period, Runnable signal) {
      return time.poll(period, signal);
    }
  }
}
