package dev.tidings.runtime;

import static dev.tidings.Arrival.State.ARRIVED;
import static dev.tidings.Arrival.State.COMPLAINED;
import static dev.tidings.Arrival.State.FAILED;
import static dev.tidings.Arrival.State.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.Arrival;
import dev.tidings.Cancellation;
import dev.tidings.History;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.Notices;
import dev.tidings.NotifierEvent;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.stats.Count;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.ProviderReports;
import dev.tidings.spi.ProviderReports.Report;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrivalTest extends SimulatedApplication {
  private static final String[] BACKED_UP = {
    "notifier.sms.AwaitReceipt=30s", "notifier.sms.Fallback=push"
  };
  private static final String[] ROUTED = {
    "notifier.sms.AwaitReceipt=30s", "notice.code.Route=sms else mail"
  };

  @Test
  void aTextHasArrivedWhenAllItsPartsHaveInAnyOrderAndEachCountsOnce() {
    start();
    gateway.answer =
        it -> {
          reports("sms").submitted(it.id(), "a", 1, 2);
          reports("sms").submitted(it.id(), "b", 2, 2);
          reports("sms").receipt(List.of("b"), "b", true, "DELIVRD");
          return Outcome.delivered();
        };
    String id = sent("sms");
    report("sms", Arrival.ofProviderId("a", UNKNOWN).status("ENROUTE"));
    assertThat(entry(id).arrival()).isEqualTo(UNKNOWN);

    report("sms", Arrival.ofProviderId("a", ARRIVED));
    report("sms", Arrival.ofProviderId("a", ARRIVED));
    report("sms", Arrival.ofProviderId("a", UNKNOWN).status("ACCEPTD"));
    time.advance(5000);

    assertThat(entry(id).arrival()).isEqualTo(ARRIVED);
    assertThat(heard.of(NotifierEvent.Receipt.class))
        .extracting(NotifierEvent.Receipt::id, NotifierEvent.Receipt::part)
        .containsExactly(tuple(id, 2), tuple(id, 1));
    assertThat(engine("sms").counts().get(Count.ARRIVED)).isOne();
    assertThat(app.history().search(HistoryQuery.all().arrival(ARRIVED)).items()).hasSize(1);
    assertThat(app.history().search(HistoryQuery.all().arrival(FAILED)).items()).isEmpty();
  }

  @Test
  void aMailHasAResultForEachRecipientAndAStrangersChangesNothing() {
    start("notifier.mail.Kind=email", "notifier.mail.AwaitReceipt=1m");
    String id = send("mail", Message.to("ann@example.org", "bob@example.org").text("1"));
    time.advance(500);
    Arrival bounce = Arrival.of(id, FAILED).status("5.1.1").gone(true);

    report("mail", bounce.recipient("eve@example.org"));
    report("sms", bounce);
    report("mail", Arrival.of("no such id", FAILED));
    assertThat(entry(id).receipts()).isEmpty();
    report("mail", bounce.recipient("BOB@example.org"));
    report("mail", bounce.recipient("bob@example.org"));
    time.advance(61_000);

    assertThat(entry(id).state()).isEqualTo(MessageState.DELIVERED);
    assertThat(entry(id).reason()).isNull();
    assertThat(entry(id).receipts())
        .extracting(HistoryEntry.Receipt::to, HistoryEntry.Receipt::arrival)
        .containsExactly(tuple("b***@example.org", FAILED));
    assertThat(heard.of(NotifierEvent.RecipientRejected.class))
        .singleElement()
        .matches(NotifierEvent.RecipientRejected::gone);
    report("mail", Arrival.of(id, COMPLAINED).recipient("ann@example.org"));
    assertThat(entry(id).arrival()).isEqualTo(COMPLAINED);
    app.history().forget(History.Who.address("bob@example.org"));
    assertThat(entry(id).receipts())
        .extracting(HistoryEntry.Receipt::to)
        .containsExactly("a***@example.org");
  }

  @Test
  void aComplaintCountsThoughItsAddressIsDisguised() {
    start("notifier.mail.Kind=email");
    String id = send("mail", Message.to("ann@example.org", "bob@example.org").text("1"));
    time.advance(500);

    report("mail", Arrival.of(id, COMPLAINED).recipient("redacted@example.org"));

    assertThat(entry(id).arrival()).isEqualTo(COMPLAINED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aProvidersIdThatIsUsedAgainMeansItsLatestMessage(boolean restarts) {
    start();
    gateway.answer = it -> Outcome.delivered("7");
    String first = sent("sms");
    String second = sent("sms");
    if (restarts) {
      start();
    }

    report("sms", Arrival.ofProviderId("7", FAILED));

    assertThat(List.of(entry(first).arrival(), entry(second).arrival()))
        .containsExactly(UNKNOWN, FAILED);
  }

  @Test
  void theApplicationNamesAMessageByItsProvidersId() {
    start();
    gateway.answer = it -> Outcome.delivered("SM7");
    String id = sent("sms");

    app.get("sms").report(Arrival.ofProviderId("SM7", FAILED).status("undelivered"));

    assertThat(entry(id))
        .extracting(HistoryEntry::state, HistoryEntry::arrival)
        .containsExactly(MessageState.DELIVERED, FAILED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onAFailureOrSilenceTheFallbackTakesOverAlsoAfterARestart(boolean fails) {
    start(BACKED_UP);
    String id = sent("sms");
    start(BACKED_UP);
    assertThat(entry(id).state()).isEqualTo(MessageState.AWAITING_RECEIPT);
    assertThat(engine("sms").reading().queueSize()).isOne();

    if (fails) {
      report("sms", Arrival.of(id, FAILED));
    } else {
      time.advance(29_000);
      assertThat(attempted()).hasSize(1);
      time.advance(1000);
    }

    assertThat(entry(id).attempts())
        .extracting(HistoryEntry.Attempt::notifier)
        .containsExactly("sms", "push");
    assertThat(entry(id))
        .extracting(HistoryEntry::state, HistoryEntry::arrival)
        .containsExactly(MessageState.DELIVERED, UNKNOWN);
    assertThat(engine("sms").reading().queueSize()).isZero();
  }

  @Test
  void aReceiptThatOvertakesTheOutcomeEndsTheWaitAtOnce() {
    start(BACKED_UP);
    gateway.answer =
        it -> {
          app.get("sms").report(Arrival.of(it.id(), ARRIVED));
          return Outcome.delivered();
        };

    assertThat(entry(sent("sms")).state()).isEqualTo(MessageState.DELIVERED);
    assertThat(attempted()).hasSize(1);
  }

  @Test
  void withNothingToTakeOverAFailureIsADeadLetterThatCanGoAgain() {
    start("notifier.sms.AwaitReceipt=30s");
    String id = sent("sms");
    report("sms", Arrival.of(id, FAILED).status("UNDELIV"));
    assertThat(app.get("sms").deadLetters().find(id).orElseThrow().cause())
        .isEqualTo("It did not arrive: UNDELIV");

    app.get("sms").deadLetters().replay(id);
    time.advance(1000);
    assertThat(entry(id).state()).isEqualTo(MessageState.AWAITING_RECEIPT);
    time.advance(30_000);

    assertThat(entry(id))
        .extracting(HistoryEntry::state, HistoryEntry::reason)
        .containsExactly(MessageState.DELIVERED, "no-receipt");
    assertThat(attempted()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"arrived", "failed", "silence"})
  void aRoutesNextStepGoesUnlessTheMessageHasArrived(String word) {
    start(ROUTED);
    Notices.Told told = tell("ann");
    time.advance(500);

    if (!word.equals("silence")) {
      report("sms", Arrival.of(step(told, "sms").id(), word.equals("arrived") ? ARRIVED : FAILED));
    }
    time.advance(word.equals("silence") ? 30_000 : 0);

    assertThat(step(told, "mail").state())
        .isEqualTo(word.equals("arrived") ? MessageState.SKIPPED : MessageState.DELIVERED);
    assertThat(engine("sms").deadLetterCount()).isZero();
  }

  @Test
  void aLateReceiptStopsWhatHasNotStartedInItsPlace() {
    start(
        "notifier.sms.AwaitReceipt=30s",
        "notice.code.Route=sms else mail",
        "notifier.push.AwaitReceipt=30s",
        "notifier.push.Fallback=mail");
    engine("mail").pause("a test");
    Notices.Told told = tell("ann");
    String moved = sent("push");
    time.advance(31_000);

    report("sms", Arrival.of(step(told, "sms").id(), ARRIVED));
    app.get("push").report(Arrival.of(moved, ARRIVED));
    engine("mail").resume("a test");
    time.advance(1000);

    assertThat(attempted()).hasSize(2);
    assertThat(step(told, "mail").reason()).isEqualTo("not-needed");
    assertThat(entry(moved).state()).isEqualTo(MessageState.DELIVERED);
    assertThat(engine("mail").reading().queueSize()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "replace", "expire", "forget"})
  void nothingGoesInThePlaceOfOneThatIsStoppedWhileItWaits(String how) {
    start(BACKED_UP);
    Message.Builder code = Message.to("ann").text("1").person("c-1").about("login").replaces();
    String id = send("sms", code.expiresIn(Duration.ofSeconds(how.equals("expire") ? 10 : 100)));
    time.advance(500);

    switch (how) {
      case "cancel" -> assertThat(app.get("sms").cancel(id)).isEqualTo(new Cancellation(0, 1));
      case "replace" -> send("sms", code.text("2"));
      case "forget" -> app.history().forget(History.Who.person("c-1"));
      default -> {}
    }
    time.advance(40_000);

    assertThat(gateway.texts()).containsOnlyOnce("1");
    assertThat(app.history().find(id).map(HistoryEntry::state))
        .isEqualTo(Optional.of(MessageState.DELIVERED).filter(it -> !how.equals("forget")));
  }

  @Test
  void aCallbackUrlIsGoodForItsOneMessageOnly() {
    start("tidings.PublicUrl=https://bank.example/app/");
    UnaryOperator<String> urls =
        reports("sms")
            .receiptUrls(
                (id, text) ->
                    Optional.of(Arrival.of(id, ARRIVED)).filter(it -> text.contains("ok")));
    String id = sent("sms");
    String other = sent("sms");
    String url = urls.apply(id);
    String token = url.substring(url.lastIndexOf('/') + 1);

    assertThat(url).startsWith("https://bank.example/app/receipts/").doesNotContain(id);
    assertThat(List.of(app.calledBack(id, "ok"), app.calledBack(token.substring(4), "ok")))
        .containsOnly(false);
    assertThat(app.notices().verify(token)).isEmpty();
    assertThat(app.calledBack(token, "ok")).isTrue();
    assertThat(List.of(entry(id).arrival(), entry(other).arrival()))
        .containsExactly(ARRIVED, UNKNOWN);
  }

  @Test
  void aSignedIdOutlastsARestartAndIsOneNotifiersForOneMessage() {
    start();
    String signed = reports("mail").signed("a");
    start();

    assertThat(reports("mail").signed("a")).isEqualTo(signed).matches("a\\.[0-9a-f]{32}");
    assertThat(List.of(reports("mail").signed("b"), reports("sms").signed("a")))
        .noneMatch(it -> it.endsWith(signed.substring(1)));
  }

  @Test
  void oneReadsAtATimeFromWhereTheLastStopped() {
    start();
    assertThat(
            reports("mail")
                .readInTurn(at -> at + "7 of 9" + reports("mail").readInTurn(any -> "other")))
        .isTrue();
    start();

    assertThat(
            reports("mail")
                .readInTurn(
                    at -> {
                      assertThat(at).isEqualTo("7 of 9false");
                      return at;
                    }))
        .isTrue();
  }

  @Test
  void theAdviceNamesAProviderThatAcceptsEverythingAndDeliversLittle() {
    start();
    for (int i = 0; i < 20; i++) {
      report("sms", Arrival.of(sent("sms"), i < 2 ? ARRIVED : FAILED));
    }
    time.advance(1500);

    assertThat(engine("sms").advice().text())
        .contains("few arrive: in the last minute 2 did, and 18 failed");
    assertThat(engine("sms").arrivalMillis()).isPositive();
  }

  private String sent(String notifier) {
    String id = send(notifier, Message.to("ann").text("1"));
    time.advance(500);
    return id;
  }

  private void report(String notifier, Arrival arrival) {
    reports(notifier).receipts(List.of(Report.of(arrival)));
    time.advance(300);
  }

  private ProviderReports reports(String notifier) {
    return gateway.contexts.get(notifier).reports();
  }

  @Test
  void aCopyTakesCallbacksOnceOnlyToLetsItSend() {
    start("tidings.Environment=production");
    String staging = "tidings.Environment=staging";
    String url = "tidings.PublicUrl=https://staging.example";
    start(staging, url, "tidings.OnlyTo=+1202555*");
    String id = send("sms", Message.to("+12025550100").text("1"));
    time.advance(500);

    assertThat(callBack(id)).isTrue();
    assertThat(entry(id).arrival()).isEqualTo(ARRIVED);

    start(staging, url);
    assertThatThrownBy(() -> callBack(id)).isInstanceOf(StoreUnavailableException.class);
  }

  private boolean callBack(String id) {
    String url =
        reports("sms").receiptUrls((it, text) -> Optional.of(Arrival.of(it, ARRIVED))).apply(id);
    return app.calledBack(url.substring(url.lastIndexOf('/') + 1), "");
  }
}
