package dev.tidings.store;

import dev.tidings.engine.lifecycle.AttemptLog;
import dev.tidings.engine.lifecycle.Event;
import dev.tidings.engine.lifecycle.Request;
import dev.tidings.engine.lifecycle.Stop;
import dev.tidings.engine.store.Claimed;
import dev.tidings.engine.store.Starts;
import dev.tidings.engine.thread.Clock;
import dev.tidings.store.UnitOfWork.Locked;
import dev.tidings.store.sql.Dialect.Locking;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Lets any node cancel a message in this node's window. A row is marked as started before its
 * attempt begins, and only an unmarked row can be cancelled.
 *
 * <p>A commit for each message would halve the rate of a quick receiver. So as many are marked at
 * once as will begin in the next 25 ms, and marks that go unused for that long are taken back. The
 * object's lock is held across those transactions.
 */
final class StartMarks implements Starts {
  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

  private final Set<String> unbegun;
  private final Set<String> marked;
  private final Storage storage;
  private final long token;
  private final Rate rate;
  private long usedNanos;

  /** How many of a notifier's attempts have lately begun in one period on this node. */
  static final class Rate {
    private final Clock clock;
    private long period;
    private int now;
    private int before;

    Rate(Clock clock) {
      this.clock = clock;
    }

    synchronized void began() {
      roll();
      now++;
    }

    /** How many will begin in the next period, if things go on as they are; at least one. */
    synchronized int ahead() {
      roll();
      return Math.max(1, Math.max(now, before));
    }

    private void roll() {
      long present = clock.nanos() / PERIOD_NANOS;
      if (present != period) {
        before = present == period + 1 ? now : 0;
        now = 0;
        period = present;
      }
    }
  }

  /** The claim has marked the first {@code marked} of the ids. */
  StartMarks(Storage storage, long token, List<String> ids, int marked, Rate rate) {
    this.storage = storage;
    this.token = token;
    this.rate = rate;
    this.unbegun = new LinkedHashSet<>(ids.subList(marked, ids.size()));
    this.marked = new LinkedHashSet<>(ids.subList(0, marked));
    usedNanos = storage.clock.nanos();
  }

  @Override
  public synchronized boolean begin(Claimed message) {
    String id = message.id();
    if (!marked.contains(id)) {
      unbegun.remove(id);
      List<String> ids =
          Stream.concat(Stream.of(id), unbegun.stream()).limit(rate.ahead()).toList();
      marked.addAll(storage.write(unit -> mark(unit, message, ids)));
      ids.stream().filter(marked::contains).forEach(unbegun::remove);
    }
    rate.began();
    usedNanos = storage.clock.nanos();
    return marked.remove(id);
  }

  @Override
  public synchronized void tend() {
    if (!marked.isEmpty() && storage.clock.nanos() - usedNanos >= PERIOD_NANOS) {
      List<String> unused = List.copyOf(marked);
      // First, since the commit may work though the call fails.
      marked.clear();
      storage.run(unit -> setStarted(unit, unused, false));
    }
  }

  /** A message that cannot begin now, such as one that a caller has locked, is handed back. */
  private List<String> mark(UnitOfWork unit, Claimed first, List<String> ids) {
    List<String> ours = setStarted(unit, ids, true);
    if (!ours.contains(first.id())) {
      Event.Settled back =
          new Event.Settled(
              Event.Settled.Result.HANDED_BACK,
              first.attempts(),
              0,
              AttemptLog.EMPTY,
              0,
              List.of());
      unit.request(new Request.Settle(first.id(), token, back));
      unit.session.onCommit(storage.pending::wake);
    }
    return ours;
  }

  /** Returns the ids that it has changed: those that are still this window's to send. */
  private List<String> setStarted(UnitOfWork unit, List<String> ids, boolean started) {
    List<String> ours = new ArrayList<>();
    for (Locked row : unit.lock(ids, Locking.SKIP)) {
      if (row.lease.claim() == token && (!started || row.message().stop() == Stop.NONE)) {
        ours.add(row.row.id());
      }
    }
    unit.flush();
    unit.queue().setStarted(ours, started);
    return ours;
  }
}
