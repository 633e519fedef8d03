package dev.tidings.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.tidings.servers.Server;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * An outage that outlasts every retry, on default settings but for the waits. It has twice as many
 * messages as the queue holds, and {@code -Doutage.thousands=100} makes a long run.
 */
@Tag("liberty-only")
class OutageIT {
  private static final String TOKEN = "the-admin-token-of-the-outage";
  private static final int MESSAGES = 1000 * Integer.getInteger("outage.thousands", 20);
  private static final String BATCH = Collections.nCopies(1000, "{\"text\":\"{}\"}").toString();

  private final AtomicBoolean down = new AtomicBoolean(true);
  private final AtomicBoolean restarted = new AtomicBoolean();
  private final Set<String> arrived = ConcurrentHashMap.newKeySet();
  private final Set<String> accepted = new HashSet<>();

  @Test
  void everyAcceptedMessageArrivesAfterOneReplayThatARestartInterrupts() throws Exception {
    HttpServer receiver = receiver();
    try (Server server =
        Server.tidings()
            .config("tidings.AdminToken", TOKEN)
            .config("notifier.hook.Transport", "webhook")
            .config("notifier.hook.Url", "http://127.0.0.1:" + receiver.getAddress().getPort())
            .config("notifier.hook.DelayedSend", "1ms, 1ms, 1ms")
            .start("outage")) {
      AdminApi api = new AdminApi(server, TOKEN);
      patiently().until(() -> offerABatch(api) == MESSAGES);
      patiently().until(() -> api.get("/hook").getInt("deadLetters") == MESSAGES);

      down.set(false);
      api.succeed("POST", "/hook/dead-letters/job/replay", "{}");
      patiently().until(() -> arrived.size() > MESSAGES / 10);
      server.stop();
      assertThat(arrived.size()).as("sent before the stop").isLessThan(MESSAGES);
      restarted.set(true);
      server.start();

      patiently().until(() -> arrived.size() == MESSAGES);
      assertThat(arrived.equals(accepted)).as("the ids are those that were accepted").isTrue();
      patiently().until(() -> api.get("/hook").getInt("deadLetters") == 0);
    } finally {
      receiver.stop(0);
    }
  }

  /** Returns how many have been accepted so far. A full queue refuses the batch. */
  private int offerABatch(AdminApi api) throws Exception {
    HttpResponse<String> answer = api.call("POST", "/hook/messages", BATCH);
    if (answer.statusCode() == 202) {
      accepted.addAll(
          Json.createReader(new StringReader(answer.body()))
              .readArray()
              .getValuesAs((JsonObject it) -> it.getString("id")));
    } else {
      assertThat(answer.body()).contains("MaxQueueSize");
    }
    return accepted.size();
  }

  private HttpServer receiver() throws Exception {
    HttpServer receiver =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            boolean refused = down.get();
            if (!refused) {
              arrived.add(exchange.getRequestHeaders().getFirst("webhook-id"));
            }
            if (arrived.size() > MESSAGES / 10 && !restarted.get()) {
              // So that work is left for the stop to interrupt.
              LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
            exchange.sendResponseHeaders(refused ? 503 : 204, -1);
          }
        });
    receiver.start();
    return receiver;
  }

  private static ConditionFactory patiently() {
    return await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(200))
        .atMost(Duration.ofMinutes(8));
  }
}
