package dev.tidings.runtime;

import dev.tidings.History;
import dev.tidings.NotifierEvent;
import dev.tidings.config.Configuration;
import dev.tidings.config.TransportCatalog;
import dev.tidings.engine.event.EventObservers;
import dev.tidings.engine.store.AttemptReport;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Claimed;
import dev.tidings.engine.store.MessageQueue;
import dev.tidings.engine.store.Settlement;
import dev.tidings.engine.store.WindowReport;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.runtime.host.Host;
import dev.tidings.runtime.transaction.CallerTransaction;
import dev.tidings.spi.Endpoints;
import dev.tidings.spi.Progress;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportFactory;
import dev.tidings.store.MessageStore;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.function.Predicate;
import org.eclipse.microprofile.config.spi.ConfigProviderResolver;
import org.jspecify.annotations.Nullable;

/** What the test kit has in place of a server. One thread at a time may move its clock. */
public final class SimulatedHost implements Host, EventObservers {

  public final List<NotifierEvent> events = new ArrayList<>();
  private final SimulatedTime time;
  private final boolean application;
  private final Function<String, Transport> receivers;
  private final Map<String, Endpoints> endpoints;
  private final NotifierRegistry registry;

  /**
   * Starts the notifiers.
   *
   * @param application whether to load the configuration and the templates of the class path
   */
  public SimulatedHost(
      boolean application,
      Map<String, String> settings,
      Map<String, TransportFactory> own,
      Map<String, Endpoints> endpoints,
      List<Class<?>> notices,
      Instant start,
      Function<String, Transport> receivers) {
    this.application = application;
    this.receivers = receivers;
    this.endpoints = endpoints;
    time = new SimulatedTime(start);
    Map<String, String> keys = new HashMap<>(settings);
    List.of("EncryptionKey", "AdminToken", "SendToken")
        .forEach(it -> keys.put("tidings." + it, ""));
    keys.put("tidings.OnlyTo", "none");
    // It is never made, and so no real store is found in it.
    keys.put("tidings.DataDir", "tidings-" + UUID.randomUUID());
    Configuration configuration =
        application
            ? Configuration.from(
                ConfigProviderResolver.instance()
                    .getBuilder()
                    .addDefaultSources()
                    .addDiscoveredSources()
                    .build(),
                keys)
            : Configuration.of(keys);
    TransportCatalog catalog = TransportCatalog.builtIn();
    for (Map.Entry<String, TransportFactory> it : own.entrySet()) {
      catalog = catalog.withFactory(it.getKey(), it.getValue());
    }
    registry = new NotifierRegistry(configuration, catalog, this);
    notices.forEach(registry.noticeCatalog()::declare);
    registry.start();

    // So that no message waits for others.
    registry.names().forEach(it -> set(it, "MessageWindow", 1));
  }

  /** The history of all of these, as one. */
  public static History historyOf(List<SimulatedHost> hosts) {
    Map<String, MessageStore> all = new HashMap<>();
    hosts.forEach(
        host ->
            host.registry
                .stores()
                .all()
                .values()
                .forEach(it -> all.put("store " + all.size(), it)));
    return new ApplicationHistory(() -> all, List::of, CallerTransaction.NONE);
  }

  public NotifierRegistry registry() {
    return registry;
  }

  public void advanceTo(Instant end) {
    time.advanceTo(end.toEpochMilli());
  }

  public void set(String notifier, String setting, int value) {
    registry.running(notifier).engine().set(Map.of(setting, Integer.toString(value)), "the test");
  }

  /**
   * Takes the place of a paused notifier's handlers, and ends the first due message that is picked.
   *
   * @param causes says, of its id, why it becomes a dead letter; null to deliver it
   */
  public Optional<String> end(
      String notifier, Predicate<String> picked, Function<String, @Nullable String> causes) {
    MessageQueue queue =
        registry.stores().of(registry.running(notifier).definition()).open(notifier).queue();
    Deque<WindowReport> reports = new ArrayDeque<>();
    try {
      while (queue.claim(1, 0) instanceof Claim.Window window) {
        Claimed next = window.messages().get(0);
        reports.push(
            new WindowReport(window, List.of(new Settlement.Released(next, AttemptReport.NONE))));
        if (picked.test(next.id())) {
          String cause = causes.apply(next.id());
          AttemptReport report = new AttemptReport(Progress.NONE, cause == null ? "" : cause);
          Settlement end =
              cause == null
                  ? new Settlement.Delivered(next, next.attempts() + 1, report)
                  : new Settlement.Dead(next, next.attempts() + 1, cause, report);
          reports.pop();
          reports.push(new WindowReport(window, List.of(end)));
          return Optional.of(next.id());
        }
      }
      return Optional.empty();
    } finally {
      queue.record(List.copyOf(reports));
    }
  }

  /** There is no thread to stop, and what waits is not to be sent. */
  public void close() {
    registry.stores().close();
  }

  @Override
  public Function<String, Transport> testReceivers() {
    return receivers;
  }

  @Override
  public Map<String, Endpoints> endpoints() {
    return endpoints;
  }

  /** With no application, any template is there. */
  @Override
  public ClassLoader templates() {
    return application
        ? Host.super.templates()
        : new ClassLoader(null) {
          @Override
          public @Nullable InputStream getResourceAsStream(String name) {
            return name.endsWith(".txt") ? new ByteArrayInputStream(new byte[] {'-'}) : null;
          }
        };
  }

  @Override
  public Clock clock() {
    return time;
  }

  @Override
  public Scheduler scheduler(Scheduler onThreads) {
    return time;
  }

  @Override
  public String deployedName() {
    return "test";
  }

  @Override
  public ThreadFactory threads() {
    return Thread::new;
  }

  @Override
  public ScheduledExecutorService executor() {
    return Executors.newScheduledThreadPool(0);
  }

  @Override
  public EventObservers observers() {
    return this;
  }

  @Override
  public boolean observe(Class<? extends NotifierEvent> type) {
    return application;
  }

  @Override
  public Map<String, Throwable> tell(NotifierEvent event, List<String> only) {
    events.add(event);
    return Map.of();
  }
}
