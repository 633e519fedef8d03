package dev.tidings.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.servers.Log;
import dev.tidings.servers.Ports;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A new user's first command, in a copy of the sources that has never been built. */
@Tag("liberty-only")
class LibertyRunIT {
  private static final String MESSAGE = "{\"to\":\"ann@example.org\",\"text\":\"Hello\"}";

  @Test
  void runsTheDemoAndWithOnlyVariablesAddedSendsRealMail(@TempDir Path clone) throws Exception {
    for (String part : List.of("pom.xml", "server.xml", "liberty", ".mvn", "src/main")) {
      copy(Path.of(part), clone);
    }
    int port = Ports.free();
    Log log = new Log(Path.of("target/liberty-run.log"), 0);
    try (TlsMailServer mail = new TlsMailServer(clone)) {
      ProcessBuilder command = new ProcessBuilder("mvn", "--batch-mode", "liberty:run");
      command.environment().putAll(mail.variables());
      command.environment().put("HTTP_PORT", Integer.toString(port));
      // Both JVMs start sooner without the optimizing compiler.
      for (String options : List.of("MAVEN_OPTS", "JVM_ARGS")) {
        command.environment().merge(options, " -XX:TieredStopAtLevel=1", String::concat);
      }
      command.directory(clone.toFile()).redirectErrorStream(true);
      Process maven = command.redirectOutput(log.file().toFile()).start();
      try {
        await("the start in " + log.file())
            .atMost(Duration.ofMinutes(5))
            .failFast("Maven ended: see " + log.file(), () -> !maven.isAlive())
            .until(() -> log.text().contains("CWWKZ0001I: Application tidings started"));
        log.await("CWWKO0219I", "127.0.0.1", "port " + port);
        Web web = new Web(URI.create("http://127.0.0.1:" + port), clone.resolve("tidings-data"));

        web.awaitState("demo", web.send("demo", MESSAGE), "delivered", 1);
        web.awaitState("mail", web.send("mail", MESSAGE), "delivered", 1);

        assertThat(mail.mailFor("ann@example.org")).hasSize(1);
      } finally {
        List<ProcessHandle> family =
            Stream.concat(maven.descendants(), Stream.of(maven.toHandle())).toList();
        family.forEach(ProcessHandle::destroyForcibly);
        maven.waitFor();
      }
    }
  }

  private static void copy(Path source, Path clone) throws IOException {
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.createDirectories(clone.resolve(file).getParent());
        Files.copy(file, clone.resolve(file));
      }
    }
  }
}
