package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.Notifier;
import dev.tidings.config.Configuration;
import dev.tidings.config.TransportCatalog;
import dev.tidings.engine.stats.Count;
import dev.tidings.servers.PostgresServer;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rate limit, breaker and fallback together, on real threads and the stores on disk. */
class ResilienceTest {
  private static final Duration LONG = Duration.ofSeconds(90);

  private final List<String> byFirst = new CopyOnWriteArrayList<>();
  private final List<String> byBackup = new CopyOnWriteArrayList<>();
  private volatile boolean firstIsUp;
  private volatile boolean backupIsUp = true;
  @TempDir private Path folder;

  @Test
  void onTheEmbeddedStore() {
    rideOutOutages("embedded", new PlainHost());
  }

  @Test
  @Tag("slow")
  void onPostgres() {
    try (PostgresServer server = PostgresServer.start();
        HikariDataSource pool = server.pool(settings -> {})) {
      rideOutOutages("jdbc/shop", PlainHost.on(pool));
    }
  }

  private void rideOutOutages(String store, Host host) {
    try (NotifierRegistry registry = registry(store, host)) {
      registry.start();
      Notifier sms = registry.get("sms");

      List<String> moved = send(sms, 60);
      awaitDelivery(sms, moved);
      assertThat(byBackup).containsExactlyInAnyOrderElementsOf(moved);

      backupIsUp = false;
      List<String> waiting = send(sms, 30);
      await().atMost(LONG).until(() -> outagesAtBackup(registry) >= 5);
      firstIsUp = true;
      backupIsUp = true;
      awaitDelivery(sms, waiting);

      assertThat(byFirst).doesNotHaveDuplicates().noneMatch(byBackup::contains);
      assertThat(byBackup).doesNotHaveDuplicates();
      for (RunningNotifier notifier : registry.running()) {
        await().atMost(LONG).until(() -> notifier.engine().reading().queueSize() == 0);
        assertThat(notifier.engine().reading().counts().get(Count.DEAD)).isZero();
      }
    }
  }

  private NotifierRegistry registry(String store, Host host) {
    Map<String, String> keys =
        Deployments.keys(
            "tidings.DataDir=" + folder,
            "notifier.defaults.Store=" + store,
            "notifier.defaults.CircuitBreaker=true",
            "notifier.defaults.DelayedSend=none",
            "notifier.defaults.ThreadCount=3",
            "notifier.defaults.TimerInterval=50",
            "notifier.sms.Transport=first",
            "notifier.sms.Fallback=backup",
            "notifier.backup.Transport=backup",
            "notifier.backup.MaxQueueSize=20",
            "notifier.backup.RateLimit=10/100ms");
    Transport first = delivery -> receive(firstIsUp, byFirst, delivery.id());
    Transport backup = delivery -> receive(backupIsUp, byBackup, delivery.id());
    return new NotifierRegistry(
        Configuration.of(keys),
        TransportCatalog.builtIn().with("first", first).with("backup", backup),
        host);
  }

  private static Outcome receive(boolean up, List<String> received, String id) {
    if (!up) {
      return Outcome.receiverFailed("down");
    }
    received.add(id);
    return Outcome.delivered();
  }

  private static long outagesAtBackup(NotifierRegistry registry) {
    return registry.running("backup").engine().reading().counts().get(Count.OUTAGES);
  }

  /** Some are large enough to be stored apart from their rows. */
  private static List<String> send(Notifier sms, int count) {
    return sms.sendAll(
        IntStream.rangeClosed(1, count)
            .mapToObj(i -> Message.to("ann").text("hello".repeat(i * 20)).build())
            .toList());
  }

  private static void awaitDelivery(Notifier sms, List<String> ids) {
    await()
        .atMost(LONG)
        .untilAsserted(
            () ->
                assertThat(ids)
                    .map(id -> sms.status(id).orElseThrow().state())
                    .containsOnly(MessageState.DELIVERED));
  }
}
