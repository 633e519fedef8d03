package dev.tidings.store;

import dev.tidings.engine.lifecycle.AttemptLog;
import dev.tidings.engine.lifecycle.Event;
import dev.tidings.engine.lifecycle.MessageLifecycle;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Request;
import dev.tidings.engine.lifecycle.Review;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.lifecycle.Transition;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Session;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One transaction on a store. It loads messages, has the life cycle apply events to them, and at
 * the end writes what has changed. Whatever it loads first gets the committed requests that cover
 * it, so none is ever acted on as if it had not been cancelled. Not thread-safe.
 */
final class UnitOfWork {
  final Storage storage;
  final Session session;

  private final Map<String, Locked> locked = new LinkedHashMap<>();
  private final List<Review> reviews = new ArrayList<>();

  /** A row that this transaction has locked, and what has happened to it since. */
  static final class Locked {
    final Row row;
    Transition change;
    Row.Lease lease;

    private Locked(Row row) {
      this.row = row;
      change = Transition.none(row.message());
      lease = row.lease();
    }

    MessageRecord message() {
      return change.after();
    }
  }

  UnitOfWork(Storage storage, Session session) {
    this.storage = storage;
    this.session = session;
  }

  /** The store's time. It stands still during the transaction. */
  long now() {
    return session.now();
  }

  QueueTable queue() {
    return new QueueTable(session, storage.codec);
  }

  RequestTable requests() {
    return new RequestTable(session, storage.codec);
  }

  HistoryTable history() {
    return new HistoryTable(session, storage.codec, counters());
  }

  ContentTable contents() {
    return new ContentTable(session, storage.codec.ring());
  }

  KeyTable keys() {
    return new KeyTable(session, storage.keyDigests, counters());
  }

  CounterTable counters() {
    return new CounterTable(session, storage.codec.app(), storage.ids);
  }

  KeptContent kept() {
    return new KeptContent(this);
  }

  EventTable events() {
    return new EventTable(session, storage.codec);
  }

  SettingTable settings() {
    return new SettingTable(session, storage.codec);
  }

  /** Locks those of the ids that are in the queue. A request may just have ended some of them. */
  List<Locked> lock(List<String> ids, Locking locking) {
    List<Locked> rows = track(queue().load(ids, locking));
    applyRequests(rows);
    return rows;
  }

  /** Like {@link #lock}, by id, for those that no other transaction has. */
  Map<String, Locked> lockFree(List<String> ids) {
    Map<String, Locked> rows = new HashMap<>();
    lock(ids, Locking.SKIP).forEach(row -> rows.put(row.row.id(), row));
    return rows;
  }

  /** Like {@link #lock}, for the history. */
  List<Locked> lockEntries(List<String> ids, Locking locking) {
    storage.oldHistory.move(session, ids);
    List<Locked> rows = track(history().load(ids, locking));
    applyRequests(rows);
    return rows;
  }

  /** Takes over rows that have just been locked. Call {@link #applyRequests} on them next. */
  List<Locked> track(List<Row> rows) {
    List<Locked> tracked = new ArrayList<>(rows.size());
    for (Row row : rows) {
      tracked.add(locked.computeIfAbsent(row.id(), any -> new Locked(withAttempt(row))));
    }
    return tracked;
  }

  /**
   * Applies the requests whose transactions have ended, and returns those that are still open. They
   * are read after the rows were locked, and so include any whose caller had a lock before.
   */
  List<Request> applyRequests(List<Locked> rows) {
    if (rows.isEmpty()) {
      return List.of();
    }
    List<Request> open = new ArrayList<>();
    for (Request request : requests().covering(() -> rows.stream().map(it -> it.row).toList())) {
      if (isOpen(request)) {
        open.add(request);
      } else {
        rows.forEach(row -> apply(row, request));
      }
    }
    return open;
  }

  void apply(Locked row, Request request) {
    Event event = request.eventFor(row.message(), row.lease.claim());
    if (event != null) {
      apply(row, event);
    }
  }

  void apply(Locked row, Event event) {
    MessageRecord message = row.message();
    if (event instanceof Event.Settled settled) {
      row.lease = settled.log().equals(AttemptLog.EMPTY) ? row.lease.released() : Row.Lease.NONE;
    } else if (event.takesFromWindow(message)
        && !message.underWay()
        && !message.phase().hasEnded()) {
      boolean revoked = storage.claims.revoke(row.row.id());
      row.lease = revoked ? row.lease.released() : row.lease;
      message = message.withUnderWay(!revoked);
    }
    row.change = row.change.then(MessageLifecycle.apply(message, event, now()));
  }

  /** Has neighbours looked at before the commit. */
  void review(Collection<? extends Review> more) {
    reviews.addAll(more);
  }

  /** Stores a request, for whichever node comes to it first. */
  RequestTable.Stored request(Request request) {
    String id = storage.ids.next();
    requests().insert(id, request);
    return new RequestTable.Stored(id, 0, request);
  }

  /** Those of the ids that are in the queue, as they stand under the requests. It locks nothing. */
  List<Row> find(List<String> ids) {
    return view(() -> queue().load(ids, Locking.NONE));
  }

  /** The same for the history. An entry moves from the old table to the new, and never back. */
  List<Row> findEntries(List<String> ids) {
    return ids.isEmpty()
        ? List.of()
        : view(
            () -> {
              Map<String, Row> rows = new HashMap<>();
              storage.oldHistory.load(session, ids).forEach(row -> rows.put(row.id(), row));
              history().load(ids, Locking.NONE).forEach(row -> rows.put(row.id(), row));
              return List.copyOf(rows.values());
            });
  }

  /** The last {@code max} ids in the range of entries that a selector may pick, last first. */
  List<String> entryIds(Selector selector, IdRange range, int max) {
    List<String> old = storage.oldHistory.ids(session, selector, range, max);
    Stream<List<String>> found =
        Terms.of(storage.codec.ring(), selector).stream().map(it -> history().ids(it, range, max));
    return IdRange.merge(Stream.concat(Stream.of(old), found), max);
  }

  /** A row as it would be under these requests. */
  Row under(List<? extends Request> requests, Row row) {
    MessageRecord message = row.message();
    for (Request request : requests) {
      Event event = isOpen(request) ? null : request.eventFor(message, row.lease().claim());
      message = event == null ? message : MessageLifecycle.apply(message, event, now()).after();
    }
    return row.with(message);
  }

  /** Writes what has changed, and what follows for the neighbours. Rows must then be read anew. */
  void flush() {
    flush(true);
  }

  /** {@code wakes} is whether a review that must be put off is tried again at once. */
  void flush(boolean wakes) {
    while (!locked.isEmpty() || !reviews.isEmpty()) {
      ChangeWriter writer = new ChangeWriter(this);
      locked.values().forEach(writer::add);
      locked.clear();
      writer.write();
      List<Review> due = List.copyOf(reviews);
      reviews.clear();
      if (!due.isEmpty() && !new Reviewer(this).review(due) && wakes) {
        session.onCommit(storage.pending::wake);
      }
    }
  }

  /** The requests are read first: one that goes in between has by then changed the rows. */
  private List<Row> view(Supplier<List<Row>> rows) {
    List<Request> requests = requests().covering(rows);
    return rows.get().stream().map(row -> under(requests, withAttempt(row))).toList();
  }

  private Row withAttempt(Row row) {
    return storage.claims.isUnderWay(row, now()) ? row.with(row.message().withUnderWay(true)) : row;
  }

  private static boolean isOpen(Request request) {
    return request instanceof Request.Withdraw it && it.status() == Request.Status.OPEN;
  }
}
