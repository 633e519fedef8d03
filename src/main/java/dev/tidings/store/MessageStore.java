package dev.tidings.store;

import dev.tidings.MessageStatus;
import dev.tidings.engine.store.DeadLetterStore;
import dev.tidings.engine.store.EncryptionStatus;
import dev.tidings.engine.store.EventStore;
import dev.tidings.engine.store.MessageQueue;
import dev.tidings.engine.store.QueueListener;
import dev.tidings.engine.store.Resend;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.SettingStore;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.store.Transaction;
import dev.tidings.engine.thread.ChoreLoop;
import dev.tidings.engine.thread.Clock;
import dev.tidings.store.crypt.KeyLedger;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.file.SettingsFile;
import dev.tidings.store.sql.CommitTable;
import dev.tidings.store.sql.Database;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One place that keeps the messages of an application's notifiers. Thread-safe. */
public final class MessageStore implements AutoCloseable {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration TRIM_BY_COUNT_EVERY = Duration.ofMillis(200);
  private static final Duration TRIM_BY_AGE_EVERY = Duration.ofSeconds(10);

  /** About what an entry takes, with its indexes, and what a key does. */
  private static final int ENTRY_BYTES = 400;

  private static final int KEY_BYTES = 150;

  final Storage storage;
  private final ClockWatch clockWatch;
  private final Trimmer trimmer;
  private final @Nullable SettingsFile settingsFile;
  private volatile @Nullable Reencryption reencryption;

  private MessageStore(
      Storage storage, Trimmer.Limits limits, @Nullable SettingsFile settingsFile) {
    this.storage = storage;
    this.settingsFile = settingsFile;
    clockWatch = new ClockWatch(storage);
    trimmer = new Trimmer(storage, clockWatch, limits);
  }

  /** On a database that this process alone has. */
  public static MessageStore local(Database database, Clock clock, KeyRing ring) {
    return new MessageStore(
        new Storage("", database, ring, clock, null), Trimmer.Limits.NONE, null);
  }

  /**
   * On a database that ends with the process.
   *
   * @param bytes how much its history may take, and how much its keys may. The oldest then go
   * @param settingsFile where live changes outlast the process; it is made at the first change
   */
  public static MessageStore inMemory(
      Database database, Clock clock, long bytes, @Nullable SettingsFile settingsFile) {
    Storage storage = new Storage("", database, KeyRing.none(), clock, null);
    if (settingsFile != null) {
      StoredSettings.restore(storage, settingsFile);
    }
    int keys = (int) Math.min(Integer.MAX_VALUE, bytes / KEY_BYTES);
    return new MessageStore(storage, new Trimmer.Limits(bytes / ENTRY_BYTES, keys), settingsFile);
  }

  /** On a database that the nodes of this application share. A claim holds for {@code lease}. */
  public static MessageStore shared(
      String app, Database.Shared database, Clock clock, Duration lease, KeyRing ring) {
    return new MessageStore(
        new Storage(app, database, ring, clock, lease), Trimmer.Limits.NONE, null);
  }

  /** Has a notifier's recipients compared exactly, as endpoints' keys. Call it before it sends. */
  public void useEndpointKeys(String notifier) {
    storage.withEndpoints.add(notifier);
  }

  /**
   * Has each caller's transaction insert a marker, by which it is settled after a crash. Call it
   * before a {@link #local} store is used.
   *
   * @param threads runs each task at once
   * @param loop is the markers' alone, since their database can hang while the store works
   */
  public void useCommitMarkers(CommitTable table, Executor threads, ChoreLoop loop) {
    CommitMarkers markers = new CommitMarkers(storage, table, threads);
    markers.addChore(loop);
    storage.pending.markers = markers;
  }

  /** The store of this notifier. It reads and writes nothing yet, and so cannot fail. */
  public Store open(String notifier) {
    return new NotifierStore(this, notifier);
  }

  /** For the calls of a caller whose transaction is open. */
  public Transaction join() {
    return transaction(true);
  }

  /** For calls that are each committed at once. It needs no {@link Transaction#end}. */
  public Transaction autoCommit() {
    return transaction(false);
  }

  /** The history of all its notifiers. */
  public HistorySearch history() {
    return new HistorySearch(storage);
  }

  public StoredAudit audit() {
    return new StoredAudit(storage);
  }

  /** How many messages and dead letters each notifier has here; those with none are left out. */
  public Map<String, Integer> held() {
    return storage.read(unit -> unit.queue().held());
  }

