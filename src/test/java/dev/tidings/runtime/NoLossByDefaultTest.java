package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters;
import dev.tidings.HistoryEntry;
import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.Notices;
import dev.tidings.Person;
import dev.tidings.Priority;
import dev.tidings.QueueFullException;
import dev.tidings.Telling;
import dev.tidings.engine.store.StoredEvent;
import dev.tidings.spi.Outcome;
import jakarta.transaction.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NoLossByDefaultTest extends SimulatedApplication {
  @ParameterizedTest
  @ValueSource(strings = {"fails", "defers", "throttles", "breaker"})
  void aStepWhoseNextAttemptWouldComeTooLateMakesWayAtOnce(String how) {
    start(
        "notice.code.Route=push else sms",
        "notice.code.ExpiresIn=15s",
        "notifier.push.CircuitBreaker=" + how.equals("breaker"),
        "notifier.push.DelayedSend=" + (how.equals("breaker") ? "0, 0, 0" : "20"));
    Outcome refusal =
        switch (how) {
          case "defers" -> Outcome.deferred(Duration.ofMinutes(1));
          case "throttles" -> Outcome.throttled(Duration.ofMinutes(1));
          default -> Outcome.receiverFailed("503");
        };
    gateway.answer = it -> it.message().to().contains("push") ? refusal : Outcome.delivered();

    Notices.Told told = tell("ann");
    time.advance(how.equals("breaker") ? 10_000 : 500);

    assertThat(step(told, "push").state()).isEqualTo(MessageState.EXPIRED);
    assertThat(step(told, "sms").state()).isEqualTo(MessageState.DELIVERED);
  }

  @Test
  void soDoesAMessageThatHasAFallback() {
    start("notifier.push.Fallback=sms");
    gateway.answer =
        it -> gateway.attempts.size() == 1 ? Outcome.receiverFailed("503") : Outcome.delivered();

    String id = send("push", Message.to("ann").text("1").expiresIn(Duration.ofSeconds(15)));
    time.advance(500);

    assertThat(entry(id).attempts())
        .extracting(HistoryEntry.Attempt::notifier, HistoryEntry.Attempt::cause)
        .containsExactly(tuple("push", "503"), tuple("sms", null));
  }

  @Test
  void anEventStaysHoweverOftenItsObserverThrows() {
    start("notifier.defaults.TimerInterval=1h");
    heard.observer =
        event -> {
          throw new IllegalStateException();
        };
    String id = send("sms", Message.to("ann").text("1").priority(Priority.URGENT));
    send("sms", Message.to("bob").text("2").priority(Priority.URGENT));
    for (int round = 0; round < 8; round++) {
      time.advance(200);
      time.freeze(Duration.ofHours(12).toMillis());
    }
    time.advance(200);

    List<StoredEvent> failed = engine("sms").failedEvents(9);
    assertThat(failed).hasSize(2).allMatch(it -> it.failures() > 6);
    StoredEvent bobs =
        failed.stream().filter(it -> !id.equals(it.event().id())).findFirst().orElseThrow();
    assertThat(engine("mail").discardEvent(bobs.id())).isFalse();
    assertThat(engine("sms").discardEvent(bobs.id())).isTrue();
    List<String> taken = new ArrayList<>();
    heard.observer = event -> taken.add(event.id());
    assertThat(engine("sms").replayEvents()).isOne();
    time.advance(10);
    assertThat(taken).containsExactly(id);
    assertThat(engine("sms").failedEvents(9)).isEmpty();
  }

  @Test
  void aCallThatCouldNeverFitIsNoFullQueue() {
    start("notifier.defaults.MaxQueueSize=5", "notice.code.Route=sms");
    Message one = Message.to("ann").text("1").build();
    Message bulk = one.toBuilder().priority(Priority.BULK).build();
    List<Person> six = Collections.nCopies(6, Person.of("ann").at("sms", "1").build());

    assertThatThrownBy(() -> app.get("sms").sendAll(Collections.nCopies(6, one)))
        .isInstanceOf(InvalidMessageException.TooLarge.class)
        .hasMessageContaining("MaxQueueSize is 5");
    assertThatThrownBy(() -> app.get("sms").sendAll(Collections.nCopies(5, bulk)))
        .isInstanceOf(InvalidMessageException.TooLarge.class)
        .hasMessageContaining("80%");
    assertThatThrownBy(() -> app.notices().tell(Telling.of("code", Map.of()).to(six)))
        .isInstanceOf(InvalidMessageException.TooLarge.class);
    assertThat(engine("sms").isOverflowing()).isFalse();
    app.get("sms").sendAll(Collections.nCopies(3, one));
    assertThatThrownBy(() -> app.get("sms").sendAll(Collections.nCopies(3, one)))
        .isInstanceOf(QueueFullException.class);
  }

  @Test
  void onlyTheTokenThatWasSentUnsubscribesAndItOutlastsARestart() {
    String[] settings = {
      "notice.code.Route=mail", "notice.code.Unsubscribe=https://example.org/u?t={{token}}"
    };
    start(settings);
    tell("customer-42");
    time.advance(500);
    String link = gateway.attempts.get(0).message().headers().get("List-Unsubscribe");
    String token = link.substring(link.indexOf("t=") + 2, link.length() - 1);
    start(settings);

    assertThat(link).doesNotContain("customer-42");
    assertThat(app.notices().verify(token))
        .contains(new Notices.Subscription("customer-42", "code", "mail"));
    String changed = (token.startsWith("A") ? "B" : "A") + token.substring(1);
    for (String forged : List.of(changed, token.substring(4), "", "customer-42", "%")) {
      assertThat(app.notices().verify(forged)).isEmpty();
    }
  }

  @Test
  void aNoticeOutsideTheTransactionGoesThoughThatRollsBack() {
    start("notice.code.Route=sms");
    ThreadTransactions.Open open = new ThreadTransactions.Open();
    transactions.within(
        open,
        () -> {
          tell("ann");
          return app.notices()
              .outsideTransaction()
              .tell(Telling.of("code", Map.of()).to(Person.of("bob").at("sms", "his").build()));
        });
    open.complete(Status.STATUS_ROLLEDBACK);
    time.advance(500);

    assertThat(attempted()).containsExactly("his");
  }

  @Test
  void aJobPicksDeadLettersByRecipientOrPersonAndStoresNeither() {
    start();
    gateway.answer = it -> Outcome.permanent("refused");
    send("mail", Message.to("Ann <ann@example.org>").person("c-1").text("1"));
    send("mail", Message.to("bob@example.org").person("c-2").text("2"));
    String other = send("mail", Message.to("eve@example.org").person("c-3").text("3"));
    time.advance(500);
    DeadLetters letters = app.get("mail").deadLetters();

    for (DeadLetters.Filter filter :
        List.of(
            DeadLetters.Filter.all().to("ANN@example.org"),
            DeadLetters.Filter.all().person(" c-2"))) {
      letters.start(DeadLetters.Job.Action.DISCARD, filter);
      time.advance(500);
      assertThat(letters.job().orElseThrow().done()).isOne();
    }

    assertThat(letters.list(null, 9).items()).extracting(DeadLetter::id).containsExactly(other);
    assertThat(letters.job().orElseThrow().filter().person()).isEqualTo("***");
  }

  @Test
  void aFloodOfNoticesThatReachNobodyIsLoggedOnceAndThenCounted() {
    start("notice.code.Route=sms");
    for (int i = 0; i < 20; i++) {
      app.notices()
          .tell(Telling.of("code", Map.of()).to(Person.of("p" + i).at("sms", "a\nb").build()));
    }
    time.advance(11_000);

    assertThat(apps.log)
        .filteredOn(it -> it.contains("reaches 0 of 1"))
        .hasSize(2)
        .last()
        .asString()
        .contains("and 18 more");
  }
}
