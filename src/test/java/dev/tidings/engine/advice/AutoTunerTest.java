package dev.tidings.engine.advice;

import static dev.tidings.engine.advice.SimulatedReceiver.congestedBeyond;
import static dev.tidings.engine.advice.SimulatedReceiver.taking;
import static dev.tidings.engine.advice.SimulatedReceiver.withQuota;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.engine.advice.AutoTuner.Adjustment;
import dev.tidings.engine.advice.SimulatedReceiver.Answer;
import dev.tidings.engine.advice.SimulatedReceiver.Reply;
import java.util.Random;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutoTunerTest {

  @Test
  void endsTheRefusalsAndGoesBackWhenTheLoadPasses() {
    QueueModel mail = new QueueModel("AutoTune=true; MaxQueueSize=50", taking(80));
    assertThat(mail.offer(40, 10)).isPositive();
    assertThat(mail.offer(40, 300)).isZero();
    assertThat(mail.tuning().threadCount()).isBetween(4, 5);
    assertThat(mail.adjustments().get(0).reason()).contains("40 messages/s arrive");

    mail.offer(1, 45);
    assertThat(mail.tuning().threadCount()).isEqualTo(1);
  }

  @Test
  void actsBeforeALargeQueueIsFull() {
    QueueModel mail = new QueueModel("AutoTune=true; MaxQueueSize=1000", taking(80));

    assertThat(mail.offerAtRandom(40, 300)).isZero();
  }

  @Test
  void worksOffABacklogThatNoLongerGrows() {
    QueueModel mail = new QueueModel("AutoTune=true", taking(100));
    mail.burst(3000);
    mail.offer(0, 100);

    assertThat(mail.size()).isZero();
  }

  @Test
  void staysBetweenTheChosenHandlersAndSix() {
    QueueModel mail = new QueueModel("AutoTune=true; ThreadCount=2", taking(100));
    mail.offer(200, 30);
    assertThat(mail.tuning().threadCount()).isEqualTo(6);

    mail.offer(0, 200);
    assertThat(mail.tuning().threadCount()).isEqualTo(2);
    assertThat(mail.adjustments()).allMatch(a -> a.threadCount() >= 2 && a.threadCount() <= 6);
  }

  @Test
  void leavesAChoiceOfMoreThanSixAlone() {
    QueueModel mail = new QueueModel("AutoTune=true; ThreadCount=8", taking(100));
    mail.offer(200, 30);
    mail.offer(0, 200);

    assertThat(mail.adjustments()).allMatch(a -> a.threadCount() == 8);
  }

  @ParameterizedTest
  @CsvSource({"FAILED, 1", "FAILED, 500", "FAILED, 2000", "FAILED, 30000", "BREAKER_OPEN, 0"})
  void leavesADeadReceiversHandlersAlone(Answer answer, int millis) {
    for (int healthySeconds : new int[] {0, 30}) {
      QueueModel mail = new QueueModel("AutoTune=true; MaxQueueSize=100", taking(20));
      mail.offer(30, healthySeconds);
      mail.receiver((now, calls) -> new Reply(answer, millis));
      mail.offer(30, 600);

      assertThat(mail.adjustments()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"RETRY_AFTER, 1", "RETRY_AFTER, 80", "DEFERRED, 1", "DEFERRED, 80", "HOLD, 1000"})
  void leavesAThrottlingReceiversHandlersAlone(Answer answer, int millis) {
    QueueModel mail =
        new QueueModel(
            "AutoTune=true; MaxQueueSize=200", withQuota(8, 80, new Reply(answer, millis)));
    mail.offer(40, 600);

    assertThat(mail.adjustments()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1, 40", "1, 200", "2, 50", "2, 200", "3, 200"})
  void takesBackHandlersThatOnlySlowTheReceiver(int workers, int rate) {
    QueueModel mail =
        new QueueModel("AutoTune=true; MaxQueueSize=200", congestedBeyond(workers, 80));
    mail.offer(rate, 500);

    assertThat(mail.tuning().threadCount()).isEqualTo(workers);
    assertThat(mail.adjustments()).hasSizeLessThanOrEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"5, 0", "5, 1", "20, 0", "20, 2"})
  void aReceiverThatSlowsByItselfIsNotTakenForCongested(int millis, int secondsOnTheWay) {
    QueueModel mail = new QueueModel("AutoTune=true; MaxQueueSize=100", taking(millis));
    mail.offer(40, 30);
    mail.receiver(taking(50));
    mail.offer(40, secondsOnTheWay);
    mail.receiver(taking(100));
    mail.offer(40, 25);

    assertThat(mail.offer(40, 300)).isZero();
  }

  @Test
  void stopsFollowingALoadThatComesAndGoes() {
    QueueModel mail = new QueueModel("AutoTune=true; MaxQueueSize=200", taking(80));
    int early = 0;
    for (int minute = 0; minute < 20; minute++) {
      early = minute == 5 ? mail.adjustments().size() : early;
      mail.offer(40, 20);
      mail.offer(0, 40);
    }

    assertThat(mail.adjustments()).hasSize(early);
  }

  @Test
  @Tag("slow")
  void settlesUnderAnySteadyLoadThatSixHandlersCarry() {
    Random random = new Random(6);
    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < 60; i++) {
      int millis = (int) Math.pow(10, random.nextDouble(1, 3));
      double rate = random.nextDouble(0.3, 4.5) * 1000 / millis;
      String settings =
          "AutoTune=true; MaxQueueSize=%d; MessageWindow=%d"
              .formatted(random.nextInt(200, 2000), (int) Math.pow(10, random.nextDouble(0, 2.5)));
      QueueModel mail = new QueueModel(settings, taking(millis));
      mail.offerAtRandom(rate, 120);
      int early = mail.adjustments().size();
      long refused = mail.offerAtRandom(rate, 600);

      String load = "%s, %.1f/s, %d ms".formatted(settings, rate, millis);
      softly.assertThat(refused).as(load).isZero();
      softly
          .assertThat(mail.adjustments().size() - early)
          .as("%s %s", load, mail.adjustments().stream().map(Adjustment::threadCount).toList())
          .isLessThanOrEqualTo(2);
    }
    softly.assertAll();
  }
}
