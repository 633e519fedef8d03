package dev.tidings.delivery;

import static dev.tidings.engine.Rehearsal.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.HistoryEntry;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.Priority;
import dev.tidings.engine.Rehearsal;
import dev.tidings.engine.Simulated;
import dev.tidings.engine.stats.Count;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Transport;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CircuitBreakerTest extends Simulated {
  private static final String SETTINGS = "CircuitBreaker=true; MessageWindow=1; DelayedSend=1,1";

  @Test
  void messagesWaitOutAnOutageThatIsLongerThanTheirSchedule() {
    Rehearsal mail = start(SETTINGS);
    mail.receiver =
        delivery -> {
          throw new IOException();
        };
    List<String> ids = mail.send(100);
    time.advance(600_000);
    assertThat(mail.attempts).as("three failures, then probes").hasSizeBetween(20, 30);

    mail.receiver = mail.taking(0);
    time.advance(31_000);
    assertThat(ids).map(mail::state).containsOnly(MessageState.DELIVERED);
    assertThat(log.containing("circuit breaker is open")).hasSize(1);
    assertThat(log.containing("circuit breaker is closed")).hasSize(1);
  }

  @Test
  void withoutItTheScheduleAloneDecides() {
    Rehearsal mail = start("MessageWindow=1; DelayedSend=1,1");
    mail.receiver = delivery -> Outcome.receiverFailed("down");
    List<String> ids = mail.send(10);
    time.advance(10_000);
    assertThat(ids).map(mail::state).containsOnly(MessageState.DEAD);
  }

  @Test
  void badAddressesDoNotOpenIt() {
    Rehearsal mail = start(SETTINGS);
    mail.receiver =
        delivery -> delivery.attempt() == 1 ? Outcome.retry("450") : Outcome.permanent("550");
    List<String> ids = mail.send(10);
    time.advance(1000);
    assertThat(ids).map(mail::state).containsOnly(MessageState.DEAD);
  }

  @Test
  void aMessageThatAlwaysUpsetsTheReceiverCannotKeepItOpen() {
    Rehearsal mail = start(SETTINGS);
    mail.receiver =
        delivery ->
            delivery.message().text().equals("poison")
                ? Outcome.receiverFailed("500")
                : Outcome.delivered();
    String poison = mail.send(text("poison"));
    time.advance(100_000);
    List<String> ids = mail.send(5);
    time.advance(65_000);
    assertThat(ids).map(mail::state).containsOnly(MessageState.DELIVERED);
    assertThat(mail.state(poison)).isEqualTo(MessageState.DEAD);
  }

  @Test
  void oneHostsOutageHoldsUpNeitherAnotherHostNorAnotherNotifier() {
    Rehearsal hooks = start(SETTINGS);
    Rehearsal other = notifier("other", storage, SETTINGS).start();
    hooks.receiver =
        new Transport() {
          @Override
          public Outcome send(Delivery delivery) {
            return host(delivery.message()).equals("dead.test")
                ? Outcome.receiverFailed("refused")
                : Outcome.delivered();
          }

          @Override
          public String host(Message message) {
            return message.to().get(0);
          }
        };
    for (int i = 0; i < 10; i++) {
      hooks.send(Message.to("dead.test"));
      hooks.send(Message.to("live.test"));
      other.send(Message.to("dead.test"));
    }
    time.settle();
    assertThat(hooks.counts().get(Count.DELIVERED)).isEqualTo(10);
    assertThat(hooks.attempts).hasSize(13);
    assertThat(other.counts().get(Count.DELIVERED)).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource({"none, 1", "none, 10", "0, 1", "1, 1", "1, 2"})
  void noMessageDiesOfAnOutageHoweverShortItsSchedule(String schedule, int messages) {
    Rehearsal mail = start("CircuitBreaker=true; DelayedSend=" + schedule);
    for (int outage = 0; outage < 2; outage++) {
      mail.receiver = delivery -> Outcome.receiverFailed("down");
      List<String> ids = mail.send(messages);
      time.advance(600_000);
      mail.receiver = mail.taking(0);
      time.advance(31_000);
      assertThat(ids).map(mail::state).containsOnly(MessageState.DELIVERED);
    }
  }

  @Test
  void aMessageThatFailsWhileOthersGoDiesAfterOneMoreTry() {
    Rehearsal mail = start("CircuitBreaker=true; MessageWindow=1; DelayedSend=none");
    mail.receiver =
        delivery ->
            delivery.message().text().equals("poison")
                ? Outcome.receiverFailed("500")
                : Outcome.delivered();
    String poison = mail.send(text("poison"));
    String other = mail.send(text("hello"));
    time.advance(2000);
    assertThat(mail.attemptedIds()).containsExactly(poison, other, poison);
    assertThat(mail.state(poison)).isEqualTo(MessageState.DEAD);
  }

  @Test
  void aTransportThatThrowsAnErrorOpensItToo() {
    Rehearsal mail = start(SETTINGS);
    mail.receiver =
        delivery -> {
          throw new NoClassDefFoundError();
        };
    mail.send(10);
    time.advance(60_000);
    assertThat(mail.size()).isEqualTo(10);
  }

  @Test
  void theHistoryHasEachFailureThatUsedNoAttemptAndAnUrgentMessageIsTheNextProbe() {
    Rehearsal mail = start(SETTINGS);
    mail.receiver = delivery -> Outcome.receiverFailed("503 for s3cret-token");
    mail.send(50);
    time.advance(100_000);
    mail.attempts.clear();

    String code = mail.send(text("code").priority(Priority.URGENT));
    time.advance(30_000);

    assertThat(mail.attemptedIds()).containsExactly(code);
    assertThat(storage.history().find(code).orElseThrow().attempts())
        .map(HistoryEntry.Attempt::cause)
        .containsExactly("503 for " + Setting.MASK);
    mail.receiver = mail.taking(0);
    time.advance(31_000);
    assertThat(mail.attempts.get(1).delivery())
        .extracting(Delivery::id, Delivery::attempt, Delivery::progress)
        .containsExactly(code, 1, Progress.NONE);
  }
}
