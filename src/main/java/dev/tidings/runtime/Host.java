package dev.tidings.runtime;

import dev.tidings.config.LiveConfiguration;
import dev.tidings.engine.event.EventObservers;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.spi.Endpoints;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Transport;
import dev.tidings.store.sql.CommitTable;
import dev.tidings.store.sql.Transactions;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What notifiers take from their surroundings: a server, or a test's stand-in for one. */
public interface Host {

  /** The application's name, which may hold a version. */
  String deployedName();

  /** This node's time. */
  default Clock clock() {
    return Clock.SYSTEM;
  }

  /** What runs the notifiers' workers, given one that runs them on {@link #threads}. */
  default Scheduler scheduler(Scheduler onThreads) {
    return onThreads;
  }

  ThreadFactory threads();

  ScheduledExecutorService executor();

  /**
   * The DataSource of that JNDI name.
   *
   * @param key the setting that names it, for an error
   */
  default DataSource dataSource(String key, String name) {
    throw new InvalidSettingException(key + " is '" + name + "'; it must be embedded or memory");
  }

  /** How the embedded store runs its transactions. */
  default Transactions embeddedTransactions() {
    return Transactions.PLAIN;
  }

  /** How a store on a DataSource runs its own transactions. */
  default Transactions sharedTransactions() {
    return Transactions.PLAIN;
  }

  /** How to run work in a new transaction of the kind that callers have, if they have any. */
  default CommitTable.Jta newTransactions() {
    return (commit, work) -> work.run();
  }

  /** Null where callers have no transactions. */
  default @Nullable TransactionSynchronizationRegistry callerTransactions() {
    return null;
  }

  /** This thread's trace context as W3C headers; empty if it has none. */
  default Map<String, String> currentTrace() {
    return Map.of();
  }

  /** The transport that a notifier's attempts call, with what this host puts around each. */
  default Transport around(String notifier, Transport transport) {
    return transport;
  }

  EventObservers observers();

  /** Completes once the application's own code can be called. */
  default CompletionStage<?> ready() {
    return CompletableFuture.completedStage(true);
  }

  /** The application's endpoints, by the name of their notifier. */
  default Map<String, Endpoints> endpoints() {
    return Map.of();
  }

  /** Null where the configuration cannot change. */
  default @Nullable LiveConfiguration liveConfiguration() {
    return null;
  }

  /** What finds the templates. */
  default ClassLoader templates() {
    return contextLoader();
  }

  /** This thread's context class loader, or ours if it has none. */
  static ClassLoader contextLoader() {
    return Objects.requireNonNullElse(
        Thread.currentThread().getContextClassLoader(), Host.class.getClassLoader());
  }

  /** The test kit has no files, threads or jitter, and ignores {@code tidings.OnlyTo}. */
  default boolean isTestKit() {
    return false;
  }
}
