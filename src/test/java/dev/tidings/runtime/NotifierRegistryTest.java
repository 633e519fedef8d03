package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.ConflictException;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.StoreUnavailableException;
import dev.tidings.UnknownNotifierException;
import dev.tidings.engine.Simulation;
import dev.tidings.engine.stats.Count;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.engine.thread.Step;
import dev.tidings.engine.thread.Worker;
import dev.tidings.spi.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotifierRegistryTest {
  private static final String MAIL = "notifier.mail.Transport=gateway";
  private static final Map<String, String> GATEWAY = Map.of("Transport", "gateway");
  private static final Message HELLO = Message.to("ann").text("hello").build();

  @TempDir Path dataDir;
  private Deployments apps;

  @BeforeEach
  void open() {
    apps = new Deployments(dataDir);
  }

  @AfterEach
  void close() {
    apps.close();
  }

  @Test
  void aMessageGoesAndTheStopLeavesNoThreadOrTransport() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    NotifierRegistry registry = apps.start(MAIL, "notifier.mail.ThreadCount=3");

    registry.get("mail").send(HELLO);
    await().until(() -> apps.gateway.texts().equals(List.of("hello")));
    registry.close();

    assertThat(apps.log).anyMatch(line -> line.endsWith(dataDir.resolve("tidings").toString()));
    assertThat(apps.gateway.open).hasValue(0);
    assertThatThrownBy(() -> registry.get("mail").send(HELLO))
        .isInstanceOf(StoreUnavailableException.class);
    await()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().startsWith("tidings"))
                    .isSubsetOf(before));
  }

  @Test
  void anApplicationWithNoNotifierWritesNothing() throws IOException {
    NotifierRegistry registry = apps.start("notifier.mial.Host=a");

    assertThat(dataDir).isEmptyDirectory();
    assertThat(apps.log)
        .anyMatch(line -> line.startsWith("WARNING notifier.mial.Host is not used"));
    assertThatThrownBy(() -> registry.get("mail")).isInstanceOf(UnknownNotifierException.class);
  }

  @Test
  void aKeyOfNoNotifierIsLoggedWithTheNotifiersThatThereAre() {
    apps.start(MAIL, "notifier.sms.Transport=inbox", "notifier.mial.Host=a").close();
    apps.start("notifier.mial.Host=a");

    assertThat(apps.log)
        .anyMatch(line -> line.endsWith("whose Transport is set; those are mail, sms"))
        .anyMatch(line -> line.endsWith("whose Transport is set; there is none"));
  }

  @Test
  void whatIsSentAfterTheStopGoesAtTheNextStartOfAnyVersion() {
    NotifierRegistry old = apps.start(named("shop-1.2"), MAIL);
    old.stop();
    old.get("mail").send(HELLO);
    old.close();

    apps.start(named("shop-1.3"), MAIL);

    await().until(() -> apps.gateway.texts().equals(List.of("hello")));
  }

  @Test
  void messagesThatNobodyWillSendAreReportedAndKept() {
    NotifierRegistry first = apps.start(MAIL);
    first.stop();
    first.get("mail").send(HELLO);
    first.close();

    apps.start("notifier.other.Transport=gateway").close();
    apps.start("tidings.AppName=renamed").close();
    apps.start(MAIL);

    assertThat(apps.log)
        .anyMatch(line -> line.contains("holds 1 messages and dead letters of notifier 'mail'"))
        .anyMatch(line -> line.contains(dataDir.resolve("tidings") + " open"));
    await().until(() -> apps.gateway.texts().equals(List.of("hello")));
  }

  @Test
  void aFailedStartSendsNothingAndLeavesTheStoreFree() {
    assertThatThrownBy(
            () ->
                apps.start(
                    MAIL,
                    "notifier.mail.Kind=email",
                    "notifier.mail.Fallback=sms",
                    "notifier.sms.Transport=gateway",
                    "notifier.sms.Kind=phone"))
        .hasMessage(
            "notifier.mail.Fallback is 'sms', whose addresses are PHONE, while these are EMAIL");

    assertThat(apps.gateway.open).hasValue(0);
    assertThat(apps.start(MAIL).names()).containsExactly("mail");
  }

  @Test
  void aFailedStartDoesNotWaitOutStopTimeoutForThreadsThatTheServerHoldsBack() {
    Simulation time = new Simulation();
    Host host =
        new PlainHost() {
          @Override
          public Clock clock() {
            return time;
          }

          @Override
          public Scheduler scheduler(Scheduler onThreads) {
            return new Scheduler() {
              @Override
              public Worker worker(String name, Step step) {
                return time.worker(name, () -> Step.UNTIL_WOKEN);
              }

              @Override
              public Poll poll(Duration period, Runnable signal) {
                return () -> {};
              }
            };
          }
        };

    assertThatThrownBy(
            () -> apps.start(host, MAIL, "tidings.StopTimeout=1m", "notice.sure.Route=mial"))
        .hasMessageContaining("mial");

    assertThat(time.elapsed()).isLessThan(60_000);
  }

  @Test
  void theFallbackTakesAMessageAfterItsLastAttempt() {
    apps.gateway.answer = delivery -> Outcome.receiverFailed("down");
    NotifierRegistry registry =
        apps.start(
            MAIL,
            "notifier.mail.DelayedSend=none",
            "notifier.mail.Fallback=spare",
            "notifier.spare.Transport=inbox");

    String id = registry.get("mail").send(HELLO);

    await()
        .until(
            () -> registry.running("spare").engine().reading().counts().get(Count.DELIVERED) == 1);
    assertThat(registry.get("mail").status(id).orElseThrow().state())
        .isEqualTo(MessageState.DELIVERED);
  }

  @Test
  void addedNotifiersComeBackInTheOrderTheirFallbacksNeedAndNoSecretIsStored() throws IOException {
    String secret = "notifier.a.ApiKey=hunter2";
    NotifierRegistry first = apps.start(secret);
    first.add("b", GATEWAY, "test");
    first.add("a", Map.of("transport", "gateway", "Fallback", "b", "thread-count", "2"), "test");
    first.close();

    NotifierRegistry second = apps.start(secret);

    assertThat(second.names()).containsExactly("a", "b");
    assertThat(second.running("a").engine().tuning().threadCount()).isEqualTo(2);
    assertThat(second.running("a").definition().settings().get(Gateway.API_KEY))
        .isEqualTo("hunter2");
    assertThat(Files.readString(dataDir.resolve("tidings/added-notifiers.properties")))
        .doesNotContain("hunter2");
    assertThat(apps.log)
        .anyMatch(line -> line.contains("added by test") && line.contains("ApiKey=********"))
        .noneMatch(line -> line.contains("hunter2"));
  }

  @Test
  void aRefusedAddChangesNothing() {
    NotifierRegistry registry = apps.start(MAIL);

    assertThatThrownBy(() -> registry.add("mail", GATEWAY, "test"))
        .isInstanceOf(ConflictException.class);
    for (String name : List.of("Mail", "defaults", "a.b", "", "a,type=x")) {
      assertThatThrownBy(() -> registry.add(name, GATEWAY, "test"))
          .hasMessageContaining("lower-case letters");
    }
    assertThatThrownBy(
            () -> registry.add("b", Map.of("Transport", "inbox", "Fallback", "c"), "test"))
        .hasMessageContaining("no notifier");
    registry.close();

    assertThat(apps.start(MAIL).names()).containsExactly("mail");
  }

  @Test
  void onlyAnAddedNotifierThatIsEmptyAndNobodysFallbackCanBeRemoved() {
    NotifierRegistry registry = apps.start(MAIL);
    registry.add("b", GATEWAY, "test");
    registry.add("a", Map.of("Transport", "gateway", "Fallback", "b"), "test");
    registry.running("a").engine().pause("test");
    registry.get("a").send(HELLO);

    assertThatThrownBy(() -> registry.remove("mail", "test")).hasMessageContaining("configuration");
    assertThatThrownBy(() -> registry.remove("b", "test")).hasMessageContaining("Fallback of 'a'");
    assertThatThrownBy(() -> registry.remove("a", "test")).hasMessageContaining("holds messages");

    registry.running("a").engine().resume("test");
    await().until(() -> registry.running("a").engine().reading().queueSize() == 0);
    registry.remove("a", "test");
    registry.close();

    assertThat(apps.start(MAIL).names()).containsExactly("b", "mail");
  }

  @Test
  void aNotifierThatIsAddedAgainHasNoneOfItsOldLiveChanges() {
    NotifierRegistry registry = apps.start();
    registry.add("a", GATEWAY, "test");
    registry.running("a").engine().set(Map.of("ThreadCount", "3"), "test");

    registry.remove("a", "test");
    registry.add("a", GATEWAY, "test");

    assertThat(registry.running("a").engine().tuning().threadCount()).isEqualTo(1);
  }

  @Test
  void anAddedNotifierThatNoLongerFitsIsReportedAndCanBeRemoved() {
    NotifierRegistry first = apps.start(MAIL);
    first.add("a", Map.of("Transport", "gateway", "Fallback", "mail"), "test");
    first.close();

    NotifierRegistry second = apps.start();
    assertThat(second.names()).isEmpty();
    assertThat(apps.log).anyMatch(line -> line.startsWith("SEVERE Notifier 'a': it was added"));
    second.remove("a", "test");
    second.close();

    assertThat(apps.start(MAIL).names()).containsExactly("mail");
  }

  private static Host named(String name) {
    return new PlainHost() {
      @Override
      public String deployedName() {
        return name;
      }
    };
  }
}
