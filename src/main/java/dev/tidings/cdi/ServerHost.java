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

/** A Jakarta EE server. Its look-ups work only on a thread of the application. */
record ServerHost(
    ThreadFactory threads,
    ScheduledExecutorService executor,
    TransactionSynchronizationRegistry callerTransactions,
    StoreTransactions transactions,
    EventObservers observers,
    @Nullable TelemetryTracing tracing,
    CompletionStage<?> ready,
    Map<String, Endpoints> endpoints,
    LiveConfiguration liveConfiguration)
    implements Host {
  /** WildFly starts an EAR outside any component, and so with no {@code java:comp}. */
  private static final Map<String, String> ON_WILDFLY =
      Map.of(
          "java:comp/DefaultManagedThreadFactory", "java:jboss/ee/concurrency/factory/default",
          "java:comp/DefaultManagedScheduledExecutorService",
              "java:jboss/ee/concurrency/scheduler/default",
          "java:comp/TransactionSynchronizationRegistry",
              "java:jboss/TransactionSynchronizationRegistry");

  static ServerHost of(
      ApplicationSettings settings,
      LiveConfiguration live,
      CompletionStage<?> ready,
      BeanManager beans,
      StoreTransactions transactions,
      Map<String, Endpoints> endpoints) {
    return new ServerHost(
        lookUp("tidings.ThreadFactory", settings.threadFactory(), ThreadFactory.class),
        lookUp("tidings.Executor", settings.executor(), ScheduledExecutorService.class),
        lookUp(
            "The registry of transactions",
            "java:comp/TransactionSynchronizationRegistry",
            TransactionSynchronizationRegistry.class),
        transactions,
        new CdiObservers(beans),
        OptionalApi.TELEMETRY.isPresent() ? TelemetryTracing.of(beans.createInstance()) : null,
        ready,
        endpoints,
        live);
  }

  @Override
  public String deployedName() {
    return lookUp("The application's name", "java:app/AppName", String.class);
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
