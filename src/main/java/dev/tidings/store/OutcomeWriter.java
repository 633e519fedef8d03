package dev.tidings.store;

import dev.tidings.HistoryEntry;
import dev.tidings.NotifierEvent;
import dev.tidings.engine.lifecycle.AttemptLog;
import dev.tidings.engine.lifecycle.Digests;
import dev.tidings.engine.lifecycle.Event;
import dev.tidings.engine.lifecycle.Event.Settled;
import dev.tidings.engine.lifecycle.Event.Settled.Result;
import dev.tidings.engine.lifecycle.Labels;
import dev.tidings.engine.lifecycle.MessageLifecycle;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Request;
import dev.tidings.engine.lifecycle.Review;
import dev.tidings.engine.lifecycle.Transition;
import dev.tidings.engine.store.AttemptReport;
import dev.tidings.engine.store.Settlement;
import dev.tidings.engine.store.StoredEvent;
import dev.tidings.engine.store.WindowReport;
import dev.tidings.store.UnitOfWork.Locked;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.text.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Turns handlers' settlements into events of the life cycle. It waits for no caller's transaction:
 * the outcome of a message that one has locked is stored as a request.
 */
record OutcomeWriter(UnitOfWork unit) {
  /** The store's own transactions are over within so many pauses. */
  private static final int TRIES = 10;

  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

  private static final int MAX_CAUSE = 1003;

  /** Writes the settlements that their claims still hold, and returns them. */
  List<Settlement> record(List<WindowReport> reports) {
    Map<String, Row> busy = new HashMap<>();
    Map<String, Locked> rows = lock(reports, busy);
    IdentityHashMap<Settlement, Locked> held = new IdentityHashMap<>();
    List<Settlement> recorded = new ArrayList<>();
    for (WindowReport report : reports) {
      long token = report.window().token();
      for (Settlement settlement : report.settlements()) {
        String id = settlement.message().id();
        Locked row = rows.get(id);
        Row locked = busy.get(id);
        if (row != null && unit.storage.claims.release(unit, row.row, token)) {
          rows.remove(id);
          held.put(settlement, row);
          recorded.add(settlement);
        } else if (locked != null && locked.lease().claim() == token) {
          busy.remove(id);
          putOff(settlement, locked.message(), token);
          if (!(settlement instanceof Settlement.Moved)) {
            recorded.add(settlement);
          }
        }
      }
    }
    // Whatever its lease says, the attempt is under way until its outcome has been applied.
    held.values().forEach(row -> row.change = Transition.none(row.message().withUnderWay(true)));
    unit.applyRequests(List.copyOf(held.values()));
    recorded.removeIf(it -> held.containsKey(it) && !apply(it, held.get(it)));
    return recorded;
  }

  /** Returns false for a move that did not happen, since the message has been stopped. */
  private boolean apply(Settlement settlement, Locked row) {
    unit.apply(row, eventOf(settlement, row.message()));
    if (settlement instanceof Settlement.Moved moved) {
      unit.apply(row, new Event.Moved(moved.notifier(), moved.prepared()));
      return row.message().notifier().equals(moved.notifier());
    }
    return true;
  }

  private Map<String, Locked> lock(List<WindowReport> reports, Map<String, Row> busy) {
    Map<String, Locked> rows = new HashMap<>();
    List<String> missing =
        reports.stream()
            .flatMap(report -> report.settlements().stream())
            .map(settlement -> settlement.message().id())
            .distinct()
            .toList();
    for (int tries = 0; !missing.isEmpty() && tries < TRIES; tries++) {
      LockSupport.parkNanos(tries == 0 ? 0 : PAUSE_NANOS);
      unit.track(unit.queue().load(missing, Locking.SKIP)).forEach(it -> rows.put(it.row.id(), it));
      List<String> rest = missing.stream().filter(id -> !rows.containsKey(id)).toList();
      busy.clear();
      unit.queue().load(rest, Locking.NONE).forEach(row -> busy.put(row.id(), row));
      missing = List.copyOf(busy.keySet());
    }
    return rows;
  }

  /** A message that was to move is handed back, and moves when it is next claimed. */
  private void putOff(Settlement settlement, MessageRecord message, long token) {
    Settled outcome = eventOf(settlement, message);
    unit.request(new Request.Settle(message.id(), token, outcome));
    unit.session.onCommit(unit.storage.pending::wake);
    for (NotifierEvent event : MessageLifecycle.apply(message, outcome, unit.now()).raised()) {
      String id = unit.storage.ids.next();
      unit.events().insert(List.of(StoredEvent.of(event, unit.now(), null).withId(id)));
    }
  }

  private Settled eventOf(Settlement settlement, MessageRecord message) {
    Result result = Result.HANDED_BACK;
    int attempts = message.attempts();
    long delay = 0;
    int pendingSteps = 0;
    AttemptLog.Builder log = logOf(settlement.report(), message.notifier());
    if (settlement instanceof Settlement.Delivered it) {
      result = it.awaitMillis() > 0 ? Result.AWAITING : Result.DELIVERED;
      attempts = it.attempts();
      delay = it.awaitMillis();
      log.keptUntil = it.keepMillis() > 0 ? unit.now() + it.keepMillis() : 0;
    } else if (settlement instanceof Settlement.Unconfirmed) {
      result = Result.UNCONFIRMED;
    } else if (settlement instanceof Settlement.NotAllowed) {
      result = Result.NOT_ALLOWED;
    } else if (settlement instanceof Settlement.Expired it) {
      result = Result.EXPIRED;
      attempts = it.attempts();
    } else if (settlement instanceof Settlement.Postponed it) {
      result = Result.POSTPONED;
      attempts = it.attempts();
      delay = it.delayMillis();
    } else if (settlement instanceof Settlement.Dead it) {
      result = Result.DEAD;
      attempts = it.attempts();
      log.cause = Spelling.oneLine(it.cause(), MAX_CAUSE);
      pendingSteps = pendingSteps(message.labels());
    }
    return new Settled(
        result, attempts, delay, log.build(), pendingSteps, settlement.report().rejections());
  }

  private AttemptLog.Builder logOf(AttemptReport report, String notifier) {
    AttemptLog.Builder log = new AttemptLog.Builder();
    String cause = report.cause();
    if (cause != null) {
      Instant now = Instant.ofEpochMilli(unit.now());
      log.attempts.add(new HistoryEntry.Attempt(now, notifier, cause.isEmpty() ? null : cause));
    }
    log.progress = report.progress();
    log.providerId = report.providerId();
    for (AttemptReport.Submission it : report.submissions()) {
      log.submissions.put(
          Digests.ofSubmission(notifier, it.key()), new AttemptLog.Part(it.part(), it.parts()));
    }
    return log;
  }

  private int pendingSteps(Labels labels) {
    if (!labels.isOfNotice()) {
      return 0;
    }
    List<String> ids = unit.queue().inRoute(labels);
    return Review.Route.pendingSteps(
        unit.queue().load(ids, Locking.NONE).stream().map(Row::message).toList());
  }
}
