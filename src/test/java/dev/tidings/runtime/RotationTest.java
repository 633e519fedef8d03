package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.config.Configuration;
import dev.tidings.config.LiveConfiguration;
import dev.tidings.config.TransportCatalog;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.TestAuthority;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.httpclient.Receiver;
import dev.tidings.transport.smpp.Smsc;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.core.ThrowingRunnable;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jsmpp.extra.SessionState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Credentials that change while a notifier runs. */
@Tag("slow")
class RotationTest {
  private static final Message HELLO = Message.to("+12025550100").text("Hello").build();

  private final Map<String, String> listed = new ConcurrentHashMap<>();
  private final Map<String, String> unlisted = new ConcurrentHashMap<>();
  private final AtomicInteger lookUps = new AtomicInteger();
  private final AtomicInteger readings = new AtomicInteger();
  private final Pagers pagers = new Pagers();
  @TempDir Path folder;
  private Deployments deployments;
  private NotifierRegistry registry;

  @BeforeEach
  void keepTheLog() {
    deployments = new Deployments(folder);
  }

  @AfterEach
  void stop() {
    registry.close();
    deployments.close();
    assertThat(pagers.open).isEmpty();
  }

  @Test
  void aSlowAttemptEndsOnTheOldTransportWhileOthersUseTheNewSecret() {
    start("notifier.a.Transport=pager", "notifier.a.Token=first-token", "notifier.a.ThreadCount=2");
    registry.get("a").send(Message.builder().text("slow").build());
    eventually(() -> assertThat(pagers.logins).hasSize(1));

    listed.putAll(Map.of("notifier.a.Token", "second-token", "notifier.a.User", "bob"));
    eventually(() -> assertThat(pagers.open).contains("bob second-token"));
    eventually(
        () ->
            assertThat(registry.running("a").definition().fixedSettings())
                .containsEntry("User", "bob"));
    registry.get("a").send(HELLO);

    eventually(() -> assertThat(pagers.logins).last().isEqualTo("bob second-token"));
    assertThat(pagers.open).contains("ann first-token");
    pagers.slow.countDown();
    eventually(() -> assertThat(pagers.open).containsExactly("bob second-token"));
  }

  @Test
  void aSecretThatNoSourceListsIsFollowedAndKeptOutOfCauses() {
    unlisted.put("notifier.added.Token", "first-token");
    start();
    registry.add("added", Map.of("Transport", "pager", "User", "cy", "DelayedSend", "none"), "ann");

    unlisted.put("notifier.added.Token", "second-token");
    eventually(() -> assertThat(pagers.open).containsExactly("cy second-token"));
    registry.get("added").send(Message.builder().text("echo").build());

    eventually(
        () -> assertThat(deployments.log).anyMatch(it -> it.contains("refused cy ********")));
    assertThat(deployments.log).noneMatch(it -> it.contains("-token"));
  }

  @Test
  void aValueThatIsWrongRefusedOrGoneKeepsTheOldOneAndIsShownUntilItIsMended() {
    start(
        "notifier.wrong.Transport=pager",
        "notifier.wrong.Token=first-token",
        "notifier.refused.Transport=pager",
        "notifier.refused.Token=first-token",
        "notifier.gone.Transport=pager",
        "notifier.gone.Token=first-token",
        "notifier.box.Transport=inbox");
    registry.get("box").send(HELLO);
    Map<String, String> before = Map.copyOf(listed);

    listed.put("notifier.wrong.Token", "two words-token");
    listed.put("notifier.refused.Token", "refused-token");
    listed.remove("notifier.gone.Token");
    listed.put("notifier.box.Keep", "5");

    eventually(() -> assertThat(problem("wrong")).contains("notifier.wrong.Token is '********'"));
    eventually(() -> assertThat(problem("refused")).contains("IllegalStateException"));
    eventually(() -> assertThat(problem("gone")).contains("No longer set: Token"));
    List<String> names = List.of("wrong", "refused", "gone");
    names.forEach(name -> registry.get(name).send(HELLO));
    eventually(() -> assertThat(pagers.logins).hasSize(3).containsOnly("ann first-token"));

    listed.putAll(before);
    eventually(() -> assertThat(names).allMatch(name -> problem(name).isEmpty()));
    assertThat(deployments.log)
        .noneMatch(it -> it.contains("-token"))
        .filteredOn(it -> it.contains("keeps the credentials"))
        .hasSize(3);
    assertThat(registry.running("box").inbox((id, at, message) -> id).orElseThrow()).hasSize(1);
  }

