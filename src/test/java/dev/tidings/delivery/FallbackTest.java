package dev.tidings.delivery;

import static dev.tidings.engine.Rehearsal.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.engine.Rehearsal;
import dev.tidings.engine.Simulated;
import dev.tidings.engine.stats.Count;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import java.util.List;
import org.junit.jupiter.api.Test;

class FallbackTest extends Simulated {
  private Rehearsal first;
  private Rehearsal second;

  @Test
  void theSecondProviderTakesAMessageAfterItsLastAttemptUnderTheSameId() {
    start("DelayedSend=5", "");
    String id = first.send(text("hello"));
    time.advance(10_000);
    assertThat(first.attemptTimes()).containsExactly(0L, 5000L);
    assertThat(second.attemptTimes()).containsExactly(5000L);
    assertThat(second.attemptedIds()).containsExactly(id);
    assertThat(first.state(id)).isEqualTo(MessageState.DELIVERED);
    assertThat(first.counts().get(Count.DEAD)).isZero();
    assertThat(first.size() + second.size()).isZero();
  }

  @Test
  void whileTheBreakerIsOpenMessagesMoveAtOnce() {
    start("CircuitBreaker=true", "");
    first.send(10);
    time.settle();
    assertThat(first.attempts).hasSize(3);
    assertThat(second.attempts).hasSize(8);
  }

  @Test
  void aMessageWaitsWhileTheTargetIsFullWithNoFurtherAttempt() {
    start("DelayedSend=none", "MaxQueueSize=2");
    second.engine.pause("a test");
    List<String> ids = first.send(5);
    time.advance(60_000);
    assertThat(first.size()).isEqualTo(3);
    assertThat(second.size()).isEqualTo(2);
    assertThat(second.counts().get(Count.REJECTED)).isZero();

    second.engine.resume("a test");
    time.advance(5000);
    assertThat(first.attempts).hasSize(5);
    assertThat(second.attemptedIds()).containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void aPermanentFailureAndWhatTheTargetCouldNeverSendAreDeadLetters() {
    start("DelayedSend=none", "");
    String tooLong = first.send(text("far too long"));
    time.settle();
    first.receiver = delivery -> Outcome.permanent("no such number");
    String wrong = first.send(text("hello"));
    time.settle();
    assertThat(first.state(wrong)).isEqualTo(MessageState.DEAD);
    assertThat(first.engine.deadLetters().find(tooLong).orElseThrow().cause())
        .isEqualTo("down. Fallback 'second' cannot take it: over 10 characters");
    assertThat(second.attempts).isEmpty();
  }

  @Test
  void aBreakerDoesNotDelayTheMoveAfterTheLastAttempt() {
    start("CircuitBreaker=true; DelayedSend=none", "");
    first.send(1);
    time.advance(5000);
    assertThat(first.attemptTimes()).containsExactly(0L);
    assertThat(second.attemptTimes()).containsExactly(0L);
    assertThat(log.containing("failed: down")).hasSize(1);
  }

  private void start(String firstSettings, String secondSettings) {
    first = notifier("first", storage, "MessageWindow=1;" + firstSettings);
    second = notifier("second", storage, "MessageWindow=1;" + secondSettings);
    first.receiver = delivery -> Outcome.receiverFailed("down");
    first.engine.fallBackTo(new Fallback(second.engine, new ShortTexts()));
    second.start();
    first.start();
  }

  private static final class ShortTexts implements Transport {
    @Override
    public Outcome send(Delivery delivery) {
      throw new AssertionError("a fallback only asks this transport to prepare");
    }

    @Override
    public Message prepare(Message message) {
      if (message.text().length() > 10) {
        throw new InvalidMessageException("over 10 characters");
      }
      return message;
    }
  }
}
