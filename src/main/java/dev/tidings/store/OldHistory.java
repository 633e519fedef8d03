package dev.tidings.store;

import dev.tidings.MessageState;
import dev.tidings.engine.lifecycle.Labels;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Phase;
import dev.tidings.engine.lifecycle.Plan;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.lifecycle.Stop;
import dev.tidings.engine.lifecycle.Waits;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Range;
import dev.tidings.store.sql.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The history of format 2, which can be too large for a start to wait for. A chore moves it, newest
 * first. Until then, whoever reads the history reads these tables before the new one, and whoever
 * changes an entry first moves it. Thread-safe, but for {@link #step}.
 */
final class OldHistory {
  private static final String ENTRIES = "tidings_old_history";
  private static final String LOOKUPS = "tidings_old_lookup";

  /** In the order in which they are dropped. */
  static final List<String> TABLES = List.of(LOOKUPS, ENTRIES);

  private static final Logger LOG = Logger.getLogger(OldHistory.class.getName());
  private static final String COLUMNS =
      "id, queue, state, attempts, ended_at, origin, person, about, notice, route, step, lookups, trail";
  private static final int LOOKUPS_A_STEP = 2000;

  private final Storage storage;

  /** Null until the tables have been looked for. */
  private volatile @Nullable Boolean present;

  private String entriesBefore = IdRange.ALL.before();
  private String lookupsFrom = "";
  private @Nullable Long dropAtNanos;
  private long newestMillis;
  private volatile int percent;

  private record OldEntry(String queue, Row row) {}

  OldHistory(Storage storage) {
    this.storage = storage;
  }

  boolean isPresent(Session session) {
    Boolean known = present;
    if (known == null) {
      known = session.dialect().hasTable(session, LOOKUPS);
      present = known;
    }
    return known;
  }

  /** How far the migration has come; null if none is under way. */
  @Nullable Integer percent() {
    return Boolean.TRUE.equals(present) ? Integer.valueOf(percent) : null;
  }

  /** Those of the ids that have not been moved yet. */
  List<Row> load(Session session, List<String> ids) {
    return load(session, ids, Locking.NONE).stream()
        .filter(it -> storage.codec.owns(it.queue()))
        .map(OldEntry::row)
        .toList();
  }

  /** Moves those of the ids that have not been moved yet. */
  void move(Session session, List<String> ids) {
    insert(session, load(session, ids, Locking.WAIT));
  }

  /** The last {@code max} ids in the range that a selector may pick. */
  List<String> ids(Session session, Selector selector, IdRange range, int max) {
    if (!isPresent(session)) {
      return List.of();
    } else if (selector instanceof Selector.ByAddress it) {
      Stream<String> forms =
          it.digests().stream().flatMap(plain -> storage.codec.ring().digests(plain).stream());
      return IdRange.merge(
          forms.map(
              form -> range.newest(session, LOOKUPS, Session.PRIMARY, max, "digest = ?", form)),
          max);
    } else if (selector instanceof Selector.ByNotice it) {
      return Ids.isId(it.notice())
          ? range.sorted(session, ENTRIES, max, "notice = ? AND notice <> ''", it.notice())
          : List.of();
    }
    String column = selector instanceof Selector.ByPerson ? "person" : "about";
    String value =
        selector instanceof Selector.ByPerson it
            ? it.person()
            : ((Selector.ByMatter) selector).about();
    String where = "%s = ? AND %1$s <> ''".formatted(column);
    // No database takes a NUL in a text.
    return value.indexOf(0) >= 0
        ? List.of()
        : range.newest(session, ENTRIES, "tidings_history_" + column, max, where, value);
  }

  /** The same for each notifier that is wanted, of the entries in a state or of all. */
  List<List<String>> ids(
      Session session,
      Predicate<String> wanted,
      @Nullable MessageState state,
      IdRange range,
      int max) {
    String index = "tidings_history_state";
    List<List<String>> lists = new ArrayList<>();
    for (String notifier :
        isPresent(session)
            ? storage.codec.notifiers(session, ENTRIES, index, "")
            : List.<String>of()) {
      for (MessageState end : MessageState.values()) {
        if (wanted.test(notifier) && (state == null || state == end)) {
          String queue = storage.codec.queue(notifier);
          lists.add(
              range.newest(
                  session, ENTRIES, index, max, "queue = ? AND state = ?", queue, end.name()));
        }
      }
    }
    return lists;
  }

  /** Deletes the old digests of the terms that an erasure has taken from a row. */
  void forget(Session session, Row before, Row after) {
    if (!before.terms().equals(after.terms()) && isPresent(session)) {
      String sql = "DELETE FROM " + LOOKUPS + " WHERE digest >= ? AND digest < ? AND id = ?";
      Terms.all(before.terms()).stream()
          .filter(term -> !after.terms().contains(term))
          .forEach(term -> session.update(sql, term, term + "g", before.id()));
    }
  }

  /** Does one transaction of the migration, and returns whether to go on at once. */
  boolean step() {
    if (Boolean.FALSE.equals(present) || !storage.read(unit -> isPresent(unit.session))) {
      dropOnceUnused();
      return false;
    } else if (storage.write(unit -> moveSome(unit.session) || deleteLookups(unit.session))) {
      return true;
    }
    if (storage.read(unit -> isEmpty(unit.session))) {
      present = false;
      // Other nodes, and this one's open transactions, must first find out that they are empty.
      dropAtNanos = storage.clock.nanos() + TimeUnit.SECONDS.toNanos(storage.isShared() ? 60 : 2);
      LOG.info("A store's history has been moved to format " + Schema.VERSION);
    }
    entriesBefore = IdRange.ALL.before();
    lookupsFrom = "";
    return false;
  }

  private boolean moveSome(Session session) {
    if (!session.dialect().hasTable(session, LOOKUPS)) {
      return false;
    }
    Range rest =
        new Range(ENTRIES, Session.PRIMARY, COLUMNS, "id < ?", "id DESC", List.of(entriesBefore));
    List<OldEntry> entries = session.page(rest, Storage.SLICE, Locking.SKIP, this::read);
    insert(session, entries);
    if (!entries.isEmpty()) {
      String last = entries.get(entries.size() - 1).row().id();
      noteProgress(session, Ids.millis(entries.get(0).row().id()), Ids.millis(last));
      session.onCommit(() -> entriesBefore = last);
    }
    return !entries.isEmpty();
  }

  /** It goes by the entries' times, since counting them would take long. */
  private void noteProgress(Session session, long from, long reached) {
    newestMillis = Math.max(newestMillis, from);
    Range all = new Range(ENTRIES, Session.PRIMARY, "id", "id > ?", "id", List.of(""));
    long oldest =
        session.page(all, 1, Locking.NONE, it -> Ids.millis(it.getString(1))).stream()
            .reduce(reached, Math::min);
    percent = (int) (99 * (newestMillis - reached + 1) / (newestMillis - oldest + 1));
  }

  /** Dropping a large table would be one long transaction. */
  private boolean deleteLookups(Session session) {
    if (!session.dialect().hasTable(session, LOOKUPS) || hasRows(session, ENTRIES)) {
      return false;
    }
    Range rest =
        new Range(
            LOOKUPS,
            Session.PRIMARY,
            "digest, id",
            "digest >= ?",
            "digest, id",
            List.of(lookupsFrom));
    List<Object[]> rows =
        session.page(
            rest,
            LOOKUPS_A_STEP,
            Locking.NONE,
            it -> new Object[] {it.getString(1), it.getString(2)});
    session
        .dialect()
        .deleteKeys(session, LOOKUPS, List.of("digest", "id"), rows, Function.identity());
    if (!rows.isEmpty()) {
      session.onCommit(() -> lookupsFrom = (String) rows.get(rows.size() - 1)[0]);
    }
    return !rows.isEmpty();
  }

  private static boolean isEmpty(Session session) {
    return !session.dialect().hasTable(session, LOOKUPS)
        || !(hasRows(session, ENTRIES) || hasRows(session, LOOKUPS));
  }

  private static boolean hasRows(Session session, String table) {
    return session.number("SELECT 1 FROM " + table + " LIMIT 1").isPresent();
  }

  /** It tries once. */
  private void dropOnceUnused() {
    if (dropAtNanos != null && storage.clock.nanos() - dropAtNanos >= 0) {
      dropAtNanos = null;
      storage.database.write(
          it -> it.dialect().withSchemaLock(it, () -> Schema.dropIfOurs(it, TABLES)));
    }
  }

  private List<OldEntry> load(Session session, List<String> ids, Locking locking) {
    return isPresent(session)
        ? session.byIds(ENTRIES, COLUMNS, ids, locking, this::read)
        : List.of();
  }

  /** They may be any application's. */
  private void insert(Session session, List<OldEntry> entries) {
    entries.stream()
        .collect(
            Collectors.groupingBy(
                it -> storage.codec.of(it.queue()),
                Collectors.mapping(OldEntry::row, Collectors.toList())))
        .forEach(
            (codec, rows) ->
                new HistoryTable(
                        session, codec, new CounterTable(session, codec.app(), storage.ids))
                    .insert(rows));
    session.deleteIds(ENTRIES, entries.stream().map(it -> it.row().id()).toList());
  }

  private OldEntry read(ResultSet it) throws SQLException {
    String id = it.getString("id");
    String queue = it.getString("queue");
    Labels labels = labels(it);
    MessageRecord message =
        new MessageRecord(
            id,
            0,
            labels,
            Plan.PLAIN,
            RowCodec.notifier(queue),
            Phase.endOf(MessageState.valueOf(it.getString("state"))),
            it.getLong("ended_at"),
            MessageRecord.NEVER,
            it.getInt("attempts"),
            Waits.NONE,
            Stop.NONE,
            false,
            List.of(),
            new StoredLog(storage.codec.ring(), id, it.getBytes("trail"), false));
    String terms = Terms.of(labels, digests(it), List.of());
    return new OldEntry(queue, new Row(message, Row.Lease.NONE, Row.Content.NONE, "", terms));
  }

  /** Of a row of either table of format 2. */
  static Labels labels(ResultSet it) throws SQLException {
    return new Labels(
        it.getString("origin"),
        it.getString("person"),
        it.getString("about"),
        it.getString("notice"),
        it.getInt("route"),
        it.getInt("step"));
  }

  /** The stored digests of its recipients, and then of its providers' ids. */
  static List<String> digests(ResultSet it) throws SQLException {
    String lookups = it.getString("lookups");
    return lookups.isEmpty() ? List.of() : List.of(lookups.split(" ", -1));
  }
}
