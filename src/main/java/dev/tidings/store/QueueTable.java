package dev.tidings.store;

import dev.tidings.Priority;
import dev.tidings.engine.lifecycle.Labels;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Phase;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Insert;
import dev.tidings.store.sql.Range;
import dev.tidings.store.sql.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The messages of {@code tidings_queue}. A method that locks rows holds them until the transaction
 * ends. A constant in a condition is there to admit a partial index.
 */
record QueueTable(Session session, RowCodec codec) {
  static final String TABLE = "tidings_queue";
  static final String LANE = "tidings_queue_lane";

  private static final String LETTERS = "tidings_queue_letters";
  private static final String CHANGING =
      "queue, state, due_at, expires_at, claim, lease_until, started, crashes, turn, terms, head, trail";
  static final Insert INSERT =
      new Insert(TABLE, CHANGING + ", id, priority, accepted_at, matter, route, envelope");
  private static final String UPDATE =
      "UPDATE tidings_queue SET " + CHANGING.replaceAll("\\w+", "$0 = ?") + " WHERE id = ?";
  private static final String COLUMNS =
      "id, queue, state, terms, head, trail, due_at, seq, expires_at, claim, lease_until, started, crashes";

  private static final String IN_LANE =
      "state = " + RowCodec.code(Phase.READY) + " AND queue = ? AND priority = ?";
  private static final String IS_WAITING = "state IN (0, 1, 2, 3)";
  private static final String IS_DEAD = "state >= " + RowCodec.DEAD;
  private static final String IS_OURS = "queue > ? AND queue < ?";
  private static final String IN_NOTICE = "route <> '' AND route > ? AND route < ?";

  /** In place of a priority, for a step that sends nothing and so holds no slot. */
  private static final int SKIPPED = 3;

  private static final int HAS_TURN = 0;
  private static final int IN_LINE = 1;
  private static final int OUT_OF_LINE = 2;

  /** Adds a row whose content has been placed. */
  void insert(Row row) {
    MessageRecord it = row.message();
    Labels labels = it.labels();
    Object[] values = Arrays.copyOf(changing(row), INSERT.columns().size());
    int next = values.length - 5;
    values[next++] =
        it.plan().skipped() ? SKIPPED : RowCodec.PRIORITIES.indexOf(it.plan().priority());
    values[next++] = session.now();
    values[next++] = Terms.matter(codec.app(), labels.scope(), labels.about());
    values[next++] = Terms.route(labels.notice(), labels.route());
    values[next] = Objects.requireNonNull(row.content().inline());
    session.insert(INSERT, Collections.singletonList(values), Function.identity());
    new TermTable(session).insert(TermTable.Posting.of(it.id(), Terms.submissions(row.terms())));
  }

  /** Writes back rows that this transaction has locked, but for their content. */
  void update(List<Row> rows) {
    session.updateEach(UPDATE, rows, this::changing);
  }

  void delete(List<Row> rows) {
    session.deleteIds(TABLE, Row.ids(rows));
  }

  /** Writes a new claim. An attempt that had started under the last one counts as crashed. */
  void claim(List<String> ids, long claim, long until, boolean started) {
    String assignments = "crashes = crashes + started, started = ?, claim = ?, lease_until = ?";
    set(assignments, ids, started ? 1 : 0, claim, until);
  }

  void renew(List<String> ids, long until) {
    set("lease_until = ?", ids, until);
  }

  void setStarted(List<String> ids, boolean started) {
    set("started = ?", ids, started ? 1 : 0);
  }

