package dev.tidings.runtime;

import dev.tidings.ConflictException;
import dev.tidings.History;
import dev.tidings.Notices;
import dev.tidings.Notifier;
import dev.tidings.Notifiers;
import dev.tidings.StoreUnavailableException;
import dev.tidings.config.ApplicationSettings;
import dev.tidings.config.Configuration;
import dev.tidings.config.EndpointRules;
import dev.tidings.config.NotifierConfig;
import dev.tidings.config.NotifierConfigs;
import dev.tidings.config.TransportCatalog;
import dev.tidings.engine.StoreEnvironment;
import dev.tidings.engine.log.SparseLog;
import dev.tidings.engine.store.EncryptionStatus;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.thread.Platform;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.engine.thread.Watchdog;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.store.file.DataFolder;
import dev.tidings.template.Templates;
import dev.tidings.text.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * One application's notifiers, from their start to their stop. Thread-safe. It needs no CDI: make
 * it with a {@link Host}, add any {@link Watcher}s, {@link #start} it and {@link #close} it.
 */
public final class NotifierRegistry implements Notifiers, AutoCloseable {
  private static final Logger LOG = Logger.getLogger(NotifierRegistry.class.getName());

  private final List<Watcher> watchers = new ArrayList<>();
  private final Configuration configuration;
  private final NotifierConfigs definitions;
  private final List<NotifierConfig> configured;
  private final ApplicationThreads threads;
  private final Application app;
  private final MessageStores stores;
  private final RunningNotifiers running;
  private final AddedNotifiers added;
  private final NoticeCatalog noticeCatalog;
  private final ApplicationNotices notices;
  private final ApplicationHistory history;
  private boolean stopped;

  /**
   * Checks the configuration, and starts nothing.
   *
   * @throws InvalidSettingException naming every key that is wrong
   */
  public NotifierRegistry(Configuration configuration, TransportCatalog catalog, Host host) {
    this.configuration = configuration;
    ApplicationSettings settings = configuration.application();
    definitions = configuration.definitions(catalog);
    configured = definitions.configured();
    EndpointRules.check(host.endpoints().keySet(), configured);
    threads = new ApplicationThreads(host.threads(), host.executor());
    Scheduler scheduler = host.scheduler(threads);
    DoubleSupplier jitter = () -> host.isTestKit() ? 0 : ThreadLocalRandom.current().nextDouble();
    Platform platform = new Platform(host.clock(), scheduler, new Watchdog(scheduler), jitter);
    Templates templates =
        new Templates(
            host.templates(), settings.templateDir().orElse(null), settings.templateLocale());
    app =
        new Application(settings.appName(host::deployedName), settings, host, platform, templates);
    stores = new MessageStores(app);
    running = new RunningNotifiers(app, stores, watchers);
    added = new AddedNotifiers(definitions, running, app.folder());
    noticeCatalog = new NoticeCatalog(running, templates);
    SparseLog unreached = new SparseLog(ApplicationNotices.LOG::info, host.clock());
    platform.watchdog().watch(() -> unreached.flush(false));
    notices =
        new ApplicationNotices(
            noticeCatalog, running, stores, platform, unreached, app.transaction());
    history = new ApplicationHistory(stores::all, running::all, app.transaction());
  }

  /** The history of all of these as one, outside any transaction. */
  public static History historyOf(List<NotifierRegistry> registries) {
    List<OpenStore> all = registries.stream().flatMap(it -> it.stores.all().stream()).toList();
    return new ApplicationHistory(() -> all, List::of, CallerTransaction.NONE);
  }

  /** Call it before {@link #start}. */
  public synchronized void watch(Watcher watcher) {
    watchers.add(watcher);
  }

  /**
   * Starts every notifier, or throws and leaves nothing behind. Their threads inherit from this
   * one, which must be the application's and have nobody's identity.
   */
  public synchronized void start() {
    if (!app.host().isTestKit()) {
      LOG.info("Tidings keeps the data of '" + app.name() + "' in " + app.folder());
      if (settings().onlyTo().isPresent()) {
        LOG.warning(
            "tidings.OnlyTo is set: a message to anyone else goes only to its notifier's inbox");
      }
      threads.open();
    }
    app.platform().watchdog().start();
    try {
      watchers.forEach(Watcher::open);
      running.launch(configured, () -> {});
      added.restore();
      noticeCatalog.start(configuration);
      warnOfUnusedKeys();
      stores.reportUnattended(running.definitions());
      stores.startChores(definitions.defaultRetention());
    } catch (RuntimeException | LinkageError e) {
      // Liberty holds new threads back while the application starts, so a wait would be in vain.
      stop(Duration.ZERO);
      close();
      throw e;
    }
  }

  /** Stops sending, within {@code tidings.StopTimeout}. Durable stores still accept. */
  public synchronized void stop() {
    stop(settings().stopTimeout());
  }

  private void stop(Duration timeout) {
    if (!stopped) {
      stopped = true;
      running.stopAll(timeout);
      watchers.forEach(Watcher::close);
      stores.stopChores();
      notices.unreached().flush(true);
      app.platform().watchdog().stop();
      threads.close(Duration.ofSeconds(1));
    }
  }

  /** Stops, and closes the stores. */
  @Override
  public synchronized void close() {
    stop();
    closeStores();
  }

  /** For the test kit, which has no thread to stop, and must not send what still waits. */
  public void closeStores() {
    stores.close();
  }

  @Override
  public Notifier get(String name) {
    return running.get(name).sender();
  }

  @Override
  public List<String> names() {
    return running.names();
  }

  /** Like {@link #get}, for administration. */
  public RunningNotifier running(String name) {
    return running.get(name);
  }

  /** Sorted by name. */
  public List<RunningNotifier> running() {
    return running.all();
  }

  public History history() {
    return history;
  }

  /** What {@link History#forget} would erase now. */
  public History.Erased erasable(History.Who who) {
    return history.erasable(who);
  }

  public Notices notices() {
    return notices;
  }

  /** The notices' settings, to list and to change. */
  public NoticeCatalog noticeCatalog() {
    return noticeCatalog;
  }

  /** Takes a provider's call of a receipt URL, and returns false if the token is not valid. */
  public boolean calledBack(String token, String request) {
    return stores
        .unseal(SealedTokens.Purpose.RECEIPT, token)
        .filter(it -> running.has(it.get(0)))
        .map(it -> running.get(it.get(0)).engine().receipts().calledBack(it.get(1), request))
        .orElse(false);
  }

  /** The names of the other environments that its stores belong to. It reads no database. */
  public List<String> foreignEnvironments() {
    return environments().flatMap(it -> it.foreign().stream()).distinct().sorted().toList();
  }

  /** Makes every store this environment's. Call it {@link #asApplication}. */
  public void adoptEnvironment(String actor) {
    environments().forEach(StoreEnvironment::adopt);
    LOG.info(
        "The stores now belong to the environment '" + settings().environment() + "', by " + actor);
  }

  public AuditLog audit() {
    return new AuditLog(stores);
  }

  /** Which keys each durable store needs, sorted by its name. It reads no database. */
  public List<EncryptionStatus> encryption() {
    return stores.all().stream()
        .filter(store -> store.messages().database().outlastsProcess())
        .map(store -> store.messages().encryption(store.name()))
        .toList();
  }

  public String appName() {
    return app.name();
  }

  public Clock clock() {
    return app.host().clock();
  }

  public ApplicationSettings settings() {
    return app.settings();
  }

  /** This application's folder in the data directory, made owner-only if it was not there. */
  public Path createFolder() {
    try {
      return DataFolder.create(app.folder());
    } catch (IOException e) {
      throw new StoreUnavailableException(app.folder() + " cannot be made: " + e, e);
    }
  }

  /** Does the work on a thread of the application, with no transaction or identity, and waits. */
  public <T> T asApplication(Supplier<T> work) {
    return threads.call(work);
  }

  /** Like {@link #asApplication}, for work that has no result. */
  public void runAsApplication(Runnable work) {
    threads.call(
        () -> {
          work.run();
          return work;
        });
  }

  /** Starts a further notifier, and stores its settings. Call it {@link #asApplication}. */
  public synchronized void add(String name, Map<String, String> given, String actor) {
    requireRunning();
    added.add(name, given, actor);
    stores.startChores(definitions.defaultRetention());
  }

  /** Stops a notifier that was added, and forgets its settings. Its dead letters stay stored. */
  public synchronized void remove(String name, String actor) {
    requireRunning();
    noticeCatalog.requireInNoRoute(name);
    added.remove(name, actor, settings().stopTimeout());
  }

  private Stream<StoreEnvironment> environments() {
    return running.all().stream().map(it -> it.store().environment()).distinct();
  }

  private void warnOfUnusedKeys() {
    settings().unknown().forEach(LOG::warning);
    List<String> names = running.names();
    String known = names.isEmpty() ? "there is none" : "those are " + String.join(", ", names);
    for (String key : definitions.strays(names)) {
      LOG.warning(
          "%s is not used: it belongs to no notifier whose Transport is set; %s"
              .formatted(Spelling.oneLine(key, 200), known));
    }
  }

  private void requireRunning() {
    if (stopped) {
      throw new ConflictException("The application has stopped");
    }
  }
}
