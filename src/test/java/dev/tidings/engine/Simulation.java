package dev.tidings.engine;

import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.thread.Platform;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.engine.thread.Step;
import dev.tidings.engine.thread.Watchdog;
import dev.tidings.engine.thread.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;

/**
 * A clock that moves only when told, and workers that take their turns on the test's own thread. A
 * transport may call {@link #advance} to take time, and the other workers run meanwhile.
 */
public final class Simulation implements Clock, Scheduler {
  private static final long EPOCH = 1_700_000_000_000L;
  private static final int MAX_TURNS_AT_ONE_TIME = 1_000_000;

  private final List<Turns> workers = new ArrayList<>();
  private final Watchdog watchdog = new Watchdog(this);
  private long elapsed;
  private boolean pollsStalled;

  private final class Turns implements Worker {
    final String name;
    final Step step;
    long due = elapsed;
    boolean running;
    boolean started;
    BooleanSupplier killed = () -> false;

    Turns(String name, Step step) {
      this.name = name;
      this.step = step;
    }

    void run() {
      running = true;
      due = Long.MAX_VALUE;
      long wait = step.run();
      running = false;
      if (wait == Step.DONE) {
        workers.remove(this);
      } else if (wait != Step.UNTIL_WOKEN) {
        due = Math.min(due, elapsed + wait);
      }
    }

    @Override
    public void start() {
      if (!started) {
        started = true;
        workers.add(this);
      }
    }

    @Override
    public void wake() {
      due = Math.min(due, elapsed);
    }

    @Override
    public boolean awaitEnd(Duration timeout) {
      runUntil(elapsed + timeout.toMillis(), this::hasEnded);
      return hasEnded();
    }

    private boolean hasEnded() {
      return killed.getAsBoolean() || !workers.contains(this);
    }

    @Override
    public boolean isBroken() {
      return false;
    }
  }

  public Platform platform(DoubleSupplier jitter) {
    watchdog.start();
    return new Platform(this, this, watchdog, jitter);
  }

  /** Runs all that is due now, and all that falls due while a transport takes its time. */
  public void settle() {
    long before;
    do {
      before = elapsed;
      advance(0);
    } while (elapsed > before);
  }

  public void advance(long millis) {
    runUntil(elapsed + millis, () -> false);
  }

  /** Moves the clock with no worker running, as when the whole process is frozen. */
  public void freeze(long millis) {
    elapsed += millis;
  }

  /** From now on no polling task runs, as when the host keeps the executor busy. */
  public void stallPolls() {
    pollsStalled = true;
  }

  /** The milliseconds since the start. */
  public long elapsed() {
    return elapsed;
  }

  /** The names of the workers and polling tasks that have not ended. */
  public List<String> running() {
    return workers.stream().map(worker -> worker.name).toList();
  }

  @Override
  public long millis() {
    return EPOCH + elapsed;
  }

  @Override
  public long nanos() {
    return elapsed * 1_000_000;
  }

  @Override
  public Worker worker(String name, Step step) {
    return new Turns(name, step);
  }

  /** A worker of a process that can be killed, after which nobody waits for its end. */
  public Worker worker(String name, Step step, BooleanSupplier killed) {
    Turns turns = new Turns(name, () -> killed.getAsBoolean() ? Step.DONE : step.run());
    turns.killed = killed;
    return turns;
  }

  @Override
  public Poll poll(Duration period, Runnable signal) {
    Turns task =
        new Turns(
            "poll",
            () -> {
              if (!pollsStalled) {
                signal.run();
              }
              return period.toMillis();
            });
    task.due = elapsed + period.toMillis();
    workers.add(task);
    return () -> workers.remove(task);
  }

  private void runUntil(long end, BooleanSupplier done) {
    int turns = 0;
    while (!done.getAsBoolean()) {
      Turns next = null;
      for (Turns worker : workers) {
        if (!worker.running && worker.due <= end && (next == null || worker.due < next.due)) {
          next = worker;
        }
      }
      if (next == null) {
        elapsed = Math.max(elapsed, end);
        return;
      }
      turns = next.due > elapsed ? 0 : turns + 1;
      if (turns > MAX_TURNS_AT_ONE_TIME) {
        throw new AssertionError(next.name + " spins");
      }
      elapsed = Math.max(elapsed, next.due);
      next.run();
    }
  }
}
