package dev.tidings.store.sql;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A database's time, carried forward from its last reading by this machine's steady clock. It
 * spares a send in a caller's transaction the round trip of asking. Thread-safe.
 */
public final class RecentTime {
  /** For so long a step of the database's clock may go unnoticed. */
  private static final long TRUSTED_NANOS = Duration.ofMillis(250).toNanos();

  private static final long NANOS_A_MILLI = 1_000_000;

  private final LongSupplier nanoTime;
  private boolean known;
  private long readNanos;

  /** What the database's clock is ahead of the steady one. */
  private long offsetNanos;

  public RecentTime(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** Asks the database by {@code ask}, and takes note of any answer. */
  OptionalLong read(Supplier<OptionalLong> ask) {
    long askedNanos = nanoTime.getAsLong();
    OptionalLong answer = ask.get();
    answer.ifPresent(millis -> note(millis, askedNanos));
    return answer;
  }

  /** Nothing, if the last reading is too old. */
  synchronized OptionalLong estimate() {
    long nanos = nanoTime.getAsLong();
    return known && nanos - readNanos < TRUSTED_NANOS
        ? OptionalLong.of((nanos + offsetNanos) / NANOS_A_MILLI)
        : OptionalLong.empty();
  }

  /**
   * The clock was read at some moment of the round trip. The offset moves only as far as that
   * demands, so a slow answer does not set it back, which would put one send before an earlier one.
   */
  private synchronized void note(long millis, long askedNanos) {
    readNanos = nanoTime.getAsLong();
    long least = millis * NANOS_A_MILLI - readNanos;
    long most = (millis + 1) * NANOS_A_MILLI - askedNanos;
    offsetNanos = known && offsetNanos <= most ? Math.max(offsetNanos, least) : least;
    known = true;
  }
}
