package dev.tidings.engine.thread;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Runs each task at once, on an idle worker or a new one. A task lies for as long as the scheduler
 * has no thread to give, so whoever needs it done must see that it starts.
 *
 * <p>Liberty holds new threads back while the application starts. So until a first worker has run,
 * and again once the pool is closed, a task runs on its caller's thread.
 */
public final class WorkerPool implements Executor {
  private static final Duration KEEP_IDLE = Duration.ofSeconds(30);

  /** The latest first, so that those which a burst made are left to end. */
  private final Deque<Member> idle = new ArrayDeque<>();

  private final Scheduler scheduler;
  private final String name;
  private final AtomicBoolean probed = new AtomicBoolean();
  private volatile boolean threadsRun;
  private boolean closed;

  public WorkerPool(Scheduler scheduler, String name) {
    this.scheduler = scheduler;
    this.name = name;
  }

  @Override
  public void execute(Runnable task) {
    if (!probed.getAndSet(true)) {
      handOver(() -> threadsRun = true);
    }
    if (!threadsRun || !handOver(task)) {
      task.run();
    }
  }

  private boolean handOver(Runnable task) {
    Member member;
    synchronized (this) {
      if (closed) {
        return false;
      }
      member = idle.isEmpty() ? new Member() : idle.pop();
      member.task = task;
    }
    member.worker.start();
    member.worker.wake();
    return true;
  }

  /** Ends each worker once it is idle. */
  public synchronized void close() {
    closed = true;
    idle.forEach(member -> member.worker.wake());
  }

  private final class Member {
    final Worker worker = scheduler.worker(name, this::turn);
    @Nullable Runnable task;
    long idleSince;

    private long turn() {
      Runnable next;
      synchronized (WorkerPool.this) {
        next = task;
        task = null;
        if (next == null) {
          long left = KEEP_IDLE.minusNanos(System.nanoTime() - idleSince).toMillis();
          if (left > 0 && !closed) {
            return left;
          }
          idle.remove(this);
          return Step.DONE;
        }
      }
      try {
        next.run();
      } finally {
        synchronized (WorkerPool.this) {
          idleSince = System.nanoTime();
          idle.push(this);
        }
      }
      return Step.AGAIN;
    }
  }
}
