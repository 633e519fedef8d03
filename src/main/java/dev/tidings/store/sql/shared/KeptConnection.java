package dev.tidings.store.sql.shared;

import dev.tidings.store.sql.SqlFailure;
import dev.tidings.store.sql.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.sql.DataSource;

/**
 * Keeps one connection for a moment while the pool has none to spare. Otherwise each of the store's
 * short transactions would queue behind all the callers, and messages would come faster than they
 * go. A server ties a connection to its thread, so the work is handed to that. Thread-safe.
 */
final class KeptConnection {
  /** A wait this long for a connection means that the pool is exhausted. */
  private static final long SCARCE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private static final long KEEP_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long IDLE_MILLIS = 250;

  /** After this long behind other work, the pool is the better bet. */
  private static final long OFFER_MILLIS = 50;

  private final SynchronousQueue<Predicate<Connection>> jobs = new SynchronousQueue<>(true);
  private final AtomicBoolean wanted = new AtomicBoolean();
  private final DataSource dataSource;
  private final Transactions transactions;
  private final Executor threads;
  private volatile boolean serving;

  KeptConnection(DataSource dataSource, Transactions transactions, Executor threads) {
    this.dataSource = dataSource;
    this.transactions = transactions;
    this.threads = threads;
  }

  /** Does the work on the kept connection, or else on one from the pool. */
  <T> T use(Function<Connection, T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    if (serving
        && offer(
            kept ->
                !result
                    .completeAsync(() -> work.apply(kept), Runnable::run)
                    .isCompletedExceptionally())) {
      try {
        return result.join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
    }
    long start = System.nanoTime();
    Connection connection = connect();
    boolean scarce = System.nanoTime() - start > SCARCE_NANOS;
    try {
      return work.apply(connection);
    } finally {
      close(connection);
      if (scarce && wanted.compareAndSet(false, true)) {
        threads.execute(this::keep);
      }
    }
  }

  Connection connect() {
    try {
      return dataSource.getConnection();
    } catch (SQLException e) {
      // Not retried: the pool has already waited as long as it was told to.
      throw SqlFailure.of(e);
    }
  }

  private boolean offer(Predicate<Connection> job) {
    try {
      return jobs.offer(job, OFFER_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void keep() {
    try {
      transactions.own(() -> serve(connect()));
    } catch (SqlFailure e) {
      // Each call meets that for itself.
    } finally {
      wanted.set(false);
    }
  }

  /** It ends at the first failure, which may have been the connection's. */
  private boolean serve(Connection connection) {
    long end = System.nanoTime() + KEEP_NANOS;
    serving = true;
    try {
      Predicate<Connection> job;
      do {
        job = jobs.poll(IDLE_MILLIS, TimeUnit.MILLISECONDS);
      } while (job != null && job.test(connection) && System.nanoTime() - end < 0);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      serving = false;
      close(connection);
    }
    return true;
  }

  private static void close(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      // That does not change the outcome of its work.
    }
  }
}
