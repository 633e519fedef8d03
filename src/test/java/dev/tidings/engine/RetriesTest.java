package dev.tidings.engine;

import static dev.tidings.engine.Rehearsal.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.MessageStatus;
import dev.tidings.NotifierEvent;
import dev.tidings.QueueFullException;
import dev.tidings.engine.stats.Count;
import dev.tidings.engine.store.Retention;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.store.Chores;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetriesTest extends Simulated {

  @Test
  void threeWaitsMeanFourAttemptsAndThenADeadLetter() {
    Rehearsal mail = start("MessageWindow=1");
    mail.receiver = delivery -> Outcome.receiverFailed("refused");
    String id = mail.send(text("hello"));
    time.advance(1000);
    assertThat(mail.engine.status(id)).contains(new MessageStatus(MessageState.RETRYING, 1));
    assertThat(mail.size()).isEqualTo(1);
    time.advance(1_000_000);

    assertThat(mail.attemptTimes()).containsExactly(0L, 20_000L, 80_000L, 380_000L);
    assertThat(mail.attemptedIds()).containsOnly(id);
    DeadLetter letter = mail.engine.deadLetters().find(id).orElseThrow();
    assertThat(letter.attempts()).isEqualTo(4);
    assertThat(letter.cause()).isEqualTo("refused");
    assertThat(mail.heard.of(NotifierEvent.Dead.class))
        .containsExactly(new NotifierEvent.Dead("mail", letter, null, null));
    assertThat(mail.counts().get(Count.RETRIED)).isEqualTo(3);
    assertThat(mail.size()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0.999, 21998",
    "2, 0, 20000",
    "-1, 0, 20000",
    "45, 0, 45000",
    "31536000, 0, 3600000"
  })
  void jitterAndRetryAfterOnlyLengthenAWait(long retryAfter, double random, long second) {
    jitter = random;
    Rehearsal mail = start("MessageWindow=1; DelayedSend=20");
    mail.receiver = delivery -> Outcome.retry("busy").after(Duration.ofSeconds(retryAfter));
    mail.send(1);
    time.advance(4_000_000);
    assertThat(mail.attemptTimes()).containsExactly(0L, second);
  }

  @Test
  void onlyTheFailedMessageIsRetriedAndItGetsItsProgressBack() {
    Rehearsal mail = start("MessageWindow=3; DelayedSend=1");
    List<String> ids = mail.send(3);
    Progress half = Progress.NONE.with("part-1", "A7");
    mail.receiver =
        delivery ->
            delivery.id().equals(ids.get(1)) && delivery.attempt() == 1
                ? Outcome.retry("half").with(half)
                : Outcome.delivered();
    time.advance(2000);
    assertThat(mail.attemptedIds()).containsExactly(ids.get(0), ids.get(1), ids.get(2), ids.get(1));
    assertThat(mail.attempts.get(3).delivery().progress()).isEqualTo(half);
  }

  @Test
  void aDeferralUsesNoAttempt() {
    Rehearsal mail = start("MessageWindow=1; DelayedSend=none");
    mail.receiver =
        delivery -> time.elapsed() < 100 ? Outcome.deferred(Duration.ZERO) : Outcome.delivered();
    String id = mail.send(text("hello"));
    time.advance(1000);
    assertThat(mail.engine.status(id)).contains(new MessageStatus(MessageState.DELIVERED, 1));
    assertThat(mail.counts().get(Count.RETRIED)).isZero();
  }

  @Test
  void anErrorFailsOneMessageWithoutItsTextAndTheHandlerLives() {
    Rehearsal mail = start("MessageWindow=2; DelayedSend=none");
    List<String> ids = mail.send(2);
    mail.receiver =
        delivery -> {
          if (delivery.id().equals(ids.get(0))) {
            throw new NoClassDefFoundError("password=hunter2");
          }
          return Outcome.delivered();
        };
    time.settle();
    assertThat(mail.engine.deadLetters().find(ids.get(0)).orElseThrow().cause())
        .contains("NoClassDefFoundError")
        .doesNotContain("hunter2");
    assertThat(log.containing("hunter2")).isEmpty();
    assertThat(mail.state(ids.get(1))).isEqualTo(MessageState.DELIVERED);
  }

  @Test
  void anObserverThatThrowsFailsNothing() {
    Rehearsal mail = start("MessageWindow=1");
    mail.heard.observer =
        event -> {
          throw new AssertionError();
        };
    mail.send(3);
    time.settle();
    assertThat(mail.heard.of(NotifierEvent.Delivered.class)).hasSize(3);
    assertThat(log.containing("an observer of Delivered threw")).hasSize(1);
  }

  @Test
  void sendTimeoutInterruptsTheAttemptAndClosesItsSocket() {
    Rehearsal mail = start("MessageWindow=1; DelayedSend=none");
    AtomicBoolean closed = new AtomicBoolean();
    mail.receiver =
        delivery -> {
          delivery.deadline().onExpiry(() -> closed.set(true));
          return mail.silent().send(delivery);
        };
    String id = mail.send(text("hello"));
    time.settle();
    assertThat(time.elapsed()).isBetween(30_000L, 30_100L);
    assertThat(closed).isTrue();
    assertThat(Thread.interrupted()).isFalse();
    assertThat(mail.engine.deadLetters().find(id).orElseThrow().cause())
        .startsWith("SendTimeout (30s) passed");
  }

  @Test
  void aCauseIsOneShortLineWithNoSecretAndNoBody() {
    Rehearsal mail = start("MessageWindow=1");
    mail.receiver =
        delivery -> Outcome.permanent("s3cret-token\0\r\nYour code is 42" + "x".repeat(100_000));
    String id = mail.send(text("Your code is 42"));
    time.settle();
    assertThat(mail.engine.deadLetters().find(id).orElseThrow().cause())
        .startsWith("********   ********xxx")
        .hasSize(1003);
  }

  @Test
  void aFloodOfFailuresMakesFewLines() {
    Rehearsal mail = start("DelayedSend=none");
    mail.receiver = delivery -> Outcome.receiverFailed("refused");
    mail.send(1000);
    time.advance(30_000);
    assertThat(log.containing("is a dead letter"))
        .hasSize(2)
        .last()
        .asString()
        .contains("998 more");
  }

  @Test
  void deadLettersArePagedAndReplayedWithinTheBound() {
    Rehearsal mail = start("MaxQueueSize=5; MessageWindow=1");
    mail.receiver = delivery -> Outcome.permanent("no");
    List<String> ids = mail.send(5);
    time.settle();
    DeadLetters dead = mail.engine.deadLetters();
    DeadLetters.Page first = dead.list(null, 3);
    DeadLetters.Page second = dead.list(first.next(), 2);
    assertThat(first.items()).extracting(DeadLetter::id).isEqualTo(ids.subList(0, 3));
    assertThat(second.items()).extracting(DeadLetter::id).isEqualTo(ids.subList(3, 5));
    assertThat(second.next()).isNull();

    mail.engine.pause("a test");
    mail.send(2);
    assertThat(dead.replayAll()).isEqualTo(3);
    assertThatThrownBy(() -> dead.replay(ids.get(4))).isInstanceOf(QueueFullException.class);
    assertThat(dead.replay("unknown")).isFalse();
    assertThat(dead.discard(ids.get(4))).isTrue();
    assertThat(mail.engine.deadLetterCount()).isEqualTo(1);

    mail.receiver = mail.taking(0);
    mail.engine.resume("a test");
    time.settle();
    assertThat(mail.engine.status(ids.get(0)))
        .contains(new MessageStatus(MessageState.DELIVERED, 1));
  }

  @Test
  void deadLettersPastTheirRetentionAreCountedAndLogged() {
    Rehearsal mail = start("KeepDeadLetters=20s");
    mail.receiver = delivery -> Outcome.permanent("no");
    mail.send(50);
    time.advance(21_000);
    mail.send(7);
    time.advance(1000);
    Chores.trim(storage, Retention.DEFAULTS);
    time.advance(11_000);
    assertThat(mail.engine.deadLetterCount()).isEqualTo(7);
    assertThat(mail.counts().get(Count.DEAD_REMOVED)).isEqualTo(50);
    assertThat(log.containing("50 dead letters were removed")).hasSize(1);
  }

  @Test
  void aFailureWithNoCauseEndsLikeAnyOther() {
    Rehearsal hook = start("MessageWindow=1; DelayedSend=1");
    String none = new IllegalStateException().getMessage();
    hook.receiver =
        delivery -> delivery.attempt() == 1 ? Outcome.retry(none) : Outcome.permanent(none);
    String id = hook.send(Message.builder().data("order", 7));
    time.advance(2000);
    assertThat(hook.engine.deadLetters().find(id).orElseThrow())
        .extracting(DeadLetter::attempts, DeadLetter::cause)
        .containsExactly(2, "The transport gave no cause");
  }

  @Test
  void anOutcomeWithAMissingPartUsesAnAttempt() {
    Rehearsal mail = start("MessageWindow=1; DelayedSend=1,1");
    mail.receiver =
        delivery ->
            switch (delivery.attempt()) {
              case 1 -> Outcome.retry("busy").after(null);
              case 2 -> Outcome.deferred(null);
              default -> Outcome.permanent("refused").with(null);
            };
    String id = mail.send(text("hello"));
    time.advance(3000);
    assertThat(mail.engine.status(id)).contains(new MessageStatus(MessageState.DEAD, 3));
  }
}
