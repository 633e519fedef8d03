package dev.tidings.engine.advice;

import dev.tidings.engine.stats.Count;
import dev.tidings.engine.stats.Counts;
import dev.tidings.engine.stats.Reading;
import dev.tidings.engine.stats.Receivers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The last minute's readings. It is the advice's only memory of a burst, which is why that advice
 * lasts a minute. Not thread-safe.
 *
 * <p>A step is the time between two neighbouring readings. Only the latest can be much shorter than
 * a second: a reading out of turn is replaced by the one after it. While messages wait and the
 * receiver answers none, the second step grows instead of the first being dropped, so that the
 * reason is not forgotten during a long retry or hold.
 */
final class ReadingHistory {
  static final int LONGEST_SAMPLE = 10;

  private static final int SAMPLE_ATTEMPTS = 20;
  private static final long SECOND = 1_000_000_000L;
  private static final int MAX_STEPS = 60;
  private static final Counts NOTHING = new Counts(Map.of());

  private final List<Reading> readings = new ArrayList<>();

  /** Returns false for a reading that another thread's later one has overtaken. */
  boolean add(Reading reading) {
    if (readings.isEmpty()) {
      readings.add(startBefore(reading));
    } else if (reading.nanos() - latest().nanos() < 0) {
      return false;
    } else if (steps() > 0 && step(0).seconds() < 0.5) {
      readings.remove(steps());
    }
    readings.add(reading);
    if (steps() > MAX_STEPS) {
      boolean stalled = reading.queueSize() > 0 && last(MAX_STEPS).answered() == 0;
      readings.remove(stalled ? 2 : 0);
    }
    return true;
  }

  /** What the first reading counts is taken to have happened in the second before it. */
  private static Reading startBefore(Reading first) {
    int found = (int) Math.max(0, first.queueSize() - first.counts().get(Count.ACCEPTED));
    return new Reading(
        first.nanos() - SECOND,
        first.tuning(),
        NOTHING,
        found,
        0,
        Map.of(),
        Map.of(),
        first.paused(),
        first.deadLetters(),
        first.maxDeadLetters(),
        null,
        null,
        Receivers.ONE);
  }

  int steps() {
    return readings.size() - 1;
  }

  Reading latest() {
    return reading(0);
  }

  /** The reading so many steps ago, or else the oldest. */
  Reading reading(int ago) {
    return readings.get(Math.max(0, steps() - ago));
  }

  /** The step that ended so many steps ago. */
  Span step(int ago) {
    return span(ago, 1);
  }

  Span last(int steps) {
    return span(0, steps);
  }

  /** Leaves out the oldest steps, which a stall can make much longer than a second. */
  Span lastMinute() {
    return last(MAX_STEPS - 2);
  }

  Span all() {
    return last(steps());
  }

  /** The shortest span, ending so many steps ago, that has attempts enough to time the receiver. */
  Span sample(int ago) {
    int steps = 1;
    while (steps < LONGEST_SAMPLE && span(ago, steps).attempts() < SAMPLE_ATTEMPTS) {
      steps++;
    }
    return span(ago, steps);
  }

  Span span(int ago, int steps) {
    return new Span(reading(ago + steps), reading(ago));
  }

  /** For how many steps the settings have been as they are. */
  int stepsUnchanged() {
    int steps = 0;
    while (steps < steps() && reading(steps + 1).tuning().equals(latest().tuning())) {
      steps++;
    }
    return steps;
  }

  int peakSize(int steps) {
    return IntStream.rangeClosed(0, steps).map(ago -> reading(ago).queueSize()).max().orElse(0);
  }
}
