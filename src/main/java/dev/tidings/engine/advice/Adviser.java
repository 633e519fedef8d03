package dev.tidings.engine.advice;

import dev.tidings.engine.log.NotifierLog;
import dev.tidings.engine.stats.Reading;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one notifier's advice up to date, and warns when its queue fills.
 *
 * <p>Thread-safe. Readings are taken in under a lock; the results are read without one.
 */
public final class Adviser {
  private static final int WARNING_SECONDS = 60;
  private static final long CALM_NANOS = 60_000_000_000L;

  private final NotifierLog log;
  private final ReadingHistory history = new ReadingHistory();
  private final CeilingWatch ceilings = new CeilingWatch();
  private volatile @Nullable Load load;
  private volatile Advice advice = Diagnosis.HEALTHY;
  private volatile double receiverMillis;
  private boolean inEpisode;
  private long troubleNanos;

  public Adviser(String notifier) {
    log = new NotifierLog(notifier);
  }

  /** Takes in a reading. They should come about once a second; extra ones do no harm. */
  public void observe(Reading reading) {
    if (update(reading)) {
      Advice latest = advice;
      String cure = latest.cause() == Cause.HEALTHY ? "" : " " + latest.text();
      log.warning(
          "queue filling, %s of %s slots in use.%s"
              .formatted(reading.queueSize(), reading.tuning().maxQueueSize(), cure));
    }
  }

  /** The advice as of the latest reading. */
  public Advice advice() {
    return advice;
  }

  /** The receiver's recent time for one message: the last known while idle, and at first zero. */
  public double receiverMillis() {
    return receiverMillis;
  }

  @Nullable Load load() {
    return load;
  }

  /** Returns whether a warning is due. */
  private synchronized boolean update(Reading reading) {
    if (!history.add(reading)) {
      return false;
    }
    if (history.step(0).attempts() > 0) {
      receiverMillis = history.sample(0).receiverMillis();
    }
    double millis = receiverMillis;
    double capacity = millis > 0 ? reading.tuning().threadCount() * 1000 / millis : 0;
    Load summary =
        new Load(
            reading,
            history.last(3).handlersIdle(),
            Arrivals.of(history, capacity),
            ReceiverState.of(history, millis),
            Backlog.of(history),
            new Losses(history.lastMinute()),
            ceilings.update(history));
    load = summary;
    advice = Diagnosis.of(summary);
    return beginsToFill(summary.backlog(), reading);
  }

  /** True before the queue is full, and once in an episode. */
  private boolean beginsToFill(Backlog backlog, Reading now) {
    int limit = now.tuning().maxQueueSize();
    boolean refusing = history.step(0).refused() > 0;
    boolean nearlyFull = backlog.size() >= Math.max(2, Backlog.NEARLY_FULL * limit);
    // An episode has one warning, so an early one waits until there is a cause to name.
    boolean soonFull =
        advice.cause().explainsBacklog()
            && backlog.size() >= Math.max(2, limit / 4)
            && IntStream.range(0, 3).allMatch(ago -> history.step(ago).growth() > 0)
            && limit - backlog.size() < backlog.growth() * WARNING_SECONDS;
    if (!refusing && !nearlyFull && !soonFull) {
      inEpisode &= now.nanos() - troubleNanos < CALM_NANOS;
      return false;
    }
    boolean begins = !inEpisode;
    inEpisode = true;
    troubleNanos = now.nanos();
    // Once messages are refused it is too late for a warning, and the overflow is logged instead.
    return begins && !refusing;
  }
}
