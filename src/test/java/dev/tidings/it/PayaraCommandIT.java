package dev.tidings.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.servers.Log;
import dev.tidings.servers.Ports;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The manual's command for Payara, with only a free port added. */
@Tag("payara-only")
@EnabledOnOs(OS.LINUX)
class PayaraCommandIT {
  private static final String LISTENING = "0A";

  /** 127.0.0.1 as the kernel prints it, also when mapped to IPv6. */
  private static final String LOOPBACK = "(0000000000000000FFFF0000)?0100007F:\\w+";

  @Test
  void itServesTheConsoleOnLoopbackAlone(@TempDir Path folder) throws Exception {
    int port = Ports.free();
    String page = Files.readString(Path.of("docs/getting-started/platforms.md"));
    String command = page.replaceFirst("(?s).*?\njava (.*?)\n```.*", "$1").replace("\\\n", "");
    Log log = new Log(folder.resolve("log"), 0);
    ProcessBuilder builder =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java", "-XX:TieredStopAtLevel=1");
    Collections.addAll(builder.command(), (command + " --port " + port).split(" +", -1));
    builder.environment().put("NOTIFIER_DEMO_TRANSPORT", "inbox");
    builder.environment().put("TIDINGS_DATADIR", folder.toString());
    Process payara = builder.redirectErrorStream(true).redirectOutput(log.file().toFile()).start();
    try {
      log.await("Payara Micro", "ready in");

      assertThat(Web.get(URI.create("http://127.0.0.1:" + port + "/")).statusCode()).isEqualTo(200);
      assertThat(listeningAddresses(payara))
          .isNotEmpty()
          .allMatch(address -> address.matches(LOOPBACK));
    } finally {
      payara.destroy();
      payara.waitFor();
    }
  }

  private static List<String> listeningAddresses(Process process) throws IOException {
    Path proc = Path.of("/proc", Long.toString(process.pid()));
    Set<String> open = new HashSet<>();
    for (File descriptor : proc.resolve("fd").toFile().listFiles()) {
      try {
        open.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException closedMeanwhile) {
        // It was no listening socket, since those stay open.
      }
    }
    List<String> sockets = new ArrayList<>();
    for (Path table : List.of(proc.resolve("net/tcp"), proc.resolve("net/tcp6"))) {
      if (Files.exists(table)) {
        sockets.addAll(Files.readAllLines(table));
      }
    }
    return sockets.stream()
        .map(line -> line.strip().split(" +", -1))
        .filter(row -> row[3].equals(LISTENING) && open.contains("socket:[" + row[9] + "]"))
        .map(row -> row[1])
        .toList();
  }
}
