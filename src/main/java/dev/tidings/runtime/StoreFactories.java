package dev.tidings.runtime;

import dev.tidings.StoreUnavailableException;
import dev.tidings.config.NotifierConfig;
import dev.tidings.config.NotifierKeys;
import dev.tidings.engine.store.EncryptionStatus;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.engine.thread.WorkerPool;
import dev.tidings.runtime.host.Host;
import dev.tidings.store.StoreFactory;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.memory.MemoryStores;
import dev.tidings.store.sql.embedded.EmbeddedStores;
import dev.tidings.store.sql.shared.SharedStores;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Logger;

/**
 * An application's stores, each opened for the first notifier that names it. One thread at a time
 * may open and close them.
 */
final class StoreFactories {
  private static final Logger LOG = Logger.getLogger(StoreFactories.class.getName());

  /** Not for users: a test that kills a node would otherwise wait for half a minute. */
  private static final String LEASE_PROPERTY = "dev.tidings.leaseMillis";

  private final Map<String, StoreFactory> opened = new ConcurrentHashMap<>();
  private final Queue<Runnable> unfinished = new ConcurrentLinkedQueue<>();
  private final List<StoreTidier> tidiers = new ArrayList<>();
  private final Set<StoreFactory> tidied = new HashSet<>();
  private final Scheduler scheduler;
  private final Retention byDefault;
  private final String app;
  private final Path dataDir;
  private final Host host;
  private final WorkerPool storeThreads;
  private final List<byte[]> keys;

  StoreFactories(
      String app,
      Path dataDir,
      Host host,
      Scheduler scheduler,
      Retention byDefault,
      List<byte[]> keys) {
    this.keys = keys;
    this.scheduler = scheduler;
    this.byDefault = byDefault;
    this.app = app;
    this.dataDir = dataDir;
    this.host = host;
    storeThreads = new WorkerPool(scheduler, "tidings-store");
  }

  Store storeOf(NotifierConfig definition) {
    return opened
        .computeIfAbsent(definition.store(), name -> open(definition))
        .open(definition.name());
  }

  /** Warns of stored messages that none of these notifiers, and no other application, will send. */
  void reportUnattended(Collection<NotifierConfig> running) {
    openLeftover();
    opened.forEach((store, factory) -> reportVanished(store, factory, running));
    EmbeddedStores.abandoned(dataDir)
        .forEach(
            (path, held) ->
                LOG.warning(
                    "No application has the store %s open. It holds messages and dead letters: %s"
                        .formatted(path, held)));
  }

  /** That of a notifier which has been made. */
  StoreFactory of(NotifierConfig definition) {
    return Objects.requireNonNull(opened.get(definition.store()));
  }

  /** Runs a chore on the stores once a second, from {@link #startTidying} on. */
  void everySecond(String name, Runnable chore) {
    tidiers.add(new StoreTidier(name, Duration.ofSeconds(1), chore, scheduler));
  }

  List<EncryptionStatus> encryption() {
    return new TreeMap<>(opened)
        .entrySet().stream()
            .filter(store -> store.getValue().database().outlastsProcess())
            .map(store -> store.getValue().encryption().status(store.getKey()))
            .toList();
  }

  List<StoreFactory> all() {
    return List.copyOf(opened.values());
  }

  /** Runs work on this thread. If its store fails, it is repeated later until it has worked. */
  void insist(Runnable work) {
    try {
      work.run();
    } catch (StoreUnavailableException e) {
      unfinished.add(work);
    }
  }

  private void watch(StoreFactory store) {
    Optional.ofNullable(unfinished.poll()).ifPresent(this::insist);
    store.watch();
  }

  void stopTidying() {
    tidiers.forEach(StoreTidier::stop);
    storeThreads.close();
  }

  /** Starts the chores of the stores that have none yet. Their notifiers must have started. */
  void startTidying() {
    for (StoreFactory store : opened.values()) {
      if (tidied.add(store)) {
        StoreTidier watch =
            new StoreTidier("watch", Duration.ofSeconds(1), () -> watch(store), scheduler);
        store.whenWatchWanted(watch::wake);
        tidiers.add(watch);
        if (!keys.isEmpty() && store.database().outlastsProcess()) {
          tidiers.add(
              new StoreTidier(
                  "rewrite", Duration.ofSeconds(1), store.encryption()::rewrite, scheduler));
        }
        tidiers.add(
            new StoreTidier(
                "tidy", Duration.ofSeconds(10), () -> store.tidy(byDefault), scheduler));
      }
    }
    tidiers.forEach(StoreTidier::start);
  }

  /** Opens an embedded store that no notifier uses any more, so that its retention still holds. */
  private void openLeftover() {
    if (!opened.containsKey(NotifierConfig.EMBEDDED)
        && Files.exists(dataDir.resolve(app).resolve("tidings.db"))) {
      try {
        opened.put(NotifierConfig.EMBEDDED, openEmbedded());
      } catch (StoreUnavailableException e) {
        LOG.warning("An embedded store that no notifier uses is left alone. " + e.getMessage());
      }
    }
  }

  private StoreFactory openEmbedded() {
    return EmbeddedStores.open(
        dataDir.resolve(app), host.clock(), host.embeddedTransactions(), new KeyRing(keys));
  }

  void close() {
    opened.values().forEach(StoreFactory::close);
    opened.clear();
  }

  private StoreFactory open(NotifierConfig definition) {
    Path folder = dataDir.resolve(app);
    String name = definition.store();
    return switch (name) {
      case NotifierConfig.MEMORY ->
          MemoryStores.open(host.clock(), folder.resolve("live-changes.properties"));
      case NotifierConfig.EMBEDDED -> openEmbedded();
      default -> {
        String key = NotifierKeys.prefix(definition.name()) + NotifierConfig.STORE.name();
        Duration lease =
            Duration.ofMillis(Long.getLong(LEASE_PROPERTY, SharedStores.LEASE.toMillis()));
        yield SharedStores.open(
            host.dataSource(key, name),
            name,
            app,
            host.sharedTransactions(),
            storeThreads,
            lease,
            new KeyRing(keys));
      }
    };
  }

  private static void reportVanished(
      String store, StoreFactory factory, Collection<NotifierConfig> running) {
    Map<String, Integer> held;
    try {
      held = new TreeMap<>(factory.held());
    } catch (StoreUnavailableException e) {
      LOG.warning("Store " + store + " was not searched for stray messages: " + e.getMessage());
      return;
    }
    running.stream().filter(it -> it.store().equals(store)).forEach(it -> held.remove(it.name()));
    held.forEach(
        (notifier, count) ->
            LOG.warning(
                ("Store %s holds %d messages and dead letters of notifier '%s', which is not"
                        + " configured on it. They are kept until it is")
                    .formatted(store, count, notifier)));
  }
}
