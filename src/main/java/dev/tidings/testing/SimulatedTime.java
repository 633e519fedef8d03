package dev.tidings.testing;

import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.engine.thread.Step;
import dev.tidings.engine.thread.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A clock that a test moves, and workers that take their turns on the test's thread. Time jumps to
 * when a message or an event is next due, and all workers run there, so a day takes no longer than
 * a second. One thread at a time may move it.
 */
final class SimulatedTime implements Clock, Scheduler {
  private final Set<SimulatedWorker> workers = new CopyOnWriteArraySet<>();
  private final AtomicLong now;
  private volatile boolean woken;

  SimulatedTime(Instant start) {
    now = new AtomicLong(start.toEpochMilli());
  }

  void advanceTo(Instant time) {
    long end = time.toEpochMilli();
    for (long wait = settle(); millis() < end; wait = settle()) {
      now.addAndGet(Math.min(wait, end - millis()));
    }
  }

  @Override
  public long millis() {
    return now.get();
  }

  @Override
  public long nanos() {
    return millis() * 1_000_000;
  }

  @Override
  public Worker worker(String name, Step step) {
    // Chores repeat for ever, and would make a day take 86,400 steps.
    return new SimulatedWorker(step, name.matches(".*-(handler-\\d+|events)"));
  }

  /** A poll only makes a handler look, which each does whenever the time has moved. */
  @Override
  public Poll poll(Duration period, Runnable signal) {
    return () -> {};
  }

  @Override
  public boolean runOnCaller() {
    settle();
    return true;
  }

  /** Does all that can be done now, and returns the time until more is due. */
  private long settle() {
    long next;
    do {
      woken = false;
      next = Step.UNTIL_WOKEN;
      for (SimulatedWorker worker : List.copyOf(workers)) {
        long wait = worker.step.run();
        woken |= wait == Step.AGAIN;
        if (wait == Step.DONE) {
          workers.remove(worker);
        } else if (worker.setsNextTime) {
          next = Math.min(next, wait);
        }
      }
    } while (woken);
    return next;
  }

  private final class SimulatedWorker implements Worker {
    final Step step;
    final boolean setsNextTime;

    SimulatedWorker(Step step, boolean setsNextTime) {
      this.step = step;
      this.setsNextTime = setsNextTime;
    }

    @Override
    public void start() {
      workers.add(this);
    }

    @Override
    public void wake() {
      woken = true;
    }

    @Override
    public boolean awaitEnd(Duration timeout) {
      settle();
      return !workers.contains(this);
    }

    @Override
    public boolean isBroken() {
      return false;
    }
  }
}
