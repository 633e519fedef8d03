package dev.tidings.engine;

import static dev.tidings.engine.Rehearsal.envelopes;
import static dev.tidings.engine.Rehearsal.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.MessageState;
import dev.tidings.engine.stats.Count;
import dev.tidings.store.Messages;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowsTest extends Simulated {

  @Test
  void aFullWindowGoesAtOnceOldestFirst() {
    Rehearsal mail = start("MessageWindow=5");
    List<String> ids = mail.send(7);
    time.settle();
    assertThat(mail.attemptedIds()).isEqualTo(ids.subList(0, 5));
  }

  @Test
  void aShortWindowWaitsForItsOldestAndArrivalsDoNotRestartTheWait() {
    Rehearsal mail = start("TimerInterval=500");
    time.advance(130);
    mail.send(1);
    time.advance(400);
    mail.send(1);
    time.advance(1000);
    assertThat(mail.attemptTimes()).containsExactly(630L, 630L);
  }

  @Test
  void theArrivalThatCompletesAWindowEndsTheWait() {
    Rehearsal mail = start("MessageWindow=3; TimerInterval=60s");
    for (int i = 0; i < 3; i++) {
      time.advance(10);
      mail.send(1);
    }
    time.settle();
    assertThat(mail.attemptTimes()).containsExactly(30L, 30L, 30L);
  }

  @Test
  void aFullQueueCountsAsAFullWindow() {
    Rehearsal mail = start("MaxQueueSize=3; TimerInterval=60s");
    mail.send(2);
    time.advance(100);
    assertThat(mail.attempts).isEmpty();
    mail.stage(text("open").build());
    time.settle();
    assertThat(mail.attempts).hasSize(2);
  }

  @Test
  void thereIsNoPauseBetweenWindows() {
    Rehearsal mail = start("MessageWindow=2");
    mail.receiver = mail.taking(10);
    mail.send(6);
    time.advance(100);
    assertThat(mail.attemptTimes()).containsExactly(0L, 10L, 20L, 30L, 40L, 50L);
  }

  @Test
  void aPollFindsWhatAnotherNodeWrote() {
    Rehearsal mail = start(durable(StoreDouble.Kind.SHARED), "MessageWindow=1; TimerInterval=500");
    time.advance(100);
    Messages.submit(storage.open("mail"), envelopes(text("foreign").build()), 1);
    time.advance(1000);
    assertThat(mail.attemptTimes()).containsExactly(500L);
  }

  @Test
  void anEmptyStoreThatNobodyElseWritesIsLeftAlone() {
    StoreDouble store = durable(StoreDouble.Kind.EMBEDDED);
    start(store, "");
    time.advance(5000);
    assertThat(store.calls("claim")).isZero();
  }

  @Test
  void nothingLocalWaitsForAPoll() {
    time.stallPolls();
    Rehearsal mail = start("TimerInterval=500");
    mail.send(1);
    mail.send(text("later").notBefore(Instant.ofEpochMilli(time.millis() + 2000)));
    time.advance(5000);
    assertThat(mail.attemptTimes()).containsExactly(500L, 2500L);
  }

  @Test
  void sendersWakeAHandlerOnceAWindowAndNotOnceAMessage() {
    StoreDouble store = durable(StoreDouble.Kind.EMBEDDED);
    Rehearsal mail = start(store, "MessageWindow=50; ThreadCount=1");
    int before = store.calls("claim");
    for (int i = 0; i < 500; i++) {
      mail.send(1);
      time.settle();
    }
    assertThat(mail.attempts).hasSize(500);
    assertThat(store.calls("claim") - before).isLessThanOrEqualTo(30);
  }

  @Test
  void anOutcomeIsRecordedWhileTheNextMessageIsStillBeingSent() {
    Rehearsal mail = start("MessageWindow=2");
    List<String> ids = mail.send(2);
    MessageState[] seen = new MessageState[2];
    mail.receiver =
        delivery -> {
          if (delivery.id().equals(ids.get(1))) {
            time.advance(100);
            seen[0] = mail.state(ids.get(0));
            seen[1] = mail.state(ids.get(1));
          }
          return mail.taking(0).send(delivery);
        };
    time.settle();
    assertThat(seen).containsExactly(MessageState.DELIVERED, MessageState.SENDING);
  }

  @Test
  void aMessageThatGoesStaleInsideAWindowIsNotSent() {
    Rehearsal mail = start("MessageWindow=2");
    mail.receiver = mail.taking(300);
    String first = mail.send(text("slow"));
    String code = mail.send(text("code").expiresIn(Duration.ofMillis(200)));
    time.advance(1000);
    assertThat(mail.attemptedIds()).containsExactly(first);
    assertThat(mail.state(code)).isEqualTo(MessageState.EXPIRED);
    assertThat(mail.counts().get(Count.EXPIRED)).isEqualTo(1);
  }

  @Test
  void aPausedNotifierHandsBackItsWindowStillExpiresAndResumesInOrder() {
    Rehearsal mail = start("MessageWindow=3");
    mail.receiver =
        delivery -> {
          mail.engine.pause("a test");
          return mail.taking(0).send(delivery);
        };
    List<String> ids = mail.send(3);
    mail.send(text("code").expiresIn(Duration.ofSeconds(1)));
    time.advance(5000);
    assertThat(mail.state(ids.get(1))).isEqualTo(MessageState.QUEUED);
    assertThat(mail.size()).isEqualTo(2);

    mail.receiver = mail.taking(0);
    mail.engine.resume("a test");
    time.settle();
    assertThat(mail.attemptedIds()).isEqualTo(ids);
  }
}
