package dev.tidings.engine.advice;

import org.jspecify.annotations.Nullable;

/**
 * Learns from each raise of {@code ThreadCount} whether the receiver has a ceiling. Only a raise
 * can tell: at steady settings, a receiver that is pushed too hard looks like one that is slow.
 */
final class CeilingWatch {

  /** The steps after a change by which it is judged, unless the receiver is slower than that. */
  static final int TRIAL_STEPS = 3;

  private static final long MEMORY_NANOS = 600_000_000_000L;
  private static final int ATTEMPTS_FOR_EACH_HANDLER = 3;

  /** A receiver's time must grow by this factor to count as slower. */
  private static final double SLOWER = 1.3;

  private @Nullable Span beforeRaise;
  private @Nullable Ceiling ceiling;
  private long foundNanos;

  /**
   * The most that a receiver has been seen to take, however hard it is pushed.
   *
   * @param threads the handlers that reach it
   * @param millis the receiver's time for one message when it is not pushed
   * @param rate messages a second
   */
  record Ceiling(int threads, double millis, double rate) {}

  /** Takes in the latest reading, and returns the ceiling if one is known. */
  @Nullable Ceiling update(ReadingHistory history) {
    long now = history.latest().nanos();
    int threads = history.latest().tuning().threadCount();
    int earlier = history.reading(1).tuning().threadCount();
    if (threads != earlier) {
      Span before = history.sample(1);
      beforeRaise = threads > earlier && before.answered() > 0 ? before : null;
    }
    int steps = history.stepsUnchanged();
    Span since = history.last(Math.min(steps, ReadingHistory.LONGEST_SAMPLE));
    if (steps < TRIAL_STEPS || since.answered() < (long) ATTEMPTS_FOR_EACH_HANDLER * threads) {
      return ceiling;
    }
    if (beforeRaise != null) {
      ceiling = judge(beforeRaise, since);
      foundNanos = now;
      beforeRaise = null;
    } else if (ceiling != null && (now - foundNanos > MEMORY_NANOS || belies(since, ceiling))) {
      ceiling = null;
    }
    return ceiling;
  }

  private static @Nullable Ceiling judge(Span before, Span after) {
    int threadsBefore = before.to().tuning().threadCount();
    double millis = before.receiverMillis();
    if (after.concurrency() < threadsBefore + 0.5 || after.receiverMillis() < SLOWER * millis) {
      return null;
    }
    // The handlers that would send this much if the receiver were as quick as before.
    int useful = (int) Math.round(after.attemptRate() * millis / 1000);
    int threads = Math.max(threadsBefore, useful);
    return new Ceiling(threads, millis, threads * 1000 / millis);
  }

  /** Whether the receiver now takes more, or is as slow unpushed, so that pushing was no cause. */
  private static boolean belies(Span span, Ceiling ceiling) {
    boolean pushed = span.to().tuning().threadCount() > ceiling.threads();
    return span.attemptRate() > 1.5 * ceiling.rate()
        || (!pushed && span.receiverMillis() > SLOWER * ceiling.millis());
  }
}
