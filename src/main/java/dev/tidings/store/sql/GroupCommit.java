package dev.tidings.store.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent callers share one transaction, and so one sync of the disk.
 *
 * <p>It has no thread. A caller that finds no leader leads: it runs all the work that is waiting,
 * commits, and wakes the others. If the work fails, each piece runs again alone, so that only the
 * piece at fault fails. An interrupt does not end the wait, since the work may be half done.
 */
public final class GroupCommit {
  /** Runs transactions, on any thread. */
  public interface Transactor {
    <T> T transact(Function<Session, T> work);
  }

  private final Queue<Job<?>> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean led = new AtomicBoolean();
  private final Transactor transactor;
  private final boolean remote;

  /** The commit of a {@code remote} database may have worked though it failed. */
  public GroupCommit(Transactor transactor, boolean remote) {
    this.transactor = transactor;
    this.remote = remote;
  }

  /** As {@link Transactor#transact}. */
  public <T> T run(Function<Session, T> work) {
    Job<T> job = new Job<>(work);
    waiting.add(job);
    boolean interrupted = false;
    while (!job.done) {
      if (led.compareAndSet(false, true)) {
        lead();
      } else {
        LockSupport.park(this);
        interrupted |= Thread.interrupted();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (job.failure != null) {
      throw job.failure;
    }
    return job.committed ? Objects.requireNonNull(job.result) : transactor.transact(work);
  }

  private void lead() {
    Group group = new Group();
    boolean committed = false;
    RuntimeException failure = null;
    try {
      committed = group.job(0) != null && transactor.transact(group::run);
    } catch (RuntimeException e) {
      failure = e;
    } finally {
      group.close();
      group.finish(committed, failure);
      led.set(false);
      Job<?> next = waiting.peek();
      if (next != null) {
        LockSupport.unpark(next.caller);
      }
    }
  }

  /** The jobs of one transaction, which may still be running when its leader has given up. */
  private final class Group {
    private final List<Job<?>> jobs = new ArrayList<>();
    private boolean closed;
    private volatile @Nullable RuntimeException ofWork;
    private boolean written;

    boolean run(Session session) {
      try {
        Job<?> job;
        for (int i = 0; (job = job(i)) != null; i++) {
          job.run(session);
        }
        session.flush();
      } catch (RuntimeException e) {
        ofWork = e;
        throw e;
      }
      markWritten();
      return true;
    }

    /** Takes in those that are waiting, once it has run out of jobs. */
    synchronized @Nullable Job<?> job(int index) {
      if (index == jobs.size() && !closed) {
        for (Job<?> job = waiting.poll(); job != null; job = waiting.poll()) {
          jobs.add(job);
        }
      }
      return index < jobs.size() ? jobs.get(index) : null;
    }

    synchronized void close() {

      closed = true;
    }

    synchronized void finish(boolean committed, @Nullable RuntimeException failure) {
      RuntimeException shared = committed ? null : sharedPart(failure);
      jobs.forEach(job -> job.finish(committed, shared));
    }

    /** What all are told; null if each is to run again alone. An Error leaves no failure. */
    private @Nullable RuntimeException sharedPart(@Nullable RuntimeException failure) {
      if (remote && written) {
        return Objects.requireNonNullElse(failure, new SqlFailure("its commit was broken off"));
      }
      boolean waited = failure instanceof SqlFailure it && it.is(SqlFailure.Cause.TIMEOUT);
      boolean oneMayBeAtFault = failure == null || written || (failure.equals(ofWork) && !waited);
      return jobs.size() > 1 && oneMayBeAtFault ? null : failure;
    }

    private synchronized void markWritten() {
      if (closed) {
        throw new SqlFailure("its callers have given up");
      }
      written = true;
    }
  }

  /** One caller's work. Setting {@link #done} publishes the other fields. */
  private static final class Job<T> {
    final Thread caller = Thread.currentThread();
    final Function<Session, T> work;
    @Nullable T result;
    @Nullable RuntimeException failure;
    boolean committed;
    volatile boolean done;

    Job(Function<Session, T> work) {

      this.work = work;
    }

    void run(Session session) {
      result = work.apply(session);
    }

    /** With neither a commit nor a failure, its caller runs it again. */
    void finish(boolean committed, @Nullable RuntimeException failure) {
      this.committed = committed;
      this.failure = failure;
      done = true;
      if (!caller.equals(Thread.currentThread())) {
        LockSupport.unpark(caller);
      }
    }
  }
}
