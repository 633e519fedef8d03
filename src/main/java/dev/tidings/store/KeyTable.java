package dev.tidings.store;

import dev.tidings.store.crypt.KeyDigests;
import dev.tidings.store.sql.Dialect;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Range;
import dev.tidings.store.sql.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * {@code tidings_key}: the first message of each key. It holds only digests, which cover the
 * application and the notifier too, since a key may be personal.
 */
record KeyTable(Session session, KeyDigests forms, CounterTable counters) {
  /** How long a key stands for its first message. */
  static final long RETENTION_MILLIS = Duration.ofHours(24).toMillis();

  /** Counts the ids whose keys could not be deleted. */
  private static final String SPENT = "spent";

  /** Counts the messages that a notice with a key has delivered. */
  private static final String REACHED = "reached";

  private static final String ROW = " FROM tidings_key WHERE digest = ? AND id = ?";

  /** One row. */
  @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
  record Key(byte[] digest, String id) {}

  /**
   * Offers an id for the plain digest of a key, and returns the one that stands for it. It offers
   * every form that nodes write and keeps one, so that it waits for a node whose first encryption
   * key is another. Once no node writes the plain form that is only read, since a write would reach
   * the database's log.
   */
  String offer(byte[] plain, String id) {
    List<byte[]> written = forms.writtenForms(plain);
    if (written.size() == 1 && Arrays.equals(written.get(0), plain)) {
      return upsert(plain, id);
    }
    String standing = standing(session, plain).orElse(id);
    List<byte[]> taken = new ArrayList<>();
    for (int i = 0; i < written.size() && standing.equals(id); i++) {
      standing = upsert(written.get(i), id);
      if (standing.equals(id)) {
        taken.add(written.get(i));
      }
    }
    if (standing.equals(id)) {
      taken.removeIf(forms::isCurrent);
    }
    taken.forEach(digest -> session.update("DELETE" + ROW, digest, id));
    return standing;
  }

  /**
   * Forgets a key, in any form, if it stands for this id. A caller's open transaction that has
   * repeated it holds its row, so then the id is noted as {@link #isSpent spent} instead.
   */
  void withdraw(byte[] digest, String id) {
    List<byte[]> all = new ArrayList<>(forms.keyedForms(digest));
    all.removeIf(form -> Arrays.equals(form, digest));
    all.add(digest);
    for (byte[] form : all) {
      if (session
          .number("SELECT 1" + ROW + session.dialect().suffix(Locking.SKIP), form, id)
          .isPresent()) {
        session.update("DELETE" + ROW, form, id);
      } else if (session.number("SELECT 1" + ROW, form, id).isPresent()) {
        counters.add(SPENT, id, 1, session.now() + RETENTION_MILLIS);
      }
    }
  }

  boolean isSpent(String id) {
    return counters.sum(SPENT, id).isPresent();
  }

  /** Notes that a notice's key stands, whatever becomes of its other messages. */
  void noteReached(String notice) {
    counters.add(REACHED, notice, 1, session.now() + RETENTION_MILLIS);
  }

  boolean hasReached(String notice) {
    return counters.sum(REACHED, notice).isPresent();
  }

  /** Forgets up to {@code max} keys that were made by this time, and returns how many. */
  int forget(long time, int max) {
    List<byte[]> lapsed =
        session.list(
            "SELECT digest FROM tidings_key WHERE made_at <= ? ORDER BY made_at LIMIT ?"
                + session.dialect().suffix(Locking.SKIP),
            row -> row.getBytes(1),
            time,
            max);
    session.updateEach("DELETE FROM tidings_key WHERE digest = ?", lapsed, it -> new Object[] {it});
    return lapsed.size();
  }

  int count() {
    return session.count("SELECT count(*) FROM tidings_key");
  }

  /** The next keys, of any application. */
  List<Key> after(byte[] digest, int max) {
    Range rest =
        new Range(
            "tidings_key", Session.PRIMARY, "digest, id", "digest > ?", "digest", List.of(digest));
    return session.page(rest, max, Locking.NONE, row -> new Key(row.getBytes(1), row.getString(2)));
  }

  /**
   * Gives a key its current form. The old row is locked last, so that a sender who holds the new
   * digest does not wait for this transaction.
   */
  void rewrite(Key key) {
    Optional<Long> madeAt = session.number("SELECT made_at" + ROW, key.digest(), key.id());
    if (madeAt.isPresent()) {
      String insert = "INSERT INTO tidings_key (digest, id, made_at) VALUES (?, ?, ?)";
      String orKeep = session.dialect().upsert(insert, "digest", "id = tidings_key.id");
      byte[] current = forms.current(key.digest());
      session.update(orKeep, current, key.id(), madeAt.get());
      if (session.update("DELETE" + ROW, key.digest(), key.id()) == 0) {
        session.update("DELETE" + ROW, current, key.id());
      }
    }
  }

  /** A known key breaks no constraint, which would abort the transaction on PostgreSQL. */
  private String upsert(byte[] digest, String id) {
    Dialect dialect = session.dialect();
    long now = session.now();
    long lapsed = now - RETENTION_MILLIS;
    String upsert =
        dialect.upsert(
            "INSERT INTO tidings_key (digest, id, made_at) VALUES (?, ?, ?)",
            "digest",
            "id = CASE WHEN tidings_key.made_at <= ? THEN ? ELSE tidings_key.id END,"
                + " made_at = CASE WHEN tidings_key.made_at <= ? THEN ? ELSE tidings_key.made_at END");
    Object[] values = {digest, id, now, lapsed, id, lapsed, now};
    return session.writeContended(
        "The message's key",
        () -> dialect.upsertAndRead(session, upsert, "tidings_key", "digest", "id", values),
        other -> standing(other, digest));
  }

  private static Optional<String> standing(Session session, byte[] digest) {
    String select = "SELECT id FROM tidings_key WHERE digest = ? AND made_at > ?";
    return session.texts(select, digest, session.now() - RETENTION_MILLIS).stream().findFirst();
  }
}