  /** Moves the times that lie ahead back, as the clock was. */
  void setBack(long millis) {
    long now = session.now();
    String update = "UPDATE tidings_queue SET %s WHERE " + IS_OURS + " AND %s > ?";
    String first = codec.queue("");
    String last = codec.afterQueues();
    String accepted =
        "accepted_at = accepted_at - ?, expires_at = expires_at - CASE WHEN expires_at < %s THEN ? ELSE 0 END"
            .formatted(MessageRecord.NEVER);
    session.update(update.formatted("due_at = due_at - ?", "due_at"), millis, first, last, now);
    session.update(update.formatted(accepted, "accepted_at"), millis, millis, first, last, now);
    // A node that is alive renews its lease long before this.
    long lease = now + Duration.ofMinutes(1).toMillis();
    session.update(update.formatted("lease_until = ?", "lease_until"), lease, first, last, lease);
  }

  /** Those of the ids that are there, in any order, without their content. */
  List<Row> load(List<String> ids, Locking locking) {
    return session.byIds(TABLE, COLUMNS, ids, locking, this::read);
  }

  /**
   * Locks the first ready rows of a priority that fell due at {@code from} or later, longest due
   * first, with their content. It passes over those that are leased, locked or {@code taken}.
   */
  List<Row> lockDue(
      String notifier, Priority priority, long from, int max, Predicate<String> taken) {
    long now = session.now();
    Range due =
        new Range(
            TABLE,
            LANE,
            COLUMNS + ", envelope",
            IN_LANE + " AND due_at >= ? AND due_at <= ? AND lease_until <= ?",
            "due_at, seq",
            List.of(codec.queue(notifier), RowCodec.PRIORITIES.indexOf(priority), from, now, now));
    return session.page(
        due,
        max,
        Locking.SKIP,
        columns -> {
          String id = columns.getString(1);
          return taken.test(id) ? null : read(columns, id, columns.getBytes(14));
        });
  }

  /** Like {@link #lockDue}, for dead letters or else waiting rows that had expired by this time. */
  List<Row> lockStale(String notifier, boolean dead, long time, int max, Predicate<String> taken) {
    // The sum keeps the planner from the other indexes.
    String where =
        "queue = ? AND expires_at <= ? AND expires_at < %s AND state + 0 %s AND lease_until <= ?"
            .formatted(MessageRecord.NEVER, dead ? ">= " + RowCodec.DEAD : "IN (1, 2, 3)");
    List<Object> values = List.of(codec.queue(notifier), time, session.now());
    Range stale = new Range(TABLE, "tidings_queue_stale", COLUMNS, where, "expires_at", values);
    return session.page(
        stale, max, Locking.SKIP, row -> taken.test(row.getString(1)) ? null : read(row));
  }

  /** The first rows of a notifier in this phase that were due before a time, urgent ones first. */
  List<Row> inPhase(String notifier, Phase phase, long time, int max, Locking locking) {
    List<Row> rows = new ArrayList<>();
    for (int priority = 0; priority <= SKIPPED; priority++) {
      String where = "state = ? AND queue = ? AND priority = ? AND due_at < ?";
      List<Object> values = List.of(RowCodec.code(phase), codec.queue(notifier), priority, time);
      Range lane = new Range(TABLE, LANE, COLUMNS, where, "due_at, seq", values);
      rows.addAll(session.page(lane, max - rows.size(), locking, this::read));
    }
    return rows;
  }

  /** Reads the staged rows one by one, of which a crash can leave very many. */
  void forEachStaged(Consumer<MessageRecord> action) {
    session.list(
        "SELECT " + COLUMNS + " FROM tidings_queue WHERE state = ? ORDER BY seq + 0",
        columns -> {
          Optional.ofNullable(read(columns)).map(Row::message).ifPresent(action);
          return null;
        },
        RowCodec.code(Phase.STAGED));
  }

  /** Gives the id and the terms of each committed row that waits, in any order. */
  void forEachWaiting(String notifier, BiConsumer<String, String> action) {
    session.list(
        "SELECT id, terms FROM tidings_queue WHERE state IN (1, 2, 3) AND queue = ?",
        row -> {
          action.accept(row.getString(1), row.getString(2));
          return null;
        },
        codec.queue(notifier));
  }

