package dev.tidings.engine.deadletter;

import dev.tidings.engine.log.NotifierLog;
import dev.tidings.engine.store.DeadLetterStore;
import java.util.concurrent.atomic.AtomicInteger;

/** How many dead letters a notifier keeps, and how near that is to its limit. Thread-safe. */
public final class DeadLetterCount {
  /** The log warns each time that one more such part of the limit is reached, from half on. */
  private static final int STEPS = 10;

  /** Follows this node's changes, and is set right by {@link #recount}. */
  private final AtomicInteger kept = new AtomicInteger();

  private final NotifierLog log;
  private final DeadLetterStore store;
  private final int max;
  private int warnedStep;

  public DeadLetterCount(NotifierLog log, DeadLetterStore store, int max) {
    this.log = log;
    this.store = store;
    this.max = max;
  }

  public int get() {
    return kept.get();
  }

  public int max() {
    return max;
  }

  public boolean isFull() {
    return kept.get() >= max;
  }

  public void add(int change) {
    kept.updateAndGet(count -> Math.max(0, count + change));
  }

  public void recount() {
    kept.set(store.count());
  }

  /** Called on the watchdog. */
  public void warnIfNearLimit() {
    int count = kept.get();
    int step = (int) Math.min(STEPS, (long) count * STEPS / max);
    if (step >= STEPS / 2 && step > warnedStep) {
      log.warning(
          "%s dead letters are kept. %s at MaxDeadLetters=%s; replay or discard them"
              .formatted(
                  count,
                  isFull() ? "New messages are refused" : "New messages will be refused",
                  max));
    }
    // A count that hovers around a step warns once.
    warnedStep = Math.max(step, Math.min(warnedStep, step + 1));
  }
}
