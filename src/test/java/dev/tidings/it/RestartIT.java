package dev.tidings.it;

import static dev.tidings.it.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.servers.Jmx;
import dev.tidings.servers.Server;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The whole server stops in order. {@link ApplicationDatabaseIT} kills it. */
class RestartIT {
  @Test
  void aStopDrainsMemoryAndLosesNoStoredMessage() throws Exception {
    try (Hook hook = new Hook();
        Server server =
            Server.tidings()
                .config("notifier.defaults.TimerInterval", "1h")
                .config("notifier.disk.Transport", "webhook")
                .config("notifier.disk.Url", hook.url())
                .config("notifier.heap.Transport", "webhook")
                .config("notifier.heap.Url", hook.url())
                .config("notifier.heap.Store", "memory")
                .start("restart")) {
      server.log().await(server.dataDirectory().resolve("tidings").toString());
      List<String> stored = new ArrayList<>(sendThree(server, "disk"));
      List<String> inMemory = sendThree(server, "heap");

      server.stop();
      assertThat(hook.received()).isEqualTo(inMemory);
      assertThat(server.log().lines("SEVERE")).isEmpty();

      server.start();
      stored.addAll(sendThree(server, "disk"));

      try (Jmx jmx = server.jmx()) {
        jmx.notifier("tidings", "disk").set("MessageWindow", 6);
      }
      eventually(() -> assertThat(hook.received()).hasSize(9).containsSequence(stored));
    }
  }

  private static List<String> sendThree(Server server, String notifier) throws Exception {
    Web web = new Web(server.uri("/"), server.dataDirectory());
    String message = "{\"text\":\"Hello\"}";
    return List.of(
        web.send(notifier, message), web.send(notifier, message), web.send(notifier, message));
  }
}
