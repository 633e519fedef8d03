package dev.tidings.manage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.engine.advice.Advice;
import dev.tidings.engine.advice.Cause;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrendsTest {
  private static final long HOUR = 3_600_000;

  private final Trends trends = new Trends();

  @Test
  void itKeepsAnHourAndNoMoreHoweverOftenItIsFed() {
    for (long now = 0; now <= 2 * HOUR; now += Trends.STEP_MILLIS) {
      trends.sample(now, List.of(view("mail")));
    }
    assertThat(trends.of("mail")).hasSize(720);
    assertThat(trends.of("mail").get(0).at()).isEqualTo(HOUR + Trends.STEP_MILLIS);

    for (int i = 1; i < 1000; i++) {
      trends.sample(2 * HOUR + i, List.of(view("mail")));
    }
    assertThat(trends.of("mail")).hasSize(720);
  }

  @Test
  void itDropsTheFutureWhenTheClockIsSetBackAndANotifierThatIsGone() {
    trends.sample(1000, List.of(view("mail"), view("sms")));
    trends.sample(9000, List.of(view("mail"), view("sms")));
    trends.sample(5000, List.of(view("mail")));

    assertThat(trends.of("mail")).map(Trends.Sample::at).containsExactly(1000L, 5000L);
    assertThat(trends.of("sms")).isEmpty();
  }

  private static NotifierView view(String name) {
    return new NotifierView(
        name,
        "inbox",
        "memory",
        false,
        new NotifierState(NotifierState.Kind.HEALTHY, "", null),
        Map.of(),
        Map.of(),
        1,
        Map.of(),
        false,
        false,
        null,
        null,
        0,
        10,
        0,
        0,
        Map.of(),
        0,
        0,
        List.of(),
        0,
        10,
        Map.of(),
        0,
        new Advice(Cause.HEALTHY, "", Map.of()));
  }
}
