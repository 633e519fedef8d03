package dev.tidings.engine.thread;

import dev.tidings.StoreUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Does chores in turn on a thread of its own, since any of them can wait on a database. */
public final class ChoreLoop {
  private static final long RETRY_MILLIS = 1000;

  private final Queue<Runnable> unfinished = new ConcurrentLinkedQueue<>();
  private final List<LongSupplier> chores = new CopyOnWriteArrayList<>();
  private final Consumer<StoreUnavailableException> failed;
  private final Clock clock;
  private final Worker worker;
  private volatile boolean stopping;

  /** {@code failed} is told when a chore finds its store down. That chore is tried again. */
  public ChoreLoop(
      String name, Scheduler scheduler, Clock clock, Consumer<StoreUnavailableException> failed) {
    this.failed = failed;
    this.clock = clock;
    worker = scheduler.worker(name, this::turn);
  }

  /** Adds a chore for every turn. It returns the nanoseconds until it needs another. */
  public void add(LongSupplier chore) {
    chores.add(chore);
  }

  /** Adds a chore for the first turn, and then for once a period. */
  public void every(Duration period, Runnable chore) {
    inRounds(
        period,
        () -> {
          chore.run();
          return false;
        });
  }

  /** Like {@link #every}, for a chore that returns whether it wants another round at once. */
  public void inRounds(Duration period, BooleanSupplier chore) {
    AtomicLong due = new AtomicLong(clock.nanos());
    add(
        () -> {
          long now = clock.nanos();
          if (now - due.get() >= 0) {
            due.set(now + period.toNanos());
            if (chore.getAsBoolean()) {
              due.set(now);
            }
          }
          return due.get() - clock.nanos();
        });
  }

  public void start() {
    worker.start();
  }

  public void wake() {
    worker.wake();
  }

  /** Runs work on this thread. If the store fails, it is repeated later until it has worked. */
  public void retryUntilDone(Runnable work) {
    try {
      work.run();
    } catch (StoreUnavailableException e) {
      failed.accept(e);
      unfinished.add(work);
    }
  }

  public void stop(Duration timeout) {
    stopping = true;
    worker.wake();
    worker.awaitEnd(timeout);
  }

  public boolean isBroken() {
    return worker.isBroken();
  }

  private long turn() {
    boolean last = stopping;
    try {
      while (!unfinished.isEmpty()) {
        unfinished.element().run();
        unfinished.remove();
      }
      return last ? Step.DONE : doChores();
    } catch (StoreUnavailableException e) {
      failed.accept(e);
      return last ? Step.DONE : RETRY_MILLIS;
    }
  }

  private long doChores() {
    long wait = Long.MAX_VALUE;
    for (LongSupplier chore : chores) {
      wait = stopping ? 0 : Math.min(wait, attempt(chore));
    }
    return wait <= 0 ? Step.AGAIN : TimeUnit.NANOSECONDS.toMillis(wait - 1) + 1;
  }

  /** One that fails keeps no other from its turn: on a full disk, those are what makes room. */
  private long attempt(LongSupplier chore) {
    try {
      return chore.getAsLong();
    } catch (StoreUnavailableException e) {
      failed.accept(e);
      return TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS);
    }
  }
}