  @Test
  void aCaFileIsFollowedThroughABrokenVersion() throws Exception {
    TestAuthority next = new TestAuthority();
    Path file = Path.of(new TestAuthority().writeTo(Files.createDirectory(folder.resolve("old"))));
    try (Receiver receiver = new Receiver(next.issue("127.0.0.1").serverContext())) {
      start(
          "notifier.a.Transport=webhook",
          "notifier.a.Url=https://127.0.0.1:" + receiver.port() + "/",
          "notifier.a.DelayedSend=none",
          "notifier.a.CaFile=" + file);
      Message message = Message.builder().text("Hello").build();
      awaitEnd(registry.get("a").send(message), MessageState.DEAD);

      Files.writeString(file, "half a file");
      eventually(() -> assertThat(problem("a")).contains("CaFile", "no PEM certificate"));
      Files.move(Path.of(next.writeTo(folder)), file, StandardCopyOption.REPLACE_EXISTING);
      eventually(() -> assertThat(problem("a")).isEmpty());

      awaitEnd(registry.get("a").send(message), MessageState.DELIVERED);
    }
  }

  @Test
  void underLoadNothingIsLostOrRepeatedAndNoAttemptIsUsed() {
    start(
        "notifier.a.Transport=pager",
        "notifier.a.Token=token-0",
        "notifier.a.ThreadCount=4",
        "notifier.a.DelayedSend=none");
    List<String> ids = new ArrayList<>();
    for (String token : List.of("token-1", "token-2")) {
      listed.put("notifier.a.Token", token);
      eventually(
          () -> {
            ids.addAll(registry.get("a").sendAll(Collections.nCopies(20, HELLO)));
            assertThat(pagers.logins).contains("ann " + token);
          });
    }

    eventually(
        () ->
            assertThat(pagers.delivered.stream().sorted().toList())
                .isEqualTo(ids.stream().sorted().toList()));
  }

  @Test
  void anSmscIsUnboundBeforeTheNewPasswordSendsAndNoMessageSuffers() throws Exception {
    try (Smsc smsc = new Smsc()) {
      smsc.settings("From", "Bank", "Transport", "smpp", "ThreadCount", "3", "DelayedSend", "none")
          .forEach((name, value) -> listed.put("notifier.a." + name, value));
      listed.put("notifier.a.Password", "old");
      start();
      eventually(() -> assertThat(deployments.log).anyMatch(it -> it.contains("is not bound")));
      listed.put("notifier.a.Password", Smsc.PASSWORD);
      eventually(() -> assertThat(rotations()).isEqualTo(1));
      awaitEnd(registry.get("a").send(HELLO), MessageState.DELIVERED);

      smsc.script =
          (number, submit) -> {
            Thread.sleep(20);
            return 0;
          };
      listed.put("notifier.a.Username", "branch");
      List<String> ids = new ArrayList<>();
      eventually(
          () -> {
            ids.addAll(registry.get("a").sendAll(List.of(HELLO, HELLO, HELLO, HELLO)));
            assertThat(rotations()).isEqualTo(2);
          });

      ids.forEach(id -> awaitEnd(id, MessageState.DELIVERED));
      assertThat(smsc.submits).hasSize(ids.size() + 1);
      List<SessionState> states = List.copyOf(smsc.states);
      int newBind = 0;
      for (int i = 0; i < states.size(); i++) {
        newBind = states.get(i).isBound() ? i : newBind;
      }
      assertThat(states.subList(0, newBind)).contains(SessionState.UNBOUND);
    }
  }

