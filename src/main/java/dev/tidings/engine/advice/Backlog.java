package dev.tidings.engine.advice;

import dev.tidings.engine.stats.Reading;
import java.util.stream.IntStream;

/**
 * How the queue has fared.
 *
 * @param growth the messages a second by which it has lately grown
 * @param pressed whether it was full or nearly so in the last minute
 * @param strained whether that happened under the settings now in force
 * @param demand the slots that would have spared it that
 * @param held the slots that are known to be taken by messages that are not due
 * @param lagging whether more messages wait than chance explains
 * @param allBusy whether every handler had a window at each of the last readings
 */
record Backlog(
    int size,
    double growth,
    boolean pressed,
    boolean strained,
    double demand,
    int held,
    boolean lagging,
    boolean allBusy) {

  static final double NEARLY_FULL = 0.75;

  private static final int STEPS = 3;

  /** Random arrivals leave about this many waiting now and then, though the handlers keep up. */
  private static final int BY_CHANCE = 10;

  static Backlog of(ReadingHistory history) {
    Reading now = history.latest();
    int size = now.queueSize();
    int limit = now.tuning().maxQueueSize();
    int threads = now.tuning().threadCount();
    int unchanged = history.stepsUnchanged();
    Span since = history.last(unchanged);
    int peak = history.peakSize(unchanged);
    // A backlog that a change of settings inherited is no mark against that change.
    boolean strained =
        since.refused() > 0
            || (peak >= NEARLY_FULL * limit && peak - since.from().queueSize() > 1 + limit / 4);
    Span recent = history.last(STEPS);
    return new Backlog(
        size,
        recent.perSecond(recent.growth()),
        strained || history.all().refused() > 0,
        strained,
        (double) peak + since.refused(),
        recent.handlersIdle() ? notDue(history) : 0,
        size > Math.min(limit / 2, 2 * threads + BY_CHANCE),
        IntStream.range(0, STEPS).allMatch(ago -> history.reading(ago).busyHandlers() >= threads));
  }

  /** A message that came before the longest-due one, and is still there, waits for a later time. */
  private static int notDue(ReadingHistory history) {
    Reading now = history.latest();
    long steps = now.oldestMillis() / 1000 + STEPS;
    if (steps > history.steps()) {
      return 0;
    }
    return (int) Math.max(0, now.queueSize() - history.last((int) steps).admitted());
  }

  boolean isBuilding() {
    return strained || (lagging && growth > 0);
  }
}