  /** Which keys it needs. It reads nothing, and so cannot fail. */
  public EncryptionStatus encryption(String store) {
    Reencryption pass = reencryption;
    return storage.encryptionKeys.status(
        store, pass == null ? 0 : pass.percent(), storage.oldHistory.percent());
  }

  /** The database itself, which does not mind whether a key is missing. */
  public Database database() {
    return storage.database;
  }

  /**
   * Gives a loop its chores. Its notifiers must have started, so that they hear what follows.
   *
   * @param byDefault holds for a notifier that has never said what to keep
   */
  public void addChores(ChoreLoop loop, Retention byDefault) {
    storage.pending.onWake(loop::wake);
    loop.every(SECOND, this::watch);
    loop.add(this::catchUp);
    loop.inRounds(TRIM_BY_COUNT_EVERY, () -> trimByCount(byDefault));
    loop.inRounds(TRIM_BY_AGE_EVERY, () -> trimByAge(byDefault));
    loop.every(TRIM_BY_AGE_EVERY, () -> storage.database.wipe(false));
    loop.inRounds(SECOND, this::migrate);
    loop.inRounds(SECOND, this::reencrypt);
  }

  /** Notices the encryption keys that other nodes use, and a clock that has been set. */
  void watch() {
    storage.encryptionKeys.check();
    clockWatch.check();
  }

  /** As {@link PendingWork#step}. */
  long catchUp() {
    return storage.pending.step();
  }

  boolean trimByCount(Retention byDefault) {
    return trimmer.trimByCount(byDefault);
  }

  boolean trimByAge(Retention byDefault) {
    return trimmer.trimByAge(byDefault);
  }

  /** As {@link OldHistory#step}. */
  boolean migrate() {
    return storage.oldHistory.step();
  }

  /** Rewrites some rows that are under an old key, and returns whether to go on at once. */
  boolean reencrypt() {
    KeyLedger oldKeys = storage.encryptionKeys.oldKeys().orElse(null);
    if (oldKeys == null) {
      return false;
    }
    // A node that has used an old key in the meantime may have written behind the pass.
    Reencryption pass = reencryption;
    if (pass == null || !pass.oldKeys.equals(oldKeys)) {
      pass = new Reencryption(storage, oldKeys);
      reencryption = pass;
    }
    Reencryption.Next next = pass.step();
    if (next == Reencryption.Next.DONE) {
      storage.encryptionKeys.retire(oldKeys);
      reencryption = null;
    }
    return next == Reencryption.Next.GO_ON;
  }

  @Override
  public void close() {
    storage.database.close();
  }

  private Transaction transaction(boolean joined) {
    return storage.database instanceof Database.Shared shared
        ? new SharedTransaction(storage, shared, joined)
        : new LocalTransaction(storage, joined);
  }

  /** One notifier's part of a store. */
  record NotifierStore(MessageStore whole, String notifier) implements Store {

    @Override
    public MessageQueue queue() {
      return new StoredQueue(whole.storage, notifier);
    }

    @Override
    public DeadLetterStore deadLetters() {
      return new StoredDeadLetters(whole.storage, notifier, whole.clockWatch);
    }

    @Override
    public Optional<MessageStatus> status(String id) {
      return whole.history().status(notifier, id);
    }

    @Override
    public EventStore events() {
      return new StoredEvents(whole.storage, notifier);
    }

    @Override
    public SettingStore settings() {
      return new StoredSettings(whole.storage, notifier, whole.settingsFile);
    }

    @Override
    public List<Resend> resends(int max) {
      return whole.storage.read(unit -> unit.kept().wishes(notifier, max));
    }

    @Override
    public void resent(List<Resend> done) {
      whole.storage.run(unit -> unit.kept().fulfilled(notifier, done));
    }

    @Override
    public Transaction autoCommit() {
      return whole.autoCommit();
    }

    @Override
    public void open(QueueListener listener, Retention retention) {
      whole.storage.listeners.put(notifier, listener);
      whole.trimmer.keep(notifier, retention);
      whole.clockWatch.check();
    }

    @Override
    public boolean outlastsProcess() {
      return whole.storage.database.outlastsProcess();
    }

    @Override
    public Optional<Duration> recheckEvery() {
      return whole.storage.isShared() ? Optional.of(SECOND) : Optional.empty();
    }
  }
}
