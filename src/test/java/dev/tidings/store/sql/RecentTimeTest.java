package dev.tidings.store.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RecentTimeTest {
  private static final long MILLI = 1_000_000;
  private static final long START = 1_800_000_000_000L;

  private long nanos = -7 * MILLI;
  private long databaseNanos = START * MILLI;
  private final RecentTime recent = new RecentTime(() -> nanos);

  @Test
  void knowsNothingBeforeAReadingOrLongAfterOne() {
    assertThat(recent.estimate()).isEmpty();
    read(0, 0);
    pass(249 * MILLI);
    assertThat(recent.estimate()).hasValue(START + 249);
    pass(MILLI);
    assertThat(recent.estimate()).isEmpty();
  }

  @Test
  void followsAStepOfTheDatabasesClockAtTheNextReading() {
    read(0, 0);
    databaseNanos -= 60_000 * MILLI;
    read(0, 0);
    assertThat(recent.estimate()).hasValue(START - 60_000);
    databaseNanos += 90_000 * MILLI;
    read(0, 0);
    assertThat(recent.estimate()).hasValue(START + 30_000);
  }

  @Test
  void neverGoesBackOrAheadOfTheDatabaseHoweverSlowItsAnswers() {
    SplittableRandom random = new SplittableRandom(1);
    long last = 0;
    for (int i = 0; i < 10_000; i++) {
      last = Math.max(last, read(random.nextLong(20 * MILLI), random.nextLong(80 * MILLI)));
      pass(random.nextLong(3 * MILLI));
      long estimate = recent.estimate().orElseThrow();
      assertThat(estimate).isBetween(last, databaseNanos / MILLI);
      last = estimate;
    }
  }

  private long read(long there, long back) {
    return recent
        .read(
            () -> {
              pass(there);
              long millis = databaseNanos / MILLI;
              pass(back);
              return OptionalLong.of(millis);
            })
        .orElseThrow();
  }

  private void pass(long time) {
    nanos += time;
    databaseNanos += time;
  }
}
