package dev.tidings.store;

import dev.tidings.Priority;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Starts;
import dev.tidings.store.sql.Dialect.Locking;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A shared store's claims: a token and the end of a lease in each row, neither of them indexed. A
 * lapsed claim holds until another takes its place, and from then on can write nothing.
 */
final class SharedClaims implements Claims {
  /** Odd, so never the 0 of an unclaimed row; from a random start, so never another node's. */
  private final AtomicLong tokens = new AtomicLong(new SecureRandom().nextLong() | 1);

  private final Map<String, StartMarks.Rate> rates = new ConcurrentHashMap<>();
  private final ClaimCursors cursors = new ClaimCursors(System::nanoTime);
  private final Storage storage;
  private final Duration lease;

  SharedClaims(Storage storage, Duration lease) {
    this.storage = storage;
    this.lease = lease;
  }

  /** Only a look from the front may say that there are too few. */
  @Override
  public List<Row> lockDue(UnitOfWork unit, String notifier, Priority priority, int max) {
    if (max == 0) {
      return List.of();
    }
    ClaimCursors.Lane lane = cursors.lane(notifier, priority);
    ClaimCursors.Start start = lane.start();
    List<Row> rows = unit.queue().lockDue(notifier, priority, start.dueAt(), max, id -> false);
    lane.read(start);
    if (rows.size() == max) {
      long last = rows.get(max - 1).message().dueAt();
      unit.session.onCommit(() -> lane.filled(start, max, last));
      return rows;
    }
    return start.dueAt() == ClaimCursors.FRONT
        ? rows
        : unit.queue().lockDue(notifier, priority, ClaimCursors.FRONT, max, id -> false);
  }

  @Override
  public Claim.Window take(UnitOfWork unit, List<ClaimedRow> rows) {
    long token = tokens.addAndGet(2);
    long until = unit.now() + lease.toMillis();
    String notifier = rows.get(0).row().message().notifier();
    StartMarks.Rate rate =
        rates.computeIfAbsent(notifier, any -> new StartMarks.Rate(storage.clock));
    List<String> ids = rows.stream().map(ClaimedRow::id).toList();
    int marked = Math.min(ids.size(), rate.ahead());
    unit.queue().claim(ids.subList(0, marked), token, until, true);
    unit.queue().claim(ids.subList(marked, ids.size()), token, until, false);
    Starts starts = new StartMarks(storage, token, ids, marked, rate);
    return new Claim.Window(token, unit.now(), lease, starts, List.copyOf(rows));
  }

  @Override
  public boolean isTaken(String id) {
    return false;
  }

  @Override
  public boolean isClaimed(Row row, long now) {
    return row.lease().until() > now;
  }

  @Override
  public boolean isUnderWay(Row row, long now) {
    return hasBegun(row) && isClaimed(row, now);
  }

  @Override
  public boolean hasBegun(Row row) {
    return row.lease().started();
  }

  /** It cannot begin while its row is locked. */
  @Override
  public boolean revoke(String id) {
    return true;
  }

  @Override
  public boolean release(UnitOfWork unit, Row row, long token) {
    return row.lease().claim() == token;
  }

  @Override
  public boolean renew(UnitOfWork unit, long token, List<String> ids) {
    List<Row> free = unit.queue().load(ids, Locking.SKIP);
    List<String> held = Row.ids(free.stream().filter(it -> it.lease().claim() == token).toList());
    unit.queue().renew(held, unit.now() + lease.toMillis());
    return held.size() == ids.size();
  }

  @Override
  public void putBack(UnitOfWork unit, MessageRecord message) {
    if (message.dueAt() <= unit.now()) {
      ClaimCursors.Lane lane = cursors.lane(message.notifier(), message.plan().priority());
      unit.session.onCommit(() -> lane.putBack(message.dueAt()));
    }
  }
}
