package dev.tidings.engine;

import static dev.tidings.engine.Rehearsal.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.MessageState;
import dev.tidings.MessageStatus;
import dev.tidings.NotifierEvent;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.thread.Platform;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.engine.thread.Step;
import dev.tidings.engine.thread.Watchdog;
import dev.tidings.engine.thread.Worker;
import dev.tidings.spi.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StopTest extends Simulated {

  @Test
  void aDurableStoreKeepsAShortWindowForTheNextStart() {
    Rehearsal first = start(durable(StoreDouble.Kind.EMBEDDED), "TimerInterval=60s");
    List<String> ids = first.send(3);
    first.stop(10);
    assertThat(first.attempts).isEmpty();
    assertThat(time.running()).containsExactly("tidings-watchdog");

    Rehearsal second = start(durable(StoreDouble.Kind.EMBEDDED), "TimerInterval=60s");
    assertThat(second.size()).isEqualTo(3);
    time.advance(60_000);
    assertThat(second.attemptedIds()).isEqualTo(ids);
  }

  @Test
  void aMemoryStoreIsDrainedAndWhatCannotGoIsCounted() {
    Rehearsal mail = start("TimerInterval=60s");
    List<String> ids = mail.send(3);
    mail.receiver =
        delivery -> delivery.id().equals(ids.get(1)) ? Outcome.retry("no") : Outcome.delivered();
    mail.stop(10);
    assertThat(mail.attemptedIds()).isEqualTo(ids);
    assertThat(mail.heard.of(NotifierEvent.Delivered.class)).hasSize(2);
    assertThat(log.containing("1 messages were not sent")).hasSize(1);
    assertThatThrownBy(() -> mail.send(1)).isInstanceOf(StoreUnavailableException.class);
  }

  @Test
  void aDrainEndsAtItsDeadline() {
    Rehearsal mail = start("TimerInterval=60s");
    mail.receiver = mail.taking(1000);
    mail.send(30);
    mail.stop(10);
    assertThat(mail.attempts).hasSize(10);
    assertThat(log.containing("20 messages were not sent")).hasSize(1);
  }

  @Test
  void beingCutOffUsesNoAttempt() {
    Rehearsal mail = start(durable(StoreDouble.Kind.EMBEDDED), "MessageWindow=2; DelayedSend=none");
    mail.receiver =
        delivery -> {
          mail.engine.beginStop(Duration.ofSeconds(5));
          return mail.silent().send(delivery);
        };
    List<String> ids = List.of(mail.send(text("cut off")), mail.send(text("handed back")));
    time.settle();
    mail.engine.awaitStop();
    assertThat(time.elapsed()).isBetween(5000L, 5100L);
    assertThat(ids)
        .map(id -> mail.engine.status(id).orElseThrow())
        .containsOnly(new MessageStatus(MessageState.QUEUED, 0));
  }

  @Test
  void notifiersWhoseThreadsAllHangShareOneDeadline() {
    Platform platform = new Platform(time, new Hanging(), new Watchdog(time), () -> 0);
    List<Engine> engines =
        IntStream.range(0, 10)
            .mapToObj(i -> new Rehearsal("n" + i, time, platform, storage, ""))
            .map(notifier -> notifier.start().engine)
            .toList();
    engines.forEach(engine -> engine.beginStop(Duration.ofSeconds(10)));
    engines.forEach(Engine::awaitStop);
    assertThat(time.elapsed()).isLessThan(15_000);
  }

  /** Its threads never come back from their first call. */
  private final class Hanging implements Scheduler, Worker {
    private boolean started;

    @Override
    public Worker worker(String name, Step step) {
      return new Hanging();
    }

    @Override
    public void start() {
      started = true;
    }

    @Override
    public Poll poll(Duration period, Runnable signal) {
      return () -> {};
    }

    @Override
    public void wake() {}

    @Override
    public boolean awaitEnd(Duration timeout) {
      time.advance(started ? timeout.toMillis() : 0);
      return !started;
    }

    @Override
    public boolean isBroken() {
      return false;
    }
  }
}
