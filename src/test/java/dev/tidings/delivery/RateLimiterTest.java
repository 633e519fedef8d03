package dev.tidings.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Priority;
import dev.tidings.engine.Rehearsal;
import dev.tidings.engine.Simulated;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RateLimiterTest extends Simulated {

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void noPeriodHoldsMoreThanTheLimitAndLittleOfItGoesUnused(long seed) {
    Random random = new Random(seed);
    int limit = 5 + random.nextInt(60);
    Rehearsal sms = start("DelayedSend=none; MessageWindow=5; RateLimit=" + limit + "/s");
    sms.receiver = delivery -> sms.taking(random.nextInt(15)).send(delivery);
    List<String> ids = sms.send(limit * 20);
    time.advance(60_000);

    assertThat(sms.attemptedIds()).isEqualTo(ids);
    assertThat(sms.attempts).allMatch(attempt -> attempt.delivery().attempt() == 1);
    List<Long> times = sms.attemptTimes();
    for (int i = limit; i < times.size(); i++) {
      assertThat(times.get(i) - times.get(i - limit)).isGreaterThanOrEqualTo(1000);
    }
    assertThat(times.get(times.size() - 1)).isLessThan(21_500);
  }

  @Test
  void noHandlerIsBusyWhileItWaitsAndALiveChangeEndsTheWait() {
    Rehearsal sms = start("MessageWindow=1; RateLimit=2/h");
    sms.send(5);
    time.advance(60_000);
    assertThat(sms.attempts).hasSize(2);
    assertThat(sms.engine.reading().busyHandlers()).isZero();
    sms.set("RateLimit=4/h");
    time.settle();
    assertThat(sms.attempts).hasSize(4);
  }

  @Test
  void partsCountAndAMessageOfMorePartsThanTheLimitStillGoes() {
    Rehearsal sms = start("MessageWindow=1; RateLimit=4/s");
    sms.receiver =
        new Transport() {
          @Override
          public Outcome send(Delivery delivery) {
            return Outcome.delivered();
          }

          @Override
          public int cost(Delivery delivery) {
            return delivery.message().text().length();
          }
        };
    List.of("12", "12", "1", "123456", "1").forEach(parts -> sms.send(Rehearsal.text(parts)));
    time.advance(10_000);
    assertThat(sms.attemptTimes()).containsExactly(0L, 0L, 1000L, 2000L, 3000L);
  }

  @Test
  void anUrgentMessageGetsWhatIsLeftWhileALongerOneWaitsForMore() {
    Rehearsal sms = start("RateLimit=5/h; MessageWindow=1");
    sms.receiver =
        new Transport() {
          @Override
          public Outcome send(Delivery delivery) {
            return Outcome.delivered();
          }

          @Override
          public int cost(Delivery delivery) {
            return delivery.message().text().length();
          }
        };
    String first = sms.send(Rehearsal.text("abc"));
    sms.send(Rehearsal.text("def"));
    time.advance(5000);

    String code = sms.send(Rehearsal.text("1").priority(Priority.URGENT));
    time.advance(500);

    assertThat(sms.attemptedIds()).containsExactly(first, code);
  }
}
