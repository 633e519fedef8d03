package dev.tidings.engine;

import static dev.tidings.engine.Rehearsal.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.MessageState;
import dev.tidings.engine.event.NotifierListener;
import dev.tidings.engine.stats.Count;
import dev.tidings.engine.tuning.Tuning;
import dev.tidings.spi.Outcome;
import dev.tidings.store.Messages;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an administrator has decided holds through restarts, and on every node. */
class DecisionsTest extends Simulated {

  @Test
  void aPauseOutlastsARestart() {
    Rehearsal first = start(durable(StoreDouble.Kind.EMBEDDED), "");
    first.engine.pause("a test");
    first.send(500);
    first.stop(1);

    Rehearsal second = start(durable(StoreDouble.Kind.EMBEDDED), "");
    time.advance(5000);
    assertThat(second.attempts).isEmpty();
    assertThat(second.engine.reading().paused()).isTrue();

    second.engine.resume("a test");
    time.settle();
    assertThat(second.attempts).hasSize(500);
  }

  @Test
  void aPauseAndItsEndReachTheOtherNodes() {
    Rehearsal one = start(durable(StoreDouble.Kind.SHARED), "");
    Rehearsal other = start(durable(StoreDouble.Kind.SHARED), "");

    one.engine.pause("a test");
    time.advance(1000);
    assertThat(other.engine.reading().paused()).isTrue();

    other.engine.resume("a test");
    time.advance(1000);
    assertThat(one.engine.reading().paused()).isFalse();
  }

  @Test
  void aNodeThatCannotReadWhetherItIsPausedSendsNothing() {
    StoreDouble store = durable(StoreDouble.Kind.SHARED);
    Messages.submit(storage.open("mail"), Rehearsal.envelopes(text("held").build()), 1);
    store.failing.add("properties");

    Rehearsal mail = start(store, "");
    time.advance(5000);

    assertThat(mail.attempts).isEmpty();
  }

  @Test
  void theRateLimitIsTheWholeNotifiersThroughRestartsAndOnTwoNodes() {
    int sent = 0;
    for (int life = 0; life < 3; life++) {
      Rehearsal one = start(durable(StoreDouble.Kind.SHARED), "RateLimit=100/h; MessageWindow=7");
      Rehearsal other = start(durable(StoreDouble.Kind.SHARED), "RateLimit=100/h; MessageWindow=7");
      one.send(40);
      other.send(40);
      time.advance(10_000);
      one.stop(1);
      other.stop(1);
      sent += one.attempts.size() + other.attempts.size();
    }

    assertThat(sent).isEqualTo(100);
  }

  @Test
  void aHighRateLimitAsksTheStoreSeldomAndWastesNoAllowance() {
    StoreDouble store = durable(StoreDouble.Kind.EMBEDDED);
    Rehearsal mail = start(store, "RateLimit=1000/s");
    mail.receiver = mail.taking(4);
    mail.send(1000);

    time.advance(4000);

    assertThat(mail.attempts).hasSize(1000);
    assertThat(mail.counts().get(Count.THROTTLED)).isZero();
    assertThat(store.calls("updateProperty")).isLessThan(400);
  }

  @Test
  void aListenerMayAnswerOneChangeWithAnother() {
    Rehearsal mail = start("");
    List<Integer> threadsSeen = new ArrayList<>();
    mail.engine.listen(
        new NotifierListener() {
          @Override
          public void retuned(Tuning before, Tuning after) {
            threadsSeen.add(after.threadCount());
            mail.set("MessageWindow=7");
          }
        });

    mail.set("ThreadCount=2");
    assertThat(threadsSeen).as("not inside the change").isEmpty();
    time.settle();

    assertThat(mail.engine.tuning().texts())
        .containsEntry("ThreadCount", "2")
        .containsEntry("MessageWindow", "7");
  }

  @Test
  void sendingWaitsForTheApplicationAndUsesNoAttempt() {
    CompletableFuture<Void> ready = new CompletableFuture<>();
    Rehearsal mail = notifier("mail", storage, "DelayedSend=none");
    mail.engine.start(ready);
    mail.send(60);
    time.advance(5000);
    assertThat(mail.attempts).isEmpty();

    ready.complete(null);
    time.settle();

    assertThat(mail.counts().get(Count.DELIVERED)).isEqualTo(60);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMessageThatIsDeferredForADayBecomesADeadLetter(boolean holdsAll) {
    Rehearsal mail = start("TimerInterval=1h; MessageWindow=1");
    Duration hour = Duration.ofHours(1);
    mail.receiver = delivery -> holdsAll ? Outcome.throttled(hour) : Outcome.deferred(hour);
    String id = mail.send(text("never"));

    for (int hours = 0; hours < 25; hours++) {
      assertThat(mail.state(id)).isNotEqualTo(MessageState.DEAD);
      time.settle();
      time.freeze(hour.toMillis());
    }

    assertThat(mail.engine.deadLetters().find(id).orElseThrow().cause()).contains("24 hours");
    assertThat(mail.attempts).allMatch(attempt -> attempt.delivery().progress().isEmpty());
  }
}
