package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.History.Erased;
import dev.tidings.History.Who;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.servers.PostgresServer;
import dev.tidings.spi.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** History, erasure and order as an application meets them, on one node and on two. */
class AccountingTest {
  private static final Duration LONG = Duration.ofSeconds(90);
  private static final String KEY = Base64.getEncoder().encodeToString(new byte[32]);

  @TempDir private Path folder;
  private Deployments apps;
  private ServerSocket unused;

  @BeforeEach
  void open() throws IOException {
    apps = new Deployments(folder);
    unused = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  @AfterEach
  void close() throws IOException {
    apps.close();
    unused.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ann@example.org, bob@example.org | ANN@example.org",
        "\"Lee, Ann\" <Ann@Example.org>; Bob <bob@example.org> | Ann <ann@example.org>",
        "bob@example.org ann@example.org | mailto:ann@example.org",
        "Ann <ann@bücher.example>, bob@example.org | ann@xn--bcher-kva.example",
        "ann@example.org.;bob@example.org | ann@example.org",
        "‘ann@example.org’, bob@example.org | ann@example.org"
      })
  void eachAddressOfATypedListIsFoundAndForgottenAlone(String typed) {
    String[] listAndAnn = typed.split(" \\| ", -1);
    NotifierRegistry app = startPaused();
    String id = app.get("mail").send(Message.to(listAndAnn[0]).text("hello").build());

    assertThat(found(app, listAndAnn[1])).containsExactly(id);
    assertThat(app.history().forget(Who.address(listAndAnn[1]))).isEqualTo(new Erased(0, 0, 0, 1));

    assertThat(found(app, listAndAnn[1])).isEmpty();
    assertThat(found(app, "bob@example.org")).containsExactly(id);
    assertThat(app.history().find(id).orElseThrow().to()).containsExactly("b***@example.org");
  }

  @Test
  void aNumberIsFoundAndForgottenWithOrWithoutItsCountry() {
    NotifierRegistry app = startPaused();
    String id = app.get("sms").send(Message.to("0151 2345 6789").text("hello").build());

    assertThat(List.of("+49 (0)151 23456789", "(0151) 2345-6789", "tel:004915123456789"))
        .allSatisfy(typed -> assertThat(found(app, typed)).containsExactly(id));
    assertThat(app.history().forget(Who.address("0151/23456789")).messages()).isOne();
    assertThat(app.get("sms").status(id)).isEmpty();
  }

  @Test
  void aMatterKeepsItsOrderOnTheEmbeddedStore() {
    NotifierRegistry app = startPartner(new PlainHost(), "embedded");
    replaceAndOrderThroughAFallback(app, app);
  }

  @Test
  @Tag("slow")
  void aMatterKeepsItsOrderOnTwoNodes() {
    try (PostgresServer server = PostgresServer.start();
        HikariDataSource pool = server.pool(settings -> {})) {
      Host host = PlainHost.on(pool);
      try (NotifierRegistry one = startPartner(host, "jdbc/shop");
          NotifierRegistry other = startPartner(host, "jdbc/shop")) {
        replaceAndOrderThroughAFallback(one, other);
      }
    }
  }

  private void replaceAndOrderThroughAFallback(NotifierRegistry one, NotifierRegistry other) {
    apps.gateway.answer =
        it -> "stuck".equals(it.message().text()) ? Outcome.retry("503") : Outcome.delivered();
    String stuck = one.get("hook").send(ordered("stuck").build());
    String behind = other.get("hook").send(ordered("behind").build());
    await().atMost(LONG).until(() -> state(other, stuck) == MessageState.RETRYING);
    assertThat(state(one, behind)).isEqualTo(MessageState.QUEUED);

    other.get("hook").send(ordered("new").replaces().build());
    String last = one.get("hook").send(ordered("last").build());
    await().atMost(LONG).until(() -> state(other, last) == MessageState.DELIVERED);

    assertThat(apps.gateway.texts()).containsExactly("stuck", "stuck", "new", "last");
    assertThat(List.of(state(one, stuck), state(one, behind))).containsOnly(MessageState.CANCELLED);
    assertThat(other.history().forget(Who.person("c-42"))).isEqualTo(new Erased(0, 0, 4, 0));
    assertThat(one.history().search(HistoryQuery.all()).items()).isEmpty();
  }

  private NotifierRegistry startPartner(Host host, String store) {
    return apps.start(
        host,
        "tidings.EncryptionKey=" + KEY,
        "notifier.defaults.Store=" + store,
        "notifier.defaults.ThreadCount=3",
        "notifier.defaults.TimerInterval=50",
        "notifier.hook.Transport=gateway",
        "notifier.hook.DelayedSend=none",
        "notifier.hook.Fallback=backup",
        "notifier.backup.Transport=gateway",
        "notifier.backup.DelayedSend=1h");
  }

  private NotifierRegistry startPaused() {
    String host = unused.getInetAddress().getHostAddress();
    NotifierRegistry app =
        apps.start(
            "tidings.EncryptionKey=" + KEY,
            "notifier.mail.Transport=smtp",
            "notifier.mail.Host=" + host,
            "notifier.mail.Port=" + unused.getLocalPort(),
            "notifier.mail.From=bank@example.org",
            "notifier.sms.Transport=http",
            "notifier.sms.Region=DE",
            "notifier.sms.Url=http://localhost:" + unused.getLocalPort() + "/?to={to}&text={text}");
    app.running().forEach(notifier -> notifier.engine().pause("a test"));
    return app;
  }

  private static Message.Builder ordered(String text) {
    return Message.to("ann").text(text).person("c-42").about("document/7").inOrder();
  }

  private static MessageState state(NotifierRegistry app, String id) {
    return app.get("hook").status(id).orElseThrow().state();
  }

  private static List<String> found(NotifierRegistry app, String address) {
    return app.history().search(HistoryQuery.all().to(address)).items().stream()
        .map(HistoryEntry::id)
        .toList();
  }
}
