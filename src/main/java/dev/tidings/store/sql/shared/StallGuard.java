package dev.tidings.store.sql.shared;

import dev.tidings.StoreUnavailableException;
import dev.tidings.store.sql.SqlFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps callers from waiting on a database that has stopped answering.
 *
 * <p>A pool or a driver can block without end, and deaf to interrupts, before there is a connection
 * to set a time limit on. So the store's own work runs on another thread, which its caller can give
 * up on. When a call has waited in vain and no other was answered meanwhile, the database has
 * stalled: calls are refused at once until a trial works.
 */
final class StallGuard {
  /** A failure that took this long is not one that each caller should meet for itself. */
  private static final long SLOW_NANOS = Duration.ofSeconds(3).toNanos();

  /** A server that is starting or stopping may withhold a thread. The caller then does the work. */
  private static final long START_NANOS = Duration.ofSeconds(2).toNanos();

  private static final long TRIAL_PAUSE_NANOS = Duration.ofMillis(500).toNanos();
  private static final int MOST_TRIALS = 4;

  private static final long LOOK_MILLIS = 100;

  private final Set<Call> onCallersThreads = ConcurrentHashMap.newKeySet();
  private final AtomicInteger trials = new AtomicInteger();
  private final Executor threads;
  private final Duration patience;
  private final Consumer<Call> trial;
  private volatile long answeredNanos = System.nanoTime();
  private volatile @Nullable String stalledBecause;
  private long triedNanos = System.nanoTime();

  /** {@code trial} does some work on the database, or throws {@link SqlFailure}. */
  StallGuard(Executor threads, Duration patience, Consumer<Call> trial) {
    this.threads = threads;
    this.patience = patience;
    this.trial = trial;
  }

  /** Does the work on another thread, and waits for as long as it gets answers. */
  <T> T elsewhere(Function<Call, T> work) {
    onCallersThreads.forEach(Call::abortIfSilent);
    refuseIfStalled();
    Call call = new Call();
    FutureTask<T> task =
        new FutureTask<>(
            () -> {
              call.begun = true;
              return work.apply(call);
            });
    threads.execute(task);
    try {
      return await(task, call);
    } catch (SqlFailure e) {
      throw judged(call, e);
    }
  }

  /** Does work that needs this thread. */
  <T> T here(Function<Call, T> work) {
    refuseIfStalled();
    Call call = new Call();
    onCallersThreads.add(call);
    try {
      return work.apply(call);
    } catch (SqlFailure e) {
      throw judged(call, e);
    } finally {
      onCallersThreads.remove(call);
    }
  }

  private void refuseIfStalled() {
    if (stalledBecause != null) {
      onCallersThreads.forEach(Call::release);
      if (isTrialDue()) {
        threads.execute(this::runTrial);
      }
      String reason = stalledBecause;
      if (reason != null) {
        throw new SqlFailure(reason);
      }
    }
  }

  /** An interrupt does not end the wait, since the work may be half done. */
  private <T> T await(FutureTask<T> task, Call call) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return task.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (TimeoutException e) {
          if (call.isHopeless()) {
            call.abandoned = true;
            throw hopeless();
          } else if (!call.begun && call.silentNanos() > START_NANOS) {
            task.run();
          }
        }
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) Objects.requireNonNull(e.getCause());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private SqlFailure judged(Call call, SqlFailure failure) {
    boolean wasAnswered =
        failure.is(SqlFailure.Cause.TIMEOUT) || failure.is(SqlFailure.Cause.CONFLICT);
    if (wasAnswered || call.silentNanos() < SLOW_NANOS) {
      return failure;
    }
    SqlFailure told = call.silentNanos() < patience.toNanos() ? failure : new SqlFailure(silence());
    if (stalledBecause == null && System.nanoTime() - answeredNanos >= call.silentNanos() / 2) {
      stalledBecause = told.getMessage();
      onCallersThreads.forEach(Call::release);
    }
    return told;
  }

  private SqlFailure hopeless() {
    return new SqlFailure(Objects.requireNonNullElse(stalledBecause, silence()));
  }

  private String silence() {
    return "the database, or its pool of connections, has not answered for "
        + patience.toSeconds()
        + " s";
  }

  /** A trial that hangs may have a dead connection, so a few more may follow it. */
  private synchronized boolean isTrialDue() {
    int hanging = trials.get();
    long pause = hanging == 0 ? TRIAL_PAUSE_NANOS : patience.toNanos();
    boolean due = hanging < MOST_TRIALS && System.nanoTime() - triedNanos >= pause;
    if (due) {
      triedNanos = System.nanoTime();
    }
    return due;
  }

  private void runTrial() {
    trials.incrementAndGet();
    try {
      trial.accept(new Call());
      stalledBecause = null;
    } catch (StoreUnavailableException e) {
      // The database has answered, and each caller is to be told what it said.
      stalledBecause = null;
    } catch (SqlFailure e) {
      // The first reason stands.
    } finally {
      trials.decrementAndGet();
    }
  }

  /** One caller's wait for the database. */
  final class Call {
    private volatile long heardNanos = System.nanoTime();
    private volatile boolean begun;
    private volatile boolean abandoned;
    private volatile boolean unlimited;
    private @Nullable Thread connecting;
    private boolean interrupted;
    private @Nullable Runnable abort;

    void answered() {
      heardNanos = System.nanoTime();
      answeredNanos = heardNanos;
    }

    /** Has its caller wait however long it takes. */
    void liftLimit() {
      unlimited = true;
    }

    /** Fails if its caller has been told that it failed, so that nothing is committed after all. */
    void requireWanted() {
      if (abandoned) {
        throw new SqlFailure(silence());
      }
    }

    /** Takes a connection on the caller's thread, which is interrupted if the database stalls. */
    Connection connectHere(DataSource dataSource) throws SQLException {
      synchronized (this) {
        connecting = Thread.currentThread();
      }
      try {
        return dataSource.getConnection();
      } finally {
        synchronized (this) {
          connecting = null;
          if (interrupted) {
            interrupted = false;
            Thread.interrupted();
          }
        }
      }
    }

    /** How to end its wait, where its connection has no time limit. */
    synchronized void abortWith(Runnable abort) {
      this.abort = abort;
      heardNanos = System.nanoTime();
    }

    private synchronized void release() {
      if (connecting != null && !connecting.isInterrupted()) {
        interrupted = true;
        connecting.interrupt();
      }
      abortIfSilent();
    }

    private synchronized void abortIfSilent() {
      if (abort != null && silentNanos() >= patience.toNanos()) {
        threads.execute(abort);
        abort = null;
      }
    }

    private boolean isHopeless() {
      return !unlimited && (stalledBecause != null || silentNanos() >= patience.toNanos());
    }

    private long silentNanos() {
      return System.nanoTime() - heardNanos;
    }
  }
}
