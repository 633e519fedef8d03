package dev.tidings.store;

import dev.tidings.engine.lifecycle.Digests;
import dev.tidings.engine.store.QueueListener;
import dev.tidings.engine.thread.Clock;
import dev.tidings.store.crypt.KeyDigests;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.crypt.KeyWatch;
import dev.tidings.store.sql.Database;
import dev.tidings.store.sql.Session;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the parts of one store have in common, and how they run their transactions. Thread-safe. */
final class Storage {
  /** The most rows that one transaction of big work changes, so that others soon get their turn. */
  static final int SLICE = 250;

  private static final String LEDGER = "encryption";

  final Database database;
  final RowCodec codec;
  final Ids ids;
  final Clock clock;
  final Claims claims;
  final KeyDigests keyDigests;
  final KeyWatch encryptionKeys;
  final OldHistory oldHistory;
  final PendingWork pending;
  final RecentSubmissions recentSubmissions = new RecentSubmissions();

  /** Null on a shared store. */
  final @Nullable LimitBuffer limitBuffer;

  final Map<String, QueueListener> listeners = new ConcurrentHashMap<>();

  /** The notifiers whose recipients are endpoints' keys. */
  final Set<String> withEndpoints = ConcurrentHashMap.newKeySet();

  /** {@code lease} is for how long a claim holds; null if no other node shares the database. */
  Storage(String app, Database database, KeyRing ring, Clock clock, @Nullable Duration lease) {
    this.database = database;
    this.clock = clock;
    codec = new RowCodec(app, ring);
    ids = new Ids(clock);
    claims = lease == null ? new LocalClaims(this) : new SharedClaims(this, lease);
    limitBuffer = lease == null ? new LimitBuffer() : null;
    keyDigests = new KeyDigests(ring, app);
    encryptionKeys = new KeyWatch(this::updateLedger, ring, lease == null ? Duration.ZERO : lease);
    oldHistory = new OldHistory(this);
    pending = new PendingWork(this);
  }

  /** Gives the digest of a recipient of this notifier. */
  UnaryOperator<String> recipientDigest(String notifier) {
    return withEndpoints.contains(notifier) ? Digests::ofEndpoint : Digests::ofAddress;
  }

  boolean isShared() {
    return database instanceof Database.Shared;
  }

  /** As {@link Database#write}. It fails while this node lacks an encryption key. */
  <T> T write(Function<UnitOfWork, T> work) {
    return database.write(guarded(work));
  }

  /** Like {@link #write}, for work with no result. */
  void run(Consumer<UnitOfWork> work) {
    write(
        unit -> {
          work.accept(unit);
          return true;
        });
  }

  /** As {@link Database#read}. */
  <T> T read(Function<UnitOfWork, T> work) {
    return database.read(guarded(work));
  }

  /** Like {@link #write}, also once a key is missing: attempts under way must still end. */
  <T> T writeWithoutKeys(Function<UnitOfWork, T> work) {
    return database.write(flushing(work));
  }

  /** The work as a database takes it. Throws if this node lacks an encryption key. */
  <T> Function<Session, T> guarded(Function<UnitOfWork, T> work) {
    encryptionKeys.requireKeys();
    return flushing(work);
  }

  /** Calls a notifier's listener, if it has one on this node. */
  void tell(String notifier, Consumer<QueueListener> call) {
    QueueListener listener = listeners.get(notifier);
    if (listener != null) {
      call.accept(listener);
    }
  }

  private <T> Function<Session, T> flushing(Function<UnitOfWork, T> work) {
    return session -> {
      UnitOfWork unit = new UnitOfWork(this, session);
      T result = work.apply(unit);
      unit.flush();
      return result;
    };
  }

  /** It is nearly always as it should be, and is then not locked. */
  private void updateLedger(BiFunction<Long, String, String> change) {
    writeWithoutKeys(
        unit -> {
          UnaryOperator<String> now = text -> change.apply(unit.now(), text);
          String text = unit.settings().property(SettingTable.STORE, LEDGER);
          return now.apply(text).equals(text)
              ? text
              : unit.settings().updateProperty(SettingTable.STORE, LEDGER, now);
        });
  }
}
