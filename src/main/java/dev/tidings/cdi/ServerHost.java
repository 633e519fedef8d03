package dev.tidings.cdi;

import dev.tidings.config.ApplicationSettings;
import dev.tidings.config.LiveConfiguration;
import dev.tidings.config.OptionalApi;
import dev.tidings.engine.event.EventObservers;
import dev.tidings.runtime.Host;
import dev.tidings.spi.Endpoints;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Transport;
import dev.tidings.store.sql.CommitTable;
import dev.tidings.store.sql.Transactions;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import javax.naming.InitialContext;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A Jakarta EE server. Make it on a thread of the application, where look-ups work. */
final class ServerHost implements Host {
  /** WildFly starts an EAR outside any component, and so with no {@code java:comp}. */
  private static final Map<String, String> ON_WILDFLY =
      Map.of(
          "java:comp/DefaultManagedThreadFactory", "java:jboss/ee/concurrency/factory/default",
          "java:comp/DefaultManagedScheduledExecutorService",
              "java:jboss/ee/concurrency/scheduler/default",
          "java:comp/TransactionSynchronizationRegistry",
              "java:jboss/TransactionSynchronizationRegistry");

  private final LiveConfiguration live;
  private final CompletionStage<?> ready;
  private final StoreTransactions transactions;
  private final Map<String, Endpoints> endpoints;
  private final CdiObservers observers;
  private final ThreadFactory threads;
  private final ScheduledExecutorService executor;
  private final TransactionSynchronizationRegistry callerTransactions;
  private final @Nullable TelemetryTracing tracing;

  ServerHost(
      ApplicationSettings settings,
      LiveConfiguration live,
      CompletionStage<?> ready,
      BeanManager beans,
      StoreTransactions transactions,
      Map<String, Endpoints> endpoints) {
    this.live = live;
    this.ready = ready;
    this.transactions = transactions;
    this.endpoints = endpoints;
    observers = new CdiObservers(beans);
    threads = lookUp("tidings.ThreadFactory", settings.threadFactory(), ThreadFactory.class);
    executor = lookUp("tidings.Executor", settings.executor(), ScheduledExecutorService.class);
    callerTransactions =
        lookUp(
            "The registry of transactions",
            "java:comp/TransactionSynchronizationRegistry",
            TransactionSynchronizationRegistry.class);
    tracing =
        OptionalApi.TELEMETRY.isPresent() ? TelemetryTracing.of(beans.createInstance()) : null;
  }

  @Override
  public String deployedName() {
    return lookUp("The application's name", "java:app/AppName", String.class);
  }

  @Override
  public ThreadFactory threads() {
    return threads;
  }

  @Override
  public ScheduledExecutorService executor() {
    return executor;
  }

  @Override
  public DataSource dataSource(String key, String name) {
    return lookUp(key, name, DataSource.class);
  }

  @Override
  public Transactions embeddedTransactions() {
    return transactions::retried;
  }

  @Override
  public Transactions sharedTransactions() {
    return transactions::suspended;
  }

  /** Liberty would write an incident report for a rollback by an exception. */
  @Override
  public CommitTable.Jta newTransactions() {

    return (commit, work) ->
        transactions.inNew(
            () -> {
              work.run();
              if (!commit) {
                callerTransactions.setRollbackOnly();
              }
            });
  }

  @Override
  public TransactionSynchronizationRegistry callerTransactions() {
    return callerTransactions;
  }

  @Override
  public Map<String, String> currentTrace() {
    return tracing == null ? Map.of() : tracing.capture();
  }

  @Override
  public Transport around(String notifier, Transport transport) {
    Transport wrapped = EjbRefusals.around(transport);
    if (OptionalApi.FAULT_TOLERANCE.isPresent()) {
      wrapped = new FaultTolerantTransport(wrapped);
    }
    return tracing == null ? wrapped : tracing.around(notifier, wrapped);
  }

  @Override
  public EventObservers observers() {
    return observers;
  }

  @Override
  public CompletionStage<?> ready() {
    return ready;
  }

  @Override
  public Map<String, Endpoints> endpoints() {
    return endpoints;
  }

  @Override
  public LiveConfiguration liveConfiguration() {
    return live;
  }

  private static <T> T lookUp(String what, String name, Class<T> type) {
    String is = what + " is '" + name + "', which ";
    Object found;
    try {
      found = find(name);
    } catch (NamingException e) {
      throw new InvalidSettingException(is + "JNDI does not find: " + e);
    }
    if (!type.isInstance(found)) {
      throw new InvalidSettingException(is + "is no " + type.getSimpleName());
    }
    return type.cast(found);
  }

  @SuppressWarnings("BanJNDI") // Every name is a constant or comes from the configuration.
  private static Object find(String name) throws NamingException {
    try {
      return InitialContext.doLookup(name);
    } catch (NameNotFoundException e) {
      String other = ON_WILDFLY.get(name);
      if (other != null && System.getProperty("jboss.home.dir") != null) {
        return InitialContext.doLookup(other);
      }
      throw e;
    }
  }
}
