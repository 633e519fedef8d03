package dev.tidings.engine.capacity;

import dev.tidings.LimitExceededException;
import dev.tidings.engine.store.SettingStore;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.tuning.Rate;
import dev.tidings.engine.tuning.RateWindow;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/**
 * Holds a notifier to {@code DailyLimit} without asking the store at each send. It goes by the
 * count that all nodes had stored at the last sync, and by what this one has done since.
 * Thread-safe.
 */
public final class DailyLimit {
  private static final String PROPERTY = "daily";
  private static final Duration DAY = Duration.ofHours(24);
  private static final long SYNC_NANOS = Duration.ofSeconds(1).toNanos();

  /** It also syncs once this node has accepted one part in so many of the limit. */
  private static final int SYNC_SHARE = 100;

  private final IntSupplier limit;
  private final SettingStore store;
  private final Clock clock;
  private final Runnable wakeSync;
  private final Consumer<String> warnings;

  private long stored;
  private long unsynced;
  private long reserved;
  private long waitMillis;
  private long syncedNanos;
  private boolean warned;

  /** A {@code limit} of zero is none. */
  public DailyLimit(
      IntSupplier limit,
      SettingStore store,
      Clock clock,
      Runnable wakeSync,
      Consumer<String> warnings) {
    this.limit = limit;
    this.store = store;
    this.clock = clock;
    this.wakeSync = wakeSync;
    this.warnings = warnings;
    syncedNanos = clock.nanos() - SYNC_NANOS;
  }

  public boolean isSet() {
    return limit.getAsInt() > 0;
  }

  public synchronized boolean isSpent() {
    return isSet() && stored + unsynced >= limit.getAsInt();
  }

  /** How many more it allows just now. */
  public synchronized int room() {
    return isSet()
        ? (int) Math.max(0, limit.getAsInt() - stored - unsynced - reserved)
        : Integer.MAX_VALUE;
  }

  /** Sets aside as many of these as it allows, until {@link #release}. */
  public synchronized int reserve(int wanted) {
    int granted = Math.min(wanted, room());
    reserved += granted;
    return granted;
  }

  public synchronized void release(int count) {
    reserved -= count;
  }

  public void accepted(int count) {
    if (count > 0 && isSet() && add(count)) {
      wakeSync.run();
    }
  }

  public synchronized LimitExceededException refusal(String notifier) {
    return new LimitExceededException(
        notifier,
        "DailyLimit=" + limit.getAsInt(),
        waitMillis > 0 ? Duration.ofMillis(waitMillis) : DAY);
  }

  /** Syncs if it is time, and returns the nanoseconds until it will be again. For one thread. */
  public long step() {
    if (isSet() && (add(0) || clock.nanos() - syncedNanos >= SYNC_NANOS)) {
      sync();
    }
    return isSet() ? syncedNanos + SYNC_NANOS - clock.nanos() : Long.MAX_VALUE;
  }

  /** Stores what this node has accepted, and reads what all have. */
  public void sync() {
    int max = limit.getAsInt();
    if (max == 0) {
      return;
    }
    long mine;
    synchronized (this) {
      mine = unsynced;
    }
    AtomicReference<RateWindow> read = new AtomicReference<>();
    store.updateProperty(
        PROPERTY,
        (now, text) -> {
          RateWindow window = new RateWindow(text, new Rate(max, DAY), now);
          if (mine > 0) {
            window.take(mine, 0);
          }
          read.set(window);
          return window.toString();
        });
    RateWindow window = Objects.requireNonNull(read.get());
    long used = max - window.room();
    synchronized (this) {
      unsynced -= mine;
      stored = used;
      waitMillis = window.waitMillis((int) Math.max(1, window.room() + 1));
    }
    syncedNanos = clock.nanos();
    if (!warned && used >= max * 0.8) {
      warnings.accept(
          "%s messages were accepted in 24 hours, and more are refused at DailyLimit=%s"
              .formatted(used, max));
    }
    // A count that hovers around the mark warns once.
    warned = used >= max * (warned ? 0.7 : 0.8);
  }

  /** Returns whether a sync is due. */
  private synchronized boolean add(int count) {
    unsynced += count;
    return unsynced >= Math.max(1, limit.getAsInt() / SYNC_SHARE);
  }
}
