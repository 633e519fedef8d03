package dev.tidings.cdi;

import dev.tidings.Notifier;
import dev.tidings.Notifiers;
import dev.tidings.StoreUnavailableException;
import dev.tidings.config.Configuration;
import dev.tidings.config.LiveConfiguration;
import dev.tidings.config.OptionalApi;
import dev.tidings.config.TransportCatalog;
import dev.tidings.manage.jmx.JmxView;
import dev.tidings.manage.metrics.MetricsView;
import dev.tidings.manage.metrics.TelemetryView;
import dev.tidings.runtime.Host;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.QueuedNotifier;
import dev.tidings.runtime.RunningNotifier;
import dev.tidings.spi.InvalidSettingException;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.BeforeDestroyed;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.interceptor.Interceptor;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Logger;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/**
 * Starts the application's notifiers with the application, or at their first use if that comes
 * sooner, as from a {@code @Startup} EJB, and stops them with it.
 *
 * <p>In an EAR, EJBs run for only a part of the application context's life. On Liberty that part is
 * from {@link Startup} to {@link Shutdown}. Payara's events do not mark it: see {@link EjbRefusals}
 * and {@link PayaraShutdown}.
 */
@ApplicationScoped
public class Lifecycle implements Notifiers, QueuedNotifier.Lookup {
  private static final Logger LOG = Logger.getLogger(Lifecycle.class.getName());

  @Inject BeanManager beans;
  @Inject StoreTransactions transactions;
  @Inject DeploymentCheck check;
  @Inject NoticeDiscovery discovery;

  private volatile @Nullable NotifierRegistry registry;
  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
  private volatile Runnable stopOwnTransports = () -> {};
  private Runnable unregister = () -> {};
  private boolean starting;
  private boolean ended;

  @Override
  public Notifier get(String name) {
    return registry().get(name);
  }

  @Override
  public List<String> names() {
    return registry().names();
  }

  @Override
  public RunningNotifier running(String name) {
    return registry().running(name);
  }

  /** The registry, started. */
  public NotifierRegistry registry() {
    NotifierRegistry started = registry;
    return started != null ? started : start();
  }

  /** On Payara the event of a library carries no {@code ServletContext}. */
  void onStart(@Observes @Initialized(ApplicationScoped.class) Object event) {
    if (!check.transportsMayUseEjbs()) {
      registry();
    }
    if (!check.hasEjbs()) {
      ready.complete(true);
    }
  }

  void onReady(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) Startup event) {
    try {
      registry();
    } catch (InvalidSettingException e) {
      // Liberty then stops an EAR's web module, and keeps the reason out of its own error.
      LOG.severe("Tidings cannot start: " + e.getMessage());
      throw e;
    }
    ready.complete(true);
  }

  /**
   * Notifiers that call the application's beans stop first, while they may still have their EJBs.
   */
  synchronized void onShutdown(
      @Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) Shutdown event) {
    stopOwnTransports.run();
  }

  /** After the application's own observers, which may still send. */
  synchronized void onStop(
      @Observes
          @Priority(Interceptor.Priority.LIBRARY_AFTER)
          @BeforeDestroyed(ApplicationScoped.class)
          Object event) {
    ended = true;
    NotifierRegistry started = registry;
    if (started != null) {
      started.stop();
    }
  }

  /** Until here a durable store takes messages for the next start. */
  @PreDestroy
  synchronized void close() {
    ended = true;
    NotifierRegistry started = registry;
    if (started != null) {
      started.close();
    }
    unregister.run();
    check.releaseTransports();
  }

  private synchronized NotifierRegistry start() {
    NotifierRegistry started = registry;
    if (started != null) {
      return started;
    } else if (ended) {
      throw new StoreUnavailableException("The application has stopped");
    } else if (starting) {
      throw new IllegalStateException("A transport cannot use a notifier while it is being opened");
    }
    starting = true;
    try {
      Config config = ConfigProvider.getConfig();
      Configuration configuration = Configuration.from(config);
      LiveConfiguration live = new LiveConfiguration(config, check.catalog());
      Host host =
          ServerHost.of(
              configuration.application(), live, ready, beans, transactions, check.endpoints());
      started = new NotifierRegistry(configuration, check.catalog(), host);
      discovery.records().forEach(started.noticeCatalog()::declare);
      attachViews(started);
      started.start();
      registry = started;
      if (check.transportsMayUseEjbs()) {
        stopOwnTransports = stopOf(started, check.catalog(), check.endpoints().keySet());
        unregister = PayaraShutdown.before(stopOwnTransports);
      }
      return started;
    } finally {
      starting = false;
    }
  }

  private void attachViews(NotifierRegistry unstarted) {
    unstarted.watch(new JmxView(ManagementFactory.getPlatformMBeanServer(), unstarted));
    if (OptionalApi.METRICS.isPresent()) {
      MetricsView.attach(beans, unstarted);
    }
    if (OptionalApi.TELEMETRY.isPresent()) {
      TelemetryView.attach(beans, unstarted);
    }
  }

  private static Runnable stopOf(
      NotifierRegistry registry, TransportCatalog catalog, Set<String> withEndpoints) {
    return () ->
        RunningNotifier.stop(
            registry.running().stream()
                .filter(
                    it ->
                        catalog.isOwn(it.definition().transport())
                            || withEndpoints.contains(it.name()))
                .toList(),
            registry.settings().stopTimeout());
  }
}
