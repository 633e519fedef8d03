package dev.tidings.servers;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** A throwaway database server on a free loopback port, with its vendor's durable settings. */
public abstract class DatabaseServer implements AutoCloseable {
  static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

  final Path folder;
  private final int port;
  private final Thread cleanUp = new Thread(this::discard);
  private Process process;

  DatabaseServer(String name) {
    port = Ports.free();
    try {
      folder = Files.createTempDirectory("tidings-" + name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The URL of the one database, which is empty at first. */
  public abstract String jdbcUrl();

  /** Makes the database ready for {@link #setClock}. */
  public void allowSettingClock() throws SQLException {}

  /** Stops the clock of one session at this time. */
  public void setClock(Connection session, long millis) {
    try (Statement statement = session.createStatement()) {
      statement.execute(clockStatement(millis));
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  String clockStatement(long millis) {
    return "SET timestamp = (" + millis + " + 0.5) / 1000";
  }

  abstract List<String> serverCommand();

  /** Asks the server to drop its clients and end. */
  abstract void askToStop(Process server);

  public String host() {
    return "127.0.0.1";
  }

  public int port() {
    return port;
  }

  public String database() {
    return "tidings";
  }

  /** A user with every right. */
  public String user() {
    return "tidings";
  }

  public String password() {
    return "throwaway";
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(jdbcUrl(), user(), password());
  }

  /** A new pool, which the caller closes. */
  public HikariDataSource pool(Consumer<HikariConfig> settings) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(jdbcUrl());
    config.setUsername(user());
    config.setPassword(password());
    config.setMinimumIdle(0);
    config.setInitializationFailTimeout(-1);
    settings.accept(config);
    return new HikariDataSource(config);
  }

  public void execute(String... statements) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Stops the server's processes in their tracks. Its connections stay open, and get no answer. */
  public synchronized void freeze() {
    // A signal reaches one thread, and until that has had its turn the others answer and fork.
    Awaitility.await()
        .atMost(1, TimeUnit.MINUTES)
        .pollInSameThread()
        .until(
            () -> {
              List<ProcessHandle> all =
                  Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
              signal("-STOP", all.stream());
              return all.stream().allMatch(DatabaseServer::isStopped)
                  && process.descendants().allMatch(DatabaseServer::isStopped);
            });
  }

  private static boolean isStopped(ProcessHandle process) {
    File[] threads = new File("/proc/" + process.pid() + "/task").listFiles();
    try {
      for (File thread : threads == null ? new File[0] : threads) {
        if (!Files.readString(thread.toPath().resolve("stat")).matches("(?s).*\\) [TZ] .*")) {
          return false;
        }
      }
      return true;
    } catch (IOException threadHasEnded) {
      return false;
    }
  }

  public synchronized void thaw() {
    signal("-CONT", Stream.concat(process.descendants(), Stream.of(process.toHandle())));
  }

  /** Its result is ignored, since a client's process may have ended meanwhile. */
  private void signal(String signal, Stream<ProcessHandle> processes) {
    List<String> command = new ArrayList<>(List.of("sh", "-c", "kill \"$@\"", "kill", signal));
    processes.forEach(each -> command.add(String.valueOf(each.pid())));
    awaitEnd(launch(command));
  }

  /** Ends the server and keeps its data. */
  public synchronized void stop() {
    if (process != null) {
      if (process.isAlive()) {
        askToStop(process);
      }
      awaitEnd(process);
      process = null;
    }
  }

  /** Stops the server if it runs, starts it on the same port, and waits until it answers. */
  public synchronized void restart() {
    stop();
    Process started = launch(serverCommand());
    process = started;
    Awaitility.await()
        .atMost(2, TimeUnit.MINUTES)
        .pollInSameThread()
        .failFast(
            () -> {
              if (!started.isAlive()) {
                throw new AssertionError("The database server ended:\n" + log());
              }
            })
        .ignoreExceptionsInstanceOf(SQLException.class)
        .untilAsserted(() -> connect().close());
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(cleanUp);
    discard();
  }

  /** Makes the data with {@code install}, and starts the server for the first time. */
  final void firstStart(Install install) {
    Runtime.getRuntime().addShutdownHook(cleanUp);
    try {
      install.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    restart();
  }

  interface Install {
    void run() throws IOException;
  }

  final void run(List<String> command) {
    if (awaitEnd(launch(command)) != 0) {
      throw new AssertionError(command + " failed:\n" + log());
    }
  }

  private Process launch(List<String> command) {
    try {
      return new ProcessBuilder(command)
          .directory(folder.toFile())
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int awaitEnd(Process process) {
    return process.onExit().orTimeout(3, TimeUnit.MINUTES).join().exitValue();
  }

  private String log() {
    try {
      return Files.readString(folder.resolve("log"));
    } catch (IOException e) {
      return e.toString();
    }
  }

  private void discard() {
    stop();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
