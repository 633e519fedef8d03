package dev.tidings.runtime;

import dev.tidings.StoreUnavailableException;
import dev.tidings.config.ApplicationSettings;
import dev.tidings.config.NotifierConfig;
import dev.tidings.config.NotifierKeys;
import dev.tidings.engine.StoreEnvironment;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.SettingStore;
import dev.tidings.engine.thread.ChoreLoop;
import dev.tidings.engine.thread.WorkerPool;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.CommitTable;
import dev.tidings.store.sql.SchemaName;
import dev.tidings.store.sql.embedded.EmbeddedStores;
import dev.tidings.store.sql.embedded.MemoryStores;
import dev.tidings.store.sql.shared.SharedStores;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;

/**
 * An application's stores, each opened for the first notifier that names it. One thread at a time
 * may open and close them.
 */
final class MessageStores {
  private static final Logger LOG = Logger.getLogger(MessageStores.class.getName());

  /** In place of a notifier, for the properties of a whole store. */
  private static final String OWN = "!";

  /** Not for users: a test that kills a node would otherwise wait for half a minute. */
  private static final String LEASE_PROPERTY = "dev.tidings.leaseMillis";

  private final Map<String, OpenStore> opened = new ConcurrentSkipListMap<>();
  private final Set<ChoreLoop> started = new HashSet<>();
  private final Application app;
  private final Host host;
  private final WorkerPool storeThreads;
  private final SchemaName schema;

  MessageStores(Application app) {
    this.app = app;
    host = app.host();
    schema = new SchemaName(app.settings().schema().orElse(""));
    storeThreads = new WorkerPool(app.platform().scheduler(), "tidings-store");
  }

  OpenStore open(NotifierConfig definition) {
    String name = definition.store();
    return opened.computeIfAbsent(name, any -> withParts(name, openFor(definition)));
  }

  /** Sorted by name. */
  List<OpenStore> all() {
    return List.copyOf(opened.values());
  }

  /** The parts of a token that any of the stores has sealed. */
  Optional<List<String>> unseal(SealedTokens.Purpose purpose, String token) {
    return OpenStore.firstAnswer(all(), store -> store.tokens().open(purpose, token));
  }

  /** Warns of stored messages that none of these notifiers, and no other application, will send. */
  void reportUnattended(Collection<NotifierConfig> running) {
    openLeftover();
    all().forEach(store -> reportVanished(store, running));
    EmbeddedStores.abandoned(app.settings().dataDir())
        .forEach(
            (path, held) ->
                LOG.warning(
                    "No application has the store %s open. It holds messages and dead letters: %s"
                        .formatted(path, held)));
  }

  /** Starts the chores of the stores that are new. Their notifiers must have started. */
  void startChores(Retention byDefault) {
    for (OpenStore store : all()) {
      if (started.add(store.chores())) {
        store.messages().addChores(store.chores(), byDefault);
        store.chores().start();
      }
    }
  }

  void stopChores() {
    started.forEach(loop -> loop.stop(Duration.ofSeconds(2)));
    storeThreads.close();
  }

  void close() {
    all().forEach(store -> store.messages().close());
    opened.clear();
  }

  private MessageStore openFor(NotifierConfig definition) {
    if (host.isTestKit()) {
      return MemoryStores.open(host.clock(), null);
    }
    String name = definition.store();
    String key = NotifierKeys.prefix(definition.name()) + NotifierConfig.STORE.name();
    return switch (name) {
      case NotifierConfig.MEMORY ->
          MemoryStores.open(host.clock(), app.folder().resolve("live-changes.properties"));
      case NotifierConfig.EMBEDDED -> openEmbedded();
      default ->
          SharedStores.open(
              host.dataSource(key + " (embedded, memory or a JNDI name)", name),
              name,
              schema,
              app.name(),
              host.sharedTransactions(),
              storeThreads,
              host.clock(),
              Duration.ofMillis(Long.getLong(LEASE_PROPERTY, SharedStores.LEASE.toMillis())),
              new KeyRing(app.settings().encryptionKeys()));
    };
  }

  private MessageStore openEmbedded() {
    Optional<CommitTable> markers = app.settings().commitDataSource().map(this::commitTable);
    KeyRing keys = new KeyRing(app.settings().encryptionKeys());
    MessageStore store =
        EmbeddedStores.open(app.folder(), host.clock(), host.embeddedTransactions(), keys);
    if (markers.isPresent()) {
      ChoreLoop loop = newLoop("tidings-commit-markers");
      store.useCommitMarkers(markers.get(), storeThreads, loop);
      started.add(loop);
      loop.start();
    }
    return store;
  }

  private CommitTable commitTable(String name) {
    DataSource source = host.dataSource("tidings.CommitDataSource", name);
    return new CommitTable(source, name, schema, host.sharedTransactions(), host.newTransactions());
  }

  /** Opens an embedded store that no notifier uses any more, so that its retention still holds. */
  private void openLeftover() {
    if (Files.exists(app.folder().resolve("tidings.db"))) {
      try {
        opened.computeIfAbsent(NotifierConfig.EMBEDDED, name -> withParts(name, openEmbedded()));
      } catch (StoreUnavailableException e) {
        LOG.warning("An embedded store that no notifier uses is left alone. " + e.getMessage());
      }
    }
  }

  private OpenStore withParts(String name, MessageStore store) {
    SettingStore own = store.open(OWN).settings();
    ApplicationSettings settings = app.settings();
    StoreEnvironment environment =
        store.database().outlastsProcess()
            ? new StoreEnvironment(
                own, settings.environment(), settings.onlyTo().isPresent(), host.clock())
            : StoreEnvironment.ANY;
    return new OpenStore(
        name, store, new SealedTokens(own), environment, newLoop("tidings-store-chores"));
  }

  /** The store's notifiers report its failures. */
  private ChoreLoop newLoop(String name) {
    return new ChoreLoop(
        name,
        app.platform().scheduler(),
        host.clock(),
        e -> LOG.log(Level.FINE, "A store's chore was not done", e));
  }

  private static void reportVanished(OpenStore store, Collection<NotifierConfig> running) {
    String name = store.name();
    String stray =
        "Store %s holds %s messages and dead letters of notifier '%s', which is not configured on it. They are kept until it is";
    try {
      Map<String, Integer> held = new TreeMap<>(store.messages().held());
      running.stream().filter(it -> it.store().equals(name)).forEach(it -> held.remove(it.name()));
      held.forEach((notifier, count) -> LOG.warning(stray.formatted(name, count, notifier)));
    } catch (StoreUnavailableException e) {
      LOG.warning("Store " + name + " was not searched for stray messages: " + e.getMessage());
    }
  }
}
