package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.LimitExceededException;
import dev.tidings.Message;
import dev.tidings.Notices;
import dev.tidings.QueueFullException;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.stats.Count;
import jakarta.transaction.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuardsTest extends SimulatedApplication {
  private static final Message.Builder CODE = Message.to("+1 202 555 0100").text("1");

  @Test
  void aFloodForOneNumberIsRefusedWithTheTimeToWaitAndCostsNoOtherAnything() {
    start("notifier.sms.RecipientLimit=2/10m, 3/d");
    send("sms", CODE);
    time.advance(60_000);
    send("sms", Message.to("+12025550100").text("2"));
    start("notifier.sms.RecipientLimit=2/10m, 3/d");
    apps.log.clear();

    for (int i = 0; i < 100; i++) {
      assertThat(refusal(CODE).retryAfter()).isEqualTo(Duration.ofMinutes(9));
    }
    send("sms", Message.to("+12025550101").text("3"));

    assertThat(apps.log)
        .singleElement()
        .asString()
        .contains("RecipientLimit=2/10m")
        .doesNotContain("555");
    assertThat(
            List.of(
                engine("sms").counts().get(Count.LIMITED),
                engine("sms").counts().get(Count.REJECTED)))
        .containsExactly(100L, 0L);
    time.freeze(Duration.ofMinutes(10).toMillis());
    send("sms", CODE);
    assertThat(refusal(CODE).retryAfter()).isGreaterThan(Duration.ofHours(23));
    engine("sms").set(Map.of("RecipientLimit", "none"), "a test");
    send("sms", CODE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"RecipientLimit=2/h", "DailyLimit=2"})
  void aRollbackARepeatAndARefusedBatchUseNothingButACancelledMessageCounts(String limit) {
    start("notifier.sms." + limit);
    Message keyed = CODE.build().toBuilder().key("k").build();
    ThreadTransactions.Open open = new ThreadTransactions.Open();
    transactions.within(open, () -> app.get("sms").sendAll(List.of(CODE.build(), CODE.build())));
    refusal(CODE);
    open.complete(Status.STATUS_ROLLEDBACK);
    assertThatThrownBy(() -> app.get("sms").sendAll(Collections.nCopies(3, CODE.build())))
        .isInstanceOf(LimitExceededException.class);

    String first = app.get("sms").send(keyed);
    app.get("sms").cancel(send("sms", CODE));
    assertThat(app.get("sms").send(keyed)).isEqualTo(first);
    refusal(CODE);
    start("notifier.sms." + limit);
    refusal(CODE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"RecipientLimit=1/h", "DailyLimit=1"})
  void aStepThatIsOverALimitIsSkippedAndTheNextGoes(String limit) {
    start("notifier.sms." + limit, "notifier.mail." + limit, "notice.code.Route=sms else mail");
    tell("ann");
    time.advance(500);
    engine("mail").set(Map.of(limit.substring(0, limit.indexOf('=')), "none"), "a test");

    Notices.Told second = tell("ann");
    time.advance(500);
    engine("mail").reset("a test");
    time.advance(1500);

    assertThat(step(second, "sms").reason()).isEqualTo("limited");
    assertThat(attempted()).containsExactly("sms", "mail");
    assertThat(second.unreached()).isEmpty();
    assertThat(tell("ann").unreached()).containsExactly("ann");
    time.advance(500);
    assertThat(app.running()).allMatch(it -> it.engine().reading().queueSize() == 0);
  }

  @Test
  void aFloodAtAFullQueueIsNoOverflow() {
    start(
        "notifier.sms.RecipientLimit=2/h",
        "notifier.sms.MaxQueueSize=2",
        "notifier.sms.DailyLimit=3");
    send("sms", CODE);
    send("sms", CODE);

    assertThat(refusal(CODE)).hasMessageContaining("RecipientLimit=2/h");
    assertThat(engine("sms").counts().get(Count.REJECTED)).isZero();

    Message.Builder other = Message.to("+12025550101").text("2");
    assertThatThrownBy(() -> send("sms", other)).isInstanceOf(QueueFullException.class);
    time.advance(500);
    send("sms", other);
    assertThat(refusal(other)).hasMessageContaining("DailyLimit=3");
  }

  @Test
  void aUrlHasOneLimitHoweverItIsWritten() {
    start(
        "tidings.OnlyTo=none",
        "notifier.hook.Transport=webhook",
        "notifier.hook.AllowedUrls=https://bücher.test",
        "notifier.hook.RecipientLimit=1/h");
    send("hook", Message.to("https://bücher.test/in/ü").text("1"));

    assertThat(
            List.of(
                "HTTPS://BÜCHER.test/in/ü",
                "https://xn--bcher-kva.test/in/ü",
                "https://bücher.test:443/in/ü",
                "https://bücher.test:0443/in/ü",
                "https://bücher.test:/in/ü",
                "https://bücher.test/in/ü#2",
                "https://bücher.test//out/../in/./ü",
                "https://bücher.test/%69n/%c3%bc"))
        .allSatisfy(
            to ->
                assertThatThrownBy(() -> send("hook", Message.to(to).text("2")))
                    .isInstanceOf(LimitExceededException.class));
    for (String other : List.of("/IN/ü", "/in/ü?2", "/in%2Fü")) {
      send("hook", Message.to("https://bücher.test" + other).text("3"));
    }
  }

  @Test
  void aMailboxHasOneLimitHoweverItIsWritten() {
    start(
        "tidings.OnlyTo=none", "notifier.smtp.Transport=smtp", "notifier.smtp.RecipientLimit=1/h");
    send("smtp", Message.to("ann@bücher.example").text("1"));

    assertThat(
            List.of(
                "ANN@xn--bcher-kva.example.",
                "mailto:ann@bücher.example",
                "\"bob@example.org\" <ann@bücher.example>",
                "\"ann\"@bücher.example",
                "Any name <\"ann\"@bücher.example>"))
        .allSatisfy(
            to ->
                assertThatThrownBy(() -> send("smtp", Message.to(to).text("2")))
                    .isInstanceOf(LimitExceededException.class));
  }

  @ParameterizedTest
  @ValueSource(strings = {"5/10", "5/10m, 20 per 24"})
  void aPeriodWithNoUnitFailsTheStart(String limit) {
    assertThatThrownBy(() -> start("notifier.sms.RecipientLimit=" + limit))
        .hasMessageContainingAll("notifier.sms.RecipientLimit", "5/10m, 20/d");
  }

  @Test
  void theDailyLimitWarnsAtFourFifths() {
    start("notifier.sms.DailyLimit=10");
    app.get("sms").sendAll(Collections.nCopies(8, CODE.build()));
    time.advance(3000);

    assertThat(apps.log).filteredOn(it -> it.contains("refused at DailyLimit=10")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"staging", ""})
  void aCopyInAnotherEnvironmentSendsAndTakesNothingUntilItIsAdopted(String name) {
    start("tidings.Environment=Production");
    send("sms", CODE.build().toBuilder().notBefore(Instant.ofEpochMilli(time.millis() + 1000)));
    start("tidings.Environment=" + name);
    time.advance(5000);

    assertThat(attempted()).isEmpty();
    assertThatThrownBy(() -> send("sms", CODE))
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContainingAll("'production'", "OnlyTo", "adopt");
    assertThat(engine("sms").advice().text()).contains("'production'");
    assertThat(gateway.contexts.get("sms").reports().areWanted()).isFalse();
    app.adoptEnvironment("a test");
    time.advance(500);
    assertThat(attempted()).hasSize(1);
    start("tidings.Environment=" + name);
    assertThat(engine("sms").fault()).isNull();
  }

  @Test
  void theEnvironmentNoneIsNoName() {
    start("tidings.Environment=None");
    start("tidings.Environment=production");

    assertThat(engine("sms").fault()).isNull();
  }

  private LimitExceededException refusal(Message.Builder message) {
    return Assertions.catchThrowableOfType(
        LimitExceededException.class,
        () -> {
          send("sms", message);
          throw new AssertionError("It was accepted");
        });
  }
}
