package dev.tidings.runtime;

import static dev.tidings.store.crypt.TestKeys.NEW;
import static dev.tidings.store.crypt.TestKeys.NEW_FINGERPRINT;
import static dev.tidings.store.crypt.TestKeys.OLD;
import static dev.tidings.store.crypt.TestKeys.OLD_FINGERPRINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.StoreUnavailableException;
import dev.tidings.config.Configuration;
import dev.tidings.config.TransportCatalog;
import dev.tidings.engine.store.EncryptionStatus;
import dev.tidings.engine.store.EncryptionStatus.State;
import dev.tidings.servers.PostgresServer;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tidings.EncryptionKey}, as an application meets it. */
@Tag("slow")
class EncryptionKeyTest {
  private static final Duration LONG = Duration.ofSeconds(90);
  private static final String LEASE = "dev.tidings.leaseMillis";

  private final List<String> received = new CopyOnWriteArrayList<>();
  private volatile boolean receiverIsUp;
  private String store = "embedded";
  private Host host = new PlainHost();
  @TempDir private Path folder;

  @Test
  void onTheEmbeddedStore() {
    outlastTurningItOnAWrongKeyAndAChangeOfKey();
  }

  @Test
  void onPostgres() {
    System.setProperty(LEASE, "2000");
    try (PostgresServer server = PostgresServer.start();
        HikariDataSource pool = server.pool(settings -> {})) {
      store = "jdbc/shop";
      host = PlainHost.on(pool);
      outlastTurningItOnAWrongKeyAndAChangeOfKey();
    } finally {
      System.clearProperty(LEASE);
    }
  }

  private void outlastTurningItOnAWrongKeyAndAChangeOfKey() {
    String id;
    try (NotifierRegistry plain = start()) {
      id = plain.get("sms").send(Message.to("+12025550100").text("123456").build());
    }
    try (NotifierRegistry first = start(OLD)) {
      awaitKeys(first, new EncryptionStatus.Key(OLD_FINGERPRINT, State.ENCRYPTS));
    }
    try (NotifierRegistry wrong = start(NEW)) {
      Message message = Message.to("+12025550100").text("refused").build();
      assertThatThrownBy(() -> wrong.get("sms").send(message))
          .isInstanceOf(StoreUnavailableException.class)
          .hasMessageContaining(OLD_FINGERPRINT);
      await()
          .during(Duration.ofMillis(1500))
          .atMost(LONG)
          .untilAsserted(
              () -> assertThat(wrong.running("sms").engine().fault()).contains(OLD_FINGERPRINT));
      assertThat(wrong.get("cache").send(message)).isNotEmpty();
    }
    try (NotifierRegistry both = start(NEW, OLD)) {
      awaitKeys(
          both,
          new EncryptionStatus.Key(NEW_FINGERPRINT, State.ENCRYPTS),
          new EncryptionStatus.Key(OLD_FINGERPRINT, State.UNUSED));
    }
    receiverIsUp = true;
    try (NotifierRegistry last = start(NEW)) {
      await().atMost(LONG).until(() -> received.contains("123456"));
      assertThat(last.history().search(HistoryQuery.all().to("+1 202 555 0100")).items())
          .map(HistoryEntry::id)
          .containsExactly(id);
    }
  }

  private void awaitKeys(NotifierRegistry registry, EncryptionStatus.Key... keys) {
    EncryptionStatus done = new EncryptionStatus(store, List.of(keys), false, null, null, null);
    await()
        .atMost(LONG)
        .untilAsserted(() -> assertThat(registry.encryption()).containsExactly(done));
  }

  private NotifierRegistry start(byte[]... keys) {
    Map<String, String> settings =
        new HashMap<>(
            Deployments.keys(
                "tidings.DataDir=" + folder,
                "notifier.defaults.TimerInterval=50",
                "notifier.sms.Transport=test",
                "notifier.sms.Store=" + store,
                "notifier.cache.Transport=test",
                "notifier.cache.Store=memory"));
    if (keys.length > 0) {
      settings.put(
          "tidings.EncryptionKey",
          Stream.of(keys)
              .map(Base64.getEncoder()::encodeToString)
              .collect(Collectors.joining(",")));
    }
    Transport transport =
        delivery -> {
          if (!receiverIsUp) {
            return Outcome.deferred(Duration.ofMillis(200));
          }
          received.add(delivery.message().text());
          return Outcome.delivered();
        };
    NotifierRegistry registry =
        new NotifierRegistry(
            Configuration.of(settings), TransportCatalog.builtIn().with("test", transport), host);
    registry.start();
    return registry;
  }
}