  @Test
  void aHundredIdleNotifiersShareOneReadingAndAreNotReopened() {
    for (int i = 0; i < 100; i++) {
      listed.put("notifier.n" + i + ".Transport", "pager");
      listed.put("notifier.n" + i + ".Token", "token-" + i);
    }
    start("notifier.defaults.TimerInterval=1h");
    int atStart = readings.get();

    eventually(() -> assertThat(readings).hasValueGreaterThan(atStart + 1));

    int rounds = readings.get();
    int before = lookUps.get();
    eventually(() -> assertThat(readings).hasValueGreaterThan(rounds + 5));

    assertThat((lookUps.get() - before) / (readings.get() - rounds)).isLessThan(100 * 60);
    assertThat(rotations()).isZero();
  }

  private void start(String... lines) {
    listed.putAll(
        Map.of("notifier.defaults.Store", "memory", "notifier.defaults.TimerInterval", "5"));
    listed.put("tidings.DataDir", folder.toString());
    listed.putAll(Deployments.keys(lines));
    Config config =
        new SmallRyeConfigBuilder().addDefaultInterceptors().withSources(new Source()).build();
    TransportCatalog catalog = TransportCatalog.builtIn().withFactory("pager", pagers);
    Host host =
        new PlainHost() {
          @Override
          public LiveConfiguration liveConfiguration() {
            return new LiveConfiguration(config, catalog);
          }

          /** Cuts the seconds between two looks at the credentials short. */
          @Override
          public Scheduler scheduler(Scheduler onThreads) {
            return Deployments.withStep(
                onThreads, "tidings-credentials", step -> () -> Math.min(step.run(), 100));
          }
        };
    registry = new NotifierRegistry(Configuration.from(config), catalog, host);
    registry.start();
  }

  private long rotations() {
    return deployments.log.stream().filter(it -> it.contains("the new ones are in use")).count();
  }

  private String problem(String name) {
    return registry.running(name).rotationProblem().orElse("");
  }

  private void awaitEnd(String id, MessageState state) {
    await()
        .atMost(Duration.ofSeconds(60))
        .pollDelay(Duration.ZERO)
        .until(() -> registry.get("a").status(id).orElseThrow().state() == state);
  }

  private static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofMillis(25))
        .untilAsserted(assertion);
  }

  private final class Source implements ConfigSource {
    @Override
    public Set<String> getPropertyNames() {

      return Set.copyOf(listed.keySet());
    }

    @Override
    public String getValue(String key) {
      lookUps.incrementAndGet();
      if (key.equals("notifier.defaults.token")) {
        readings.incrementAndGet();
      }
      return listed.getOrDefault(key, unlisted.get(key));
    }

    @Override
    public String getName() {
      return "changing";
    }
  }

  /** A user's factory, whose transports fail if they are closed before an attempt has ended. */
  private static final class Pagers implements TransportFactory {
    static final Setting<String> USER = Setting.text("User").orElse("ann");
    static final Setting<String> TOKEN = TextSetting.matching("Token", "one word", "\\S+").secret();

    final List<String> open = new CopyOnWriteArrayList<>();
    final Queue<String> logins = new ConcurrentLinkedQueue<>();
    final Queue<String> delivered = new ConcurrentLinkedQueue<>();
    final CountDownLatch slow = new CountDownLatch(1);

    @Override
    public List<Setting<?>> settings() {
      return List.of(USER, TOKEN);
    }

    @Override
    public Transport open(TransportContext context) {
      String login = context.settings().get(USER) + " " + context.settings().find(TOKEN).orElse("");
      if (login.contains("refused")) {
        throw new IllegalStateException(login);
      }
      open.add(login);
      return new Transport() {
        @Override
        public Outcome send(Delivery delivery) throws InterruptedException {
          logins.add(login);
          if ("slow".equals(delivery.message().text())) {
            slow.await();
          }
          Thread.sleep(4);
          if (!open.contains(login) || "echo".equals(delivery.message().text())) {
            return Outcome.permanent("refused " + login);
          }
          delivered.add(delivery.id());
          return Outcome.delivered();
        }

        @Override
        public void close() {
          open.remove(login);
        }
      };
    }
  }
}
