package dev.tidings.engine.capacity;

import dev.tidings.NotifierEvent;
import dev.tidings.engine.advice.Adviser;
import dev.tidings.engine.event.EventPublisher;
import dev.tidings.engine.log.NotifierLog;
import dev.tidings.engine.stats.Count;
import dev.tidings.engine.stats.Counters;
import dev.tidings.engine.stats.Reading;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.tuning.Tuning;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reports an overflow episode: its first refusal at once, a total at most every 10 s, and its end.
 * Once an episode is open a refusal only counts, and the watchdog does the rest. Lines are decided
 * under the lock and written outside it.
 */
public final class OverflowLog {
  private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** An episode ends after this long with no refusal, once a tenth of the queue is free. */
  private static final long CALM_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final NotifierLog log;
  private final Clock clock;
  private final Counters counters;
  private final QueueCapacity capacity;
  private final EventPublisher events;
  private final Adviser adviser;
  private final Supplier<Reading> readings;
  private volatile boolean open;
  private long totalBefore;
  private long totalSeen;
  private long totalLogged;
  private long refusalNanos;
  private long lineNanos;

  private record Line(boolean recovered, long refused) {}

  public OverflowLog(
      NotifierLog log,
      Clock clock,
      Counters counters,
      QueueCapacity capacity,
      EventPublisher events,
      Adviser adviser,
      Supplier<Reading> readings) {
    this.log = log;
    this.clock = clock;
    this.counters = counters;
    this.capacity = capacity;
    this.events = events;
    this.adviser = adviser;
    this.readings = readings;
  }

  public void refused(int count) {
    counters.add(Count.REJECTED, count);
    if (!open) {
      check();
    }
  }

  public boolean isOpen() {
    return open;
  }

  public void check() {
    Line line = nextLine();
    if (line == null) {
      return;
    }

    if (line.recovered()) {
      String text = "queue recovered, after %s refused".formatted(line.refused());
      log.info(text);
      events.alert(new NotifierEvent.Recovered(log.notifier(), line.refused(), log.line(text)));
    } else {
      Reading reading = readings.get();
      adviser.observe(reading);
      Tuning tuning = reading.tuning();
      String text = overflowText(tuning, line.refused());
      log.warning(text);
      events.alert(
          new NotifierEvent.Overflow(
              log.notifier(), tuning.maxQueueSize(), line.refused(), log.line(text)));
    }
  }

  private synchronized @Nullable Line nextLine() {
    long total = counters.get(Count.REJECTED);
    if (!open && total == totalSeen) {
      return null;
    }
    long now = clock.nanos();
    if (total != totalSeen) {
      totalSeen = total;
      refusalNanos = now;
    }
    if (now - refusalNanos >= CALM_NANOS && capacity.used() <= capacity.max() * 9L / 10) {
      Line line = new Line(true, total - totalBefore);
      open = false;
      totalBefore = total;
      return line;
    }
    if (open && (total == totalLogged || now - lineNanos < PAUSE_NANOS)) {
      return null;
    }
    open = true;
    totalLogged = total;
    lineNanos = now;
    return new Line(false, total - totalBefore);
  }

  private String overflowText(Tuning tuning, long refused) {
    double millis = adviser.receiverMillis();
    String receiver =
        millis > 0
            ? String.format(Locale.ROOT, millis < 10 ? "%.2f ms" : "%.0f ms", millis) + " a message"
            : "an unknown time a message: no attempt has ended yet";
    return String.format(
        Locale.ROOT,
        "queue overflow, %s refused so far. The limit is MaxQueueSize=%s, and the receiver takes %s."
            + " Remedies: more ThreadCount (now %s), less MessageWindow (now %s), more"
            + " MaxQueueSize. Advice: %s",
        refused,
        tuning.maxQueueSize(),
        receiver,
        tuning.threadCount(),
        tuning.messageWindow(),
        adviser.advice().text());
  }
}
