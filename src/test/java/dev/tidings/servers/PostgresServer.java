package dev.tidings.servers;

import dev.tidings.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A throwaway PostgreSQL that also takes XA transactions. */
public final class PostgresServer extends DatabaseServer {

  /** PostgreSQL refuses to run as root. */
  private static final String ACCOUNT = "nobody";

  private final Path programs;

  private PostgresServer(Path programs) {
    super("postgres");
    this.programs = programs;
  }

  /** Starts one, or skips the test if PostgreSQL is not installed. */
  public static PostgresServer start() {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    String[] folders =
        Stream.of(versions == null ? new File[0] : versions)
            .map(version -> version + "/bin")
            .sorted(Comparator.reverseOrder())
            .toArray(String[]::new);
    PostgresServer server =
        new PostgresServer(Programs.find("initdb", "postgresql", folders).getParent());
    server.firstStart(server::install);
    return server;
  }

  @Override
  public String database() {
    return "postgres";
  }

  @Override
  public String jdbcUrl() {
    return "jdbc:postgresql://" + host() + ":" + port() + "/" + database();
  }

  /** Spares a new JVM the cost of SCRAM. */
  public void takePlainPasswords() throws IOException, SQLException {
    Path rules = folder.resolve("data/pg_hba.conf");
    Files.writeString(rules, Files.readString(rules).replace("scram-sha-256", "password"));
    execute("SELECT pg_reload_conf()");
  }

  @Override
  public void allowSettingClock() throws SQLException {
    execute(
        "CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql"
            + " AS $$ SELECT to_timestamp((current_setting('test.now')::numeric + 0.5) / 1000) $$");
  }

  @Override
  String clockStatement(long millis) {
    return "SET search_path = public, pg_catalog; SET test.now = " + millis;
  }

  private void install() throws IOException {
    Path password = Files.writeString(folder.resolve("password"), password());
    if (AS_ROOT) {
      var account =
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(ACCOUNT);
      Files.setOwner(folder, account);
      Files.setOwner(password, account);
    }
    run(
        command(
            "initdb",
            "--username=" + user(),
            "--pwfile=" + password,
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync"));
  }

  @Override
  List<String> serverCommand() {
    return command(
        "postgres",
        "--port=" + port(),
        "--listen_addresses=" + host(),
        "--unix_socket_directories=",
        "--max_connections=200",
        "--max_prepared_transactions=100");
  }

  @Override
  void askToStop(Process server) {
    run(command("pg_ctl", "stop", "--mode=fast", "--no-wait"));
  }

  private List<String> command(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (AS_ROOT) {
      String setpriv = Programs.find("setpriv", "util-linux").toString();
      command.addAll(List.of(setpriv, "--reuid=" + ACCOUNT, "--regid=65534", "--clear-groups"));
    }
    command.addAll(List.of(programs.resolve(program).toString(), "-D", folder + "/data"));
    command.addAll(List.of(arguments));
    return command;
  }
}
