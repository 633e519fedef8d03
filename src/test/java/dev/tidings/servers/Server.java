package dev.tidings.servers;

import static org.awaitility.Awaitility.await;

import dev.tidings.servers.Installation.State;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An application server in a process of its own, listening on a free loopback port. */
public final class Server implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(4);

  private final Setup setup;
  private final Path directory;
  private final Installation installation;
  private final Log log;
  private final int port = Ports.free();
  private @Nullable Process process;

  Server(Setup setup, String name) throws IOException {
    this.setup = setup;

    Path servers = Files.createDirectories(Path.of("target/servers").toAbsolutePath());
    String prefix = name + "-" + setup.platform.name().toLowerCase(Locale.ROOT) + "-";
    directory = Files.createTempDirectory(servers, prefix);
    log = new Log(Files.createFile(directory.resolve("console.log")), 0);
    installation = setup.platform.install(setup, directory);
  }

  /** A stock server with no application. */
  public static Setup plain() {
    return new Setup(false);
  }

  /**
   * {@code target/tidings.war} at the root. Liberty has the project's {@code server.xml}, and so
   * its {@code demo} notifier.
   */
  public static Setup tidings() {
    return new Setup(true);
  }

  /** Starts it again after a stop or a kill, with the same port and data. */
  public void start() throws IOException {
    List<String> options = new ArrayList<>();
    // The first two shorten the start. A later option overrides an earlier one.
    options.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx768m"));
    options.add("-XX:ReservedCodeCacheSize=240m");
    options.add("-Djava.rmi.server.hostname=127.0.0.1");
    options.add("-D" + Log.PROPERTY + "=" + log.file());
    options.add("-Dit.server=" + Vendor.current());
    options.addAll(setup.jvmOptions);
    ProcessBuilder command = installation.prepare(port, options);
    command.environment().putAll(setup.environment);
    command.directory(installation.workingDirectory().toFile());
    command.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.file().toFile()));

    Log sinceStart = log.fromNow();
    Process started = command.start();
    process = started;
    Runtime.getRuntime().addShutdownHook(new Thread(() -> destroy(started)));
    await("the start in " + log.file())
        .atMost(PATIENCE)
        .failFast("The server ended: see " + log.file(), () -> !started.isAlive())
        .until(() -> installation.ready(sinceStart));
  }

  /** The address of a path such as {@code /api/notifiers}. */
  public URI uri(String path) {
    return URI.create("http://127.0.0.1:" + port + path);
  }

  /** All that it has printed, in every start. */
  public Log log() {
    return log;
  }

  /** Where {@code tidings.DataDir} is by default. */
  public Path dataDirectory() {
    return installation.workingDirectory().resolve("tidings-data");
  }

  public long pid() {
    return jvm().pid();
  }

  /** Connects as JConsole does. The caller closes it. */
  public Jmx jmx() throws IOException {
    return Jmx.attach(pid());
  }

  /**
   * Deploys a WAR or an EAR into the running server. A WAR's name is its context root. Undeploy it
   * before a restart.
   *
   * @throws DeploymentFailedException with what the server logged
   */
  public void deploy(Path archive) throws IOException {
    Log sinceCopy = log.fromNow();
    Path target = installation.watchedFolder().resolve(archive.getFileName());
    // Moved into place, so that the server never sees half a file.
    Path whole = Files.copy(archive, directory.resolve("incoming"));
    Files.move(whole, target, StandardCopyOption.ATOMIC_MOVE);
    String name = archive.getFileName().toString();
    State state =
        await("the deployment of " + name + " in " + log.file())
            .atMost(PATIENCE)
            .until(
                () -> installation.state(name, sinceCopy),
                now -> now == State.STARTED || now == State.FAILED);
    if (state == State.FAILED) {
      Files.delete(target);
      throw new DeploymentFailedException(sinceCopy.text());
    }
  }

  /** Removes an application that was {@link #deploy}ed, and waits until it has stopped. */
  public void undeploy(String application) throws IOException {
    Log sinceRemoval = log.fromNow();
    Path folder = installation.watchedFolder();
    String archive =
        application + (Files.exists(folder.resolve(application + ".ear")) ? ".ear" : ".war");
    Files.delete(folder.resolve(archive));
    await("the end of " + application + " in " + log.file())
        .atMost(PATIENCE)
        .until(() -> installation.state(archive, sinceRemoval) == State.STOPPED);
  }

  /** An orderly stop, by SIGTERM. */
  public void stop() {
    jvm().destroy();
    awaitEnd();
  }

  /** A crash, by SIGKILL. */
  public void kill() {
    destroy(process());
    awaitEnd();
  }

  @Override
  public void close() {
    kill();
  }

  private void awaitEnd() {
    await("the end of " + log.file()).atMost(PATIENCE).until(() -> !process().isAlive());
  }

  private Process process() {
    return Objects.requireNonNull(process);
  }

  /** WildFly's script stays the parent of its JVM. */
  private ProcessHandle jvm() {
    return setup.platform == Platform.WILDFLY
        ? process().children().findFirst().orElseThrow()
        : process().toHandle();
  }

  private static void destroy(Process process) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  static String applicationName(String archive) {
    return archive.replaceFirst("\\.[we]ar$", "");
  }
}