  /** The notifiers that have any rows. */
  List<String> notifiers() {
    return Stream.of(Phase.values())
        .filter(it -> !it.hasEnded())
        .flatMap(it -> notifiers(it).stream())
        .distinct()
        .toList();
  }

  /** The notifiers that have rows in this phase. */
  List<String> notifiers(Phase phase) {
    return codec.notifiers(session, TABLE, LANE, "state = " + RowCodec.code(phase) + " AND ");
  }

  /** The first time after {@code time} at which a ready row of this priority is due. */
  Optional<Long> firstDueAfter(String notifier, Priority priority, long time) {
    List<Object> values =
        List.of(codec.queue(notifier), RowCodec.PRIORITIES.indexOf(priority), time);
    Range later = new Range(TABLE, LANE, "due_at", IN_LANE + " AND due_at > ?", "due_at", values);
    return session.page(later, 1, Locking.NONE, row -> row.getLong(1)).stream().findFirst();
  }

  /** Dead letters whose ids sort after {@code after}, in that order. */
  List<Row> deadAfter(String notifier, String after, int max) {
    String where = "queue = ? AND id > ? AND " + IS_DEAD;
    Range dead =
        new Range(TABLE, LETTERS, COLUMNS, where, "id", List.of(codec.queue(notifier), after));
    return session.page(dead, max, Locking.NONE, this::read);
  }

  /** The last {@code max} ids in the range of a notifier's dead letters or waiting rows. */
  List<String> ids(String notifier, boolean dead, IdRange range, int max) {
    // What waits is bounded, and an index in this order would slow every send.
    return dead
        ? range.newest(
            session, TABLE, LETTERS, max, "queue = ? AND " + IS_DEAD, codec.queue(notifier))
        : range.sorted(session, TABLE, max, IS_WAITING + " AND queue = ?", codec.queue(notifier));
  }

  /** The same, of rows that a selector may pick. For a person or an address it reads all rows. */
  List<String> ids(Selector selector, IdRange range, int max) {
    if (selector instanceof Selector.ById it) {
      return Ids.ifId(it.id());
    } else if (selector instanceof Selector.ByNotice it) {
      return Ids.isId(it.notice())
          ? range.sorted(session, TABLE, max, IN_NOTICE, it.notice(), it.notice() + "/")
          : List.of();
    } else if (selector instanceof Selector.Replaced it) {
      String matter = Terms.matter(codec.app(), it.scope(), it.about());
      return range.sorted(session, TABLE, max, "matter <> '' AND matter = ?", matter);
    }
    List<String> terms = Terms.of(codec.ring(), selector).stream().distinct().toList();
    if (selector instanceof Selector.ByMatter) {
      String where = "matter <> '' AND matter > ? AND matter < ?";
      return range.sorted(session, TABLE, max, where, terms.get(0), terms.get(0) + "g");
    }
    String where = "(terms LIKE ?" + " OR terms LIKE ?".repeat(terms.size() - 1) + ")";
    Object[] patterns = terms.stream().map(term -> "%" + term + "%").toArray();
    return range.newest(session, TABLE, Session.PRIMARY, max, where, patterns);
  }

  /** The ids in the route of this message of a notice. */
  List<String> inRoute(Labels labels) {
    String route = Terms.route(labels.notice(), labels.route());
    return inRoutes(List.of(route)).getOrDefault(route, List.of());
  }

  /** The ids in these routes, by route. */
  Map<String, List<String>> inRoutes(List<String> routes) {
    Map<String, List<String>> ids = new HashMap<>();
    session.listIds(
        "SELECT route, id FROM tidings_queue WHERE route <> '' AND route" + Session.IN,
        row ->
            ids.computeIfAbsent(row.getString(1), any -> new ArrayList<>()).add(row.getString(2)),
        routes);
    return ids;
  }

