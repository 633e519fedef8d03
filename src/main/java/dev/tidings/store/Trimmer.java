package dev.tidings.store;

import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.SettingStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Removes what a store has kept for as long as it was told to, also for notifiers that no longer
 * run. Each step is one short transaction. For one thread at a time, but for {@link #keep}.
 */
final class Trimmer {
  private static final Duration KEEP_AUDIT = Duration.ofDays(400);

  /**
   * A notifier that runs on any node ends its expired dead letters sooner, and raises the events.
   */
  private static final Duration EXPIRY_GRACE = Duration.ofMinutes(1);

  /** The terms of trimmed entries leave SQLite's index when it is rewritten, at most so often. */
  private static final Duration PURGE_EVERY = Duration.ofDays(1);

  private static final int ROWS = 2 * Storage.SLICE;

  private final Map<String, Retention> running = new ConcurrentHashMap<>();
  private final Deque<BooleanSupplier> round = new ArrayDeque<>();
  private final Storage storage;
  private final ClockWatch clock;
  private final Limits limits;
  private boolean trimmedSincePurge = true;
  private long purgeDueNanos;
  private long limitCursor = Long.MIN_VALUE;

  /** How many entries and keys a whole store may have, whatever its notifiers keep. */
  record Limits(long entries, int keys) {
    static final Limits NONE = new Limits(Long.MAX_VALUE, Integer.MAX_VALUE);
  }

  Trimmer(Storage storage, ClockWatch clock, Limits limits) {
    this.storage = storage;
    this.clock = clock;
    this.limits = limits;
    purgeDueNanos = storage.clock.nanos();
  }

  /** Sets what is kept for this notifier from now on. */
  void keep(String notifier, Retention retention) {
    String text =
        retention.keepDeadLetters().toMillis()
            + " "
            + retention.keepHistory().toMillis()
            + " "
            + retention.maxHistory();
    storage.run(
        unit -> unit.settings().updateProperty(notifier, SettingStore.RETENTION, any -> text));
    running.put(notifier, retention);
  }

  /**
   * Does one step of a round over all that is too old, and returns whether the round goes on.
   *
   * @param byDefault holds for a notifier that has never said what to keep
   */
  boolean trimByAge(Retention byDefault) {
    if (round.isEmpty()) {
      round.addAll(plan(byDefault));
    }
    BooleanSupplier step = round.remove();
    if (step.getAsBoolean()) {
      round.addFirst(step);
    }
    return !round.isEmpty();
  }

  /** Does one step on what is too many, and returns whether there is more. */
  boolean trimByCount(Retention byDefault) {
    Map<String, Long> counts = storage.read(unit -> unit.history().counts());
    long beyondAll = counts.values().stream().mapToLong(Long::longValue).sum() - limits.entries();
    long largest = counts.values().stream().reduce(0L, Math::max);
    boolean more = flushLimits(false);
    for (Map.Entry<String, Long> it : counts.entrySet()) {
      long max =
          Math.min(
              retention(it.getKey(), byDefault).maxHistory(),
              it.getValue() == largest ? largest - Math.max(0, beyondAll) : largest);
      if (it.getValue() > max) {
        more |= trimHistory(it.getKey(), MessageRecord.NEVER, Math.max(0, max));
      }
    }
    if (limits.keys() < Integer.MAX_VALUE) {
      more |=
          storage.write(
                  unit ->
                      unit.keys()
                          .forget(
                              Long.MAX_VALUE,
                              Math.max(0, Math.min(ROWS, unit.keys().count() - limits.keys()))))
              == ROWS;
    }
    if (!more) {
      storage.run(unit -> unit.history().compactCounts());
    }
    return more;
  }

  private List<BooleanSupplier> plan(Retention byDefault) {
    long now = clock.trustedNow();
    List<BooleanSupplier> steps = new ArrayList<>();
    steps.add(
        () ->
            storage.write(unit -> unit.keys().forget(now - KeyTable.RETENTION_MILLIS, ROWS))
                == ROWS);
    steps.add(() -> storage.write(unit -> unit.counters().forget(now, unit.contents())));
    steps.add(() -> flushLimits(true));
    steps.add(() -> sweepLimits(now));
    for (String notifier : storage.read(unit -> unit.queue().notifiers())) {
      StoredDeadLetters letters = new StoredDeadLetters(storage, notifier, clock);
      long diedBy = now - retention(notifier, byDefault).keepDeadLetters().toMillis();
      steps.add(() -> letters.expire(now - EXPIRY_GRACE.toMillis(), ROWS) == ROWS);
      steps.add(() -> letters.discardBefore(diedBy, ROWS) == ROWS);
    }
    for (String notifier : storage.read(unit -> unit.history().counts()).keySet()) {
      long endedBy = now - retention(notifier, byDefault).keepHistory().toMillis();
      steps.add(() -> trimHistory(notifier, endedBy, 0));
    }
    steps.add(() -> new StoredAudit(storage).trim(now - KEEP_AUDIT.toMillis()));
    AtomicBoolean first = new AtomicBoolean(true);
    steps.add(() -> purgeIndex(first.getAndSet(false)));
    return steps;
  }

  /** Deletes some of the oldest entries that ended before a time, and leaves at least so many. */
  private boolean trimHistory(String notifier, long time, long keep) {
    List<String> ids =
        storage.read(
            unit -> {
              List<String> oldest = unit.history().oldest(notifier, time, ROWS);
              // Counted afterwards, so that what another node has just deleted is not made up for.
              long excess = unit.history().counts().getOrDefault(notifier, 0L) - keep;
              return oldest.subList(0, (int) Math.max(0, Math.min(oldest.size(), excess)));
            });
    trimmedSincePurge |= !ids.isEmpty();
    return !ids.isEmpty() && storage.write(unit -> unit.history().trim(ids)) == ROWS;
  }

  private boolean flushLimits(boolean always) {
    LimitBuffer buffer = storage.limitBuffer;
    return buffer != null
        && (always || buffer.isFull())
        && storage.write(unit -> buffer.flush(unit.session));
  }

  private boolean sweepLimits(long now) {
    LimitCounter.Swept swept =
        storage.write(unit -> new LimitCounter(unit).sweep(limitCursor, now));
    limitCursor = swept.next();
    return swept.goOn();
  }

  private boolean purgeIndex(boolean first) {
    if (first) {
      long nanos = storage.clock.nanos();
      if (!trimmedSincePurge || nanos - purgeDueNanos < 0) {
        return false;
      }
      trimmedSincePurge = false;
      purgeDueNanos = nanos + PURGE_EVERY.toNanos();
    }
    return storage.write(unit -> unit.history().purgeIndex(first));
  }

  private Retention retention(String notifier, Retention byDefault) {
    Retention own = running.get(notifier);
    String stored =
        own != null
            ? ""
            : storage.read(it -> it.settings().property(notifier, SettingStore.RETENTION));
    if (stored.isEmpty()) {
      return Objects.requireNonNullElse(own, byDefault);
    }
    String[] parts = stored.split(" ", -1);
    return new Retention(
        Duration.ofMillis(Long.parseLong(parts[0])),
        byDefault.maxDeadLetters(),
        Duration.ofMillis(Long.parseLong(parts[1])),
        Integer.parseInt(parts[2]));
  }
}
