package dev.tidings.engine;

import dev.tidings.Priority;
import dev.tidings.engine.capacity.QueueCapacity;
import dev.tidings.engine.event.EventPublisher;
import dev.tidings.engine.handler.HandlerWakeups;
import dev.tidings.engine.store.MessageQueue;
import dev.tidings.engine.store.StoreHealth;
import dev.tidings.engine.thread.Clock;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The chores that keep what a node knows of its queue true. For one thread. */
final class QueueChores {
  private static final int EXPIRY_BATCH = 250;

  /** Counting a deep queue takes no more than one part in so many of the time. */
  private static final int COUNT_SHARE = 100;

  /** The same for finding the oldest, which is slow while a database keeps deleted rows. */
  private static final int AGE_SHARE = 20;

  private final MessageQueue queue;
  private final StoreHealth health;
  private final QueueCapacity capacity;
  private final HandlerWakeups wakeups;
  private final EventPublisher events;
  private final Clock clock;
  private volatile Map<Priority, Long> oldestMillis = Map.of();
  private volatile Map<Priority, Integer> depths = Map.of();
  private long depthsDueNanos;
  private long oldestDueNanos;

  QueueChores(
      MessageQueue queue,
      StoreHealth health,
      QueueCapacity capacity,
      HandlerWakeups wakeups,
      EventPublisher events,
      Clock clock) {
    this.clock = clock;
    depthsDueNanos = clock.nanos();
    oldestDueNanos = depthsDueNanos;
    this.queue = queue;
    this.health = health;
    this.capacity = capacity;
    this.wakeups = wakeups;
    this.events = events;
  }

  /**
   * How long the longest-due message of each priority had been due at the last {@link #measure}.
   */
  Map<Priority, Long> oldestMillis() {
    return oldestMillis;
  }

  Map<Priority, Integer> depths() {
    return depths;
  }

  void measure() {
    long start = clock.nanos();
    if (capacity.used() == 0) {
      oldestMillis = Map.of();
      depths = Map.of();
      return;
    } else if (start - depthsDueNanos >= 0) {
      depths = queue.depths();
      depthsDueNanos = nextTime(start, COUNT_SHARE);
    }
    long counted = clock.nanos();
    if (counted - oldestDueNanos >= 0) {
      oldestMillis = queue.oldestMillis();
      oldestDueNanos = nextTime(counted, AGE_SHARE);
    }
  }

  private long nextTime(long start, int share) {
    return start + Math.min((clock.nanos() - start) * share, TimeUnit.SECONDS.toNanos(10));
  }

  /** Counts the messages if the bound wants it, and returns the nanoseconds until it will. */
  long count() {
    if (capacity.nanosUntilCount() <= 0) {
      boolean wasFull = capacity.isFull();
      capacity.count(queue);
      if (!wasFull) {
        wakeups.grew(0);
      }
    }
    return capacity.nanosUntilCount();
  }

  /** Finds out whether a store that has failed works again. */
  void probe() {
    if (health.fault() != null) {
      queue.probe();
      health.wrote();
    }
  }

  /** Ends messages whose time is up, and returns whether there may be more. */
  boolean expire() {
    return capacity.used() != 0
        && !events.holdsUpWork()
        && queue.expire(EXPIRY_BATCH).size() == EXPIRY_BATCH;
  }
}
