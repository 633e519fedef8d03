package dev.tidings.store;

import dev.tidings.engine.thread.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the store's time against one that never steps. Thread-safe.
 *
 * <p>When the clock is set back, what waits is moved back with it. When it jumps ahead, or the
 * store was closed for a while, nothing is purged by the new time until that has held for an hour.
 */
final class ClockWatch {
  private static final String PROPERTY = "clock";
  private static final long STEP_BACK_MILLIS = 2000;
  private static final long STEP_AHEAD_MILLIS = 60_000;
  private static final long PROBATION_MILLIS = Duration.ofHours(1).toMillis();

  /** The stored time may be this much older than the last that the store has used. */
  private static final long SAVE_MILLIS = 10_000;

  private final Storage storage;
  private final Clock clock;
  private @Nullable Reading last;
  private long savedNanos;

  /**
   * One look at both clocks.
   *
   * @param trusted the time that the store's has surely reached
   * @param doubtedMillis for how long the store's time has been further on than that
   * @param jumped whether that began while this process ran
   */
  private record Reading(long nanos, long now, long trusted, long doubtedMillis, boolean jumped) {}

  ClockWatch(Storage storage) {
    this.storage = storage;
    clock = storage.clock;
  }

  /** The time to purge by. */
  long trustedNow() {
    return look().trusted();
  }

  /** Whether the clock has not just jumped ahead. */
  boolean isSteady() {
    return !look().jumped();
  }

  /** Call it about once a second. */
  void check() {
    look();
  }

  private synchronized Reading look() {
    Reading before = last;
    Reading after = storage.write(unit -> before == null ? first(unit) : next(unit, before));
    last = after;
    return after;
  }

  private Reading first(UnitOfWork unit) {
    long now = unit.now();
    long[] stored = parse(unit.settings().property(SettingTable.STORE, PROPERTY), now);
    Reading first = judge(now, stored[1], 0, false);
    save(unit, first, stored[0] - now + SAVE_MILLIS);
    return first;
  }

  private Reading next(UnitOfWork unit, Reading before) {
    long now = unit.now();
    long elapsed = TimeUnit.NANOSECONDS.toMillis(clock.nanos() - before.nanos());
    long step = now - (before.now() + elapsed);
    Reading next =
        judge(
            now,
            before.trusted() + elapsed,
            before.doubtedMillis() + elapsed,
            before.jumped() || step > STEP_AHEAD_MILLIS);
    if (step < -STEP_BACK_MILLIS && now < before.now()) {
      save(unit, next, -step);
    } else if (step > STEP_BACK_MILLIS
        || TimeUnit.NANOSECONDS.toMillis(clock.nanos() - savedNanos) >= SAVE_MILLIS) {
      // A step ahead is saved at once: its correction is only believed against the stored time.
      save(unit, next, 0);
    }
    return next;
  }

  private Reading judge(long now, long trusted, long doubtedMillis, boolean jumped) {
    boolean believed = now - trusted <= STEP_AHEAD_MILLIS || doubtedMillis >= PROBATION_MILLIS;
    return believed
        ? new Reading(clock.nanos(), now, now, 0, false)
        : new Reading(clock.nanos(), now, trusted, doubtedMillis, jumped);
  }

  /** Of several nodes, only the first to see a step back finds the stored time ahead. */
  private void save(UnitOfWork unit, Reading reading, long stepBack) {
    savedNanos = clock.nanos();
    unit.settings()
        .updateProperty(
            SettingTable.STORE,
            PROPERTY,
            before -> {
              long ahead = parse(before, unit.now())[0] - reading.now();
              if (ahead > STEP_BACK_MILLIS
                  || (stepBack > 0 && last != null && !storage.isShared())) {
                unit.queue().setBack(Math.max(ahead, stepBack));
              }
              return reading.now() + " " + reading.trusted();
            });
  }

  /** The store's time and the trusted one, as last saved; the present, if they never were. */
  private static long[] parse(String both, long now) {
    return both.isEmpty()
        ? new long[] {now, now}
        : Stream.of(both.split(" ", -1)).mapToLong(Long::parseLong).toArray();
  }
}
