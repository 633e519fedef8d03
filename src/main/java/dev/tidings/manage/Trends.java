package dev.tidings.manage;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The last hour of each notifier's figures on this node. Thread-safe. */
public final class Trends {
  public static final long STEP_MILLIS = 5000;

  private static final long KEPT_MILLIS = Duration.ofHours(1).toMillis();
  private static final long MAX_SAMPLES = KEPT_MILLIS / STEP_MILLIS;

  private final Map<String, Deque<Sample>> samples = new HashMap<>();

  /** Some of a {@link NotifierView}, at a time in milliseconds since 1970. */
  public record Sample(
      long at,
      int queueSize,
      int maxQueueSize,
      long oldestMillis,
      double receiverMillis,
      int deadLetters,
      Map<Total, Long> totals) {}

  /** Takes the figures of all notifiers, and forgets those that are gone. */
  public synchronized void sample(long nowMillis, List<NotifierView> notifiers) {
    samples.keySet().retainAll(notifiers.stream().map(NotifierView::name).toList());
    for (NotifierView view : notifiers) {
      Deque<Sample> kept = samples.computeIfAbsent(view.name(), name -> new ArrayDeque<>());
      // The times must rise, also after the clock was set back.
      kept.removeIf(old -> old.at >= nowMillis || old.at <= nowMillis - KEPT_MILLIS);
      if (kept.size() == MAX_SAMPLES) {
        kept.removeFirst();
      }
      kept.add(
          new Sample(
              nowMillis,
              view.queueSize(),
              view.maxQueueSize(),
              view.oldestMillis(),
              view.receiverMillis(),
              view.deadLetters(),
              view.totals()));
    }
  }

  /** Oldest first. */
  public synchronized List<Sample> of(String notifier) {
    return List.copyOf(samples.getOrDefault(notifier, new ArrayDeque<>()));
  }
}
