package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.LimitExceededException;
import dev.tidings.Message;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.Engine;
import dev.tidings.servers.PostgresServer;
import dev.tidings.store.Together;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The guards on real copies of a store, and on the nodes of a cluster. */
@Tag("slow")
class CopiedStoreTest {
  private static final String SMS = "notifier.sms.Transport=gateway";
  private static final String PRODUCTION = "tidings.Environment=production";
  private static final String STAGING = "tidings.Environment=staging";

  @AutoClose private static PostgresServer server;
  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  @TempDir Path folder;

  @BeforeAll
  static void startDatabase() {
    server = PostgresServer.start();
  }

  @AfterEach
  void close() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }

  @Test
  void aCopyOfTheEmbeddedFilesReachesNoCustomer() throws IOException {
    leaveABacklog(node("live").start(SMS, PRODUCTION));
    try (Stream<Path> files = Files.walk(folder.resolve("live"))) {
      for (Path file : files.toList()) {
        Files.copy(
            file,
            folder.resolve("copy").resolve(folder.resolve("live").relativize(file)),
            StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
    Deployments copy = node("copy");

    assertHarmless(copy, onlyTo -> copy.start(SMS, STAGING, onlyTo));
  }

  @Test
  void aCopyOfADatabaseReachesNoCustomer() throws Exception {
    server.execute("CREATE DATABASE live");
    leaveABacklog(start(node("live"), "live", PRODUCTION));
    close();
    server.execute("CREATE DATABASE staging TEMPLATE live");
    Deployments copy = node("copy");

    assertHarmless(copy, onlyTo -> start(copy, "staging", STAGING, onlyTo));
  }

  @Test
  void aNameIsRolledOutNodeByNodeWithNoOutage() throws SQLException {
    server.execute("CREATE DATABASE rollout");
    Deployments second = node("second");
    NotifierRegistry unnamed = start(second, "rollout");
    NotifierRegistry named = start(node("first"), "rollout", PRODUCTION);

    // A node reads the name just before the settings, so by the second change it has seen it.
    for (int window : List.of(7, 8)) {
      engine(named).set(Map.of("MessageWindow", "" + window), "a test");
      await().until(() -> engine(unnamed).tuning().messageWindow() == window);
    }
    named.close();
    unnamed.get("sms").send(code("ann"));
    await().until(() -> second.gateway.attempts.size() == 1);
    unnamed.close();

    assertThat(engine(start(second, "rollout", PRODUCTION)).fault()).isNull();
    assertThat(engine(start(node("third"), "rollout")).fault()).contains("'production'");
  }

  @Test
  void twoNodesShareBothLimits() throws Exception {
    server.execute("CREATE DATABASE limits");
    String[] limits = {"notifier.sms.RecipientLimit=5/10m", "notifier.sms.DailyLimit=8"};
    List<NotifierRegistry> nodes =
        List.of(start(node("first"), "limits", limits), start(node("second"), "limits", limits));
    nodes.forEach(it -> engine(it).set(Map.of("DailyLimit", "1000"), "a test"));
    AtomicInteger accepted = new AtomicInteger();

    Together.run(
        4,
        () -> {
          for (int i = 0; i < 10; i++) {
            accepted.addAndGet(
                refusal(nodes.get(i % 2), i % 3 == 0 ? "+1 202 555 0100" : "+12025550100").isEmpty()
                    ? 1
                    : 0);
          }
          return accepted;
        });
    assertThat(accepted).hasValue(5);

    engine(nodes.get(0)).reset("a test");
    List.of("ann", "bob", "eve").forEach(it -> nodes.get(0).get("sms").send(code(it)));
    // This recipient is over the other limit, so asking uses nothing up.
    for (NotifierRegistry node : nodes) {
      await().until(() -> refusal(node, "+12025550100").contains("DailyLimit=8"));
    }
  }

  private static void leaveABacklog(NotifierRegistry live) {
    engine(live).pause("a test");
    live.get("sms").sendAll(List.of(code("ann@example.org"), code("qa@test.example")));
    live.close();
  }

  private static void assertHarmless(Deployments copy, Function<String, NotifierRegistry> start) {
    NotifierRegistry unguarded = start.apply("tidings.OnlyTo=all");
    engine(unguarded).resume("a test");
    assertThatThrownBy(() -> unguarded.get("sms").send(code("bob")))
        .isInstanceOf(StoreUnavailableException.class);
    await().until(() -> !engine(unguarded).reading().depths().isEmpty());
    unguarded.close();
    assertThat(copy.gateway.attempts).isEmpty();

    NotifierRegistry guarded = start.apply("tidings.OnlyTo=*@test.example");
    guarded.get("sms").send(code("dev@test.example"));
    await().until(() -> copy.gateway.attempts.size() == 2);

    assertThat(copy.gateway.attempts)
        .flatMap(it -> it.message().to())
        .containsExactlyInAnyOrder("qa@test.example", "dev@test.example");
    assertThat(guarded.running("sms").inbox((id, at, message) -> message.to()))
        .contains(List.of(List.of("ann@example.org")));
    assertThat(copy.gateway.contexts.get("sms").reports().areWanted()).isFalse();
  }

  private Deployments node(String name) {
    Deployments node = new Deployments(folder.resolve(name));
    open.push(node);
    return node;
  }

  private NotifierRegistry start(Deployments node, String database, String... settings) {
    HikariDataSource pool =
        server.pool(it -> it.setJdbcUrl(server.jdbcUrl().replaceFirst("\\w+$", database)));
    open.addLast(pool);
    Host host = PlainHost.on(pool);
    return node.start(
        host,
        Stream.concat(Stream.of(SMS, "notifier.sms.Store=jdbc/shop"), Stream.of(settings))
            .toArray(String[]::new));
  }

  private static String refusal(NotifierRegistry node, String to) {
    try {
      node.get("sms").send(code(to));
      return "";
    } catch (LimitExceededException e) {
      return e.getMessage();
    }
  }

  private static Engine engine(NotifierRegistry node) {
    return node.running("sms").engine();
  }

  private static Message code(String to) {
    return Message.to(to).text("4711").build();
  }
}
