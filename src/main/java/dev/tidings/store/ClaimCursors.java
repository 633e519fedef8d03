package dev.tidings.store;

import dev.tidings.Priority;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * Where this node's next claim may start to read each lane, which is one priority of one notifier.
 * Thread-safe.
 *
 * <p>A database keeps the index entries of deleted rows for as long as any snapshot is open, as
 * during a backup. A claim that read from the front would pass over all of them each time. So a
 * claim starts where the last one ended, and reading from the front gets a tenth of the time. That
 * finds the rows that other nodes or late commits have put there.
 */
final class ClaimCursors {
  static final long FRONT = Long.MIN_VALUE;

  private static final int FRONT_SHARE = 10;

  /** Until so many rows have passed, a slow look is the machine's doing. */
  private static final int FEW = 500;

  private final Map<Map.Entry<String, Priority>, Lane> lanes = new ConcurrentHashMap<>();
  private final LongSupplier nanoTime;

  ClaimCursors(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /**
   * Where one claim starts to read.
   *
   * @param changes how often rows had been put back into the lane by then
   */
  record Start(long dueAt, long changes, long nanos) {}

  Lane lane(String notifier, Priority priority) {
    return lanes.computeIfAbsent(Map.entry(notifier, priority), any -> new Lane());
  }

  final class Lane {
    private long dueAt = FRONT;
    private long changes;
    private long passed;
    private long frontDueNanos = nanoTime.getAsLong();
    private long frontCostNanos;

    synchronized Start start() {
      long nanos = nanoTime.getAsLong();
      if (passed >= FEW && nanos - frontDueNanos < 0) {
        return new Start(dueAt, changes, nanos);
      }
      frontDueNanos = nanos + FRONT_SHARE * frontCostNanos;
      return new Start(FRONT, changes, nanos);
    }

    /** The claim has its rows. */
    synchronized void read(Start start) {
      if (start.dueAt() == FRONT) {
        frontCostNanos = nanoTime.getAsLong() - start.nanos();
        frontDueNanos = start.nanos() + FRONT_SHARE * frontCostNanos;
      }
    }

    /** A claim has found all the rows that it asked for, and the last was due at {@code last}. */
    synchronized void filled(Start start, int rows, long last) {
      passed += rows;
      if (start.changes() == changes) {
        // What a look from the front has found there must be worked off first.
        changes += last < dueAt && start.dueAt() == FRONT ? 1 : 0;
        dueAt = start.dueAt() == FRONT ? last : Math.max(dueAt, last);
      }
    }

    /** This node has changed a row that may now be claimed. */
    synchronized void putBack(long rowDueAt) {
      dueAt = Math.min(dueAt, rowDueAt);
      changes++;
    }
  }
}