  /** Whether a notice has a row that is in this phase or an earlier one. */
  boolean hasNotice(String notice, Phase last) {
    List<Object> values = List.of(notice, notice + "/", RowCodec.code(last));
    Range rows =
        new Range(
            TABLE, "tidings_queue_route", "id", IN_NOTICE + " AND state + 0 <= ?", "route", values);
    return !session.page(rows, 1, Locking.NONE, row -> true).isEmpty();
  }

  /** The first in line of each of these matters, if it waits for its turn, by matter. */
  Map<String, String> nextInLine(List<String> matters) {
    String first =
        "SELECT * FROM (SELECT matter, id, state FROM tidings_queue WHERE matter <> '' AND matter = ?"
            + " AND turn < "
            + OUT_OF_LINE
            + " ORDER BY turn, seq LIMIT 1) head";
    Map<String, String> ids = new HashMap<>();
    for (List<String> part : Session.parts(matters, 25)) {
      session.list(
          String.join(" UNION ALL ", Collections.nCopies(part.size(), first)),
          row ->
              row.getInt(3) == RowCodec.code(Phase.BLOCKED)
                  ? ids.put(row.getString(1), row.getString(2))
                  : null,
          part.toArray());
    }
    return ids;
  }

  /** How many rows of each priority hold a slot. */
  Map<Priority, Integer> depths(String notifier) {
    Map<Priority, Integer> depths = new EnumMap<>(Priority.class);
    session.list(
        "SELECT priority, count(*) FROM tidings_queue WHERE %s AND queue = ? AND priority < %s GROUP BY state, priority"
            .formatted(IS_WAITING, SKIPPED),
        row -> depths.merge(RowCodec.PRIORITIES.get(row.getInt(1)), row.getInt(2), Integer::sum),
        codec.queue(notifier));
    return depths;
  }

  int countDead(String notifier) {
    String sql = "SELECT count(*) FROM tidings_queue WHERE state IN (8, 9) AND queue = ?";
    return session.count(sql, codec.queue(notifier));
  }

  /** How many messages and dead letters each notifier has; those with none are left out. */
  Map<String, Integer> held() {
    Map<String, Integer> held = new TreeMap<>();
    session.list(
        "SELECT queue, count(*) FROM tidings_queue WHERE state IN (0, 1, 2, 3, 8, 9) AND %s AND priority < %s GROUP BY state, queue"
            .formatted(IS_OURS, SKIPPED),
        row -> held.merge(RowCodec.notifier(row.getString(1)), row.getInt(2), Integer::sum),
        codec.queue(""),
        codec.afterQueues());
    return held;
  }

  private void set(String assignments, List<String> ids, Object... values) {
    String table = session.dialect().keyed(TABLE);
    session.updateIds(
        "UPDATE " + table + " SET " + assignments + " WHERE " + Session.IDS, ids, values);
  }

  /** The values of {@link #CHANGING}, and the id. */
  private Object[] changing(Row row) {
    MessageRecord it = row.message();
    Row.Lease lease = row.lease();
    StoredLog log = codec.log(it);
    return new Object[] {
      codec.queue(it.notifier()),
      RowCodec.code(it.phase()),
      it.dueAt(),
      it.expiresAt(),
      lease.claim(),
      lease.until(),
      lease.started() ? 1 : 0,
      lease.crashes(),
      !it.isPending() ? OUT_OF_LINE : it.waits().hasTurn() ? HAS_TURN : IN_LINE,
      row.terms(),
      codec.head(row, log),
      log.bytes,
      it.id()
    };
  }

  private @Nullable Row read(ResultSet columns) throws SQLException {
    return read(columns, columns.getString(1), null);
  }

  private @Nullable Row read(ResultSet columns, String id, byte @Nullable [] envelope)
      throws SQLException {
    Row.Lease lease =
        new Row.Lease(
            columns.getLong(10), columns.getLong(11), columns.getInt(12) != 0, columns.getInt(13));
    return codec.read(columns, id, columns.getLong(8), columns.getLong(9), lease, envelope);
  }
}
