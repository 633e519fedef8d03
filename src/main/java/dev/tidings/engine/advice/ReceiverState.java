package dev.tidings.engine.advice;

import dev.tidings.engine.stats.Count;

/**
 * How the receiver has behaved in the last few seconds.
 *
 * @param millis its time for one message; zero if never measured
 * @param rate the messages a second that it took
 * @param failureShare the part of the attempts that failed, from 0 to 1
 * @param failing whether it fails nearly every attempt, or its circuit breaker is open
 * @param silentSeconds for how long handlers have been calling it with no answer
 * @param throttling whether it, or {@code RateLimit}, has made messages wait in the last minute
 */
record ReceiverState(
    double millis,
    double rate,
    double failureShare,
    boolean failing,
    double silentSeconds,
    boolean throttling) {

  /** A smaller part of the attempts than this is bad luck, not a habit of the receiver. */
  static final double NOTABLE_SHARE = 0.05;

  private static final int RECENT = 5;
  private static final double PATIENCE_SECONDS = 3;

  static ReceiverState of(ReadingHistory history, double millis) {
    Span recent = history.last(RECENT);
    int unanswered = 0;
    while (unanswered < history.steps() && history.step(unanswered).answered() == 0) {
      unanswered++;
    }
    int calling = 0;
    while (calling < unanswered && history.reading(calling + 1).busyHandlers() > 0) {
      calling++;
    }
    double silent = history.latest().busyHandlers() > 0 ? history.last(calling).seconds() : 0;
    Span sinceAnswer = history.last(unanswered);
    Span lastFew = history.last(2);
    boolean failing =
        sinceAnswer.change(Count.OUTAGES) > 0
            || sinceAnswer.faults() >= (silent >= PATIENCE_SECONDS ? 1 : 3)
            || lastFew.faults() >= Math.max(8, 0.8 * lastFew.attempts());
    Span longer = history.last(2 * RECENT);
    return new ReceiverState(
        millis,
        recent.perSecond(recent.answered()),
        longer.attempts() == 0 ? 0 : 1 - (double) longer.answered() / longer.attempts(),
        failing,
        silent,
        throttles(recent) || throttles(history.all()));
  }

  /** A {@code Retry-After} delays one message, but a single deferral can hold back all. */
  private static boolean throttles(Span span) {
    return span.throttled() > NOTABLE_SHARE * span.attempts()
        || (span.throttled() > span.failures() && span.handlersIdle());
  }

  boolean hangs() {
    return !throttling && silentSeconds >= Math.max(PATIENCE_SECONDS, 4 * millis / 1000);
  }
}
