package dev.tidings.store;

import dev.tidings.Priority;
import dev.tidings.engine.lifecycle.Digests;
import dev.tidings.engine.lifecycle.Event;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Phase;
import dev.tidings.engine.lifecycle.Request;
import dev.tidings.engine.lifecycle.Review;
import dev.tidings.engine.store.CallRefusedException;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Claimed;
import dev.tidings.engine.store.MessageQueue;
import dev.tidings.engine.store.Settlement;
import dev.tidings.engine.store.WindowReport;
import dev.tidings.store.UnitOfWork.Locked;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Session;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One notifier's queue. */
record StoredQueue(Storage storage, String notifier) implements MessageQueue {
  /** The most messages in a window, whatever {@code MessageWindow} is. */
  private static final int MAX_WINDOW = 10_000;

  /** Large enough to need fresh pages in each database. */
  private static final int PROBE_BYTES = 16 * 1024;

  @Override
  public int size() {
    return depths().values().stream().reduce(0, Integer::sum);
  }

  @Override
  public Map<Priority, Integer> depths() {
    return storage.read(unit -> unit.queue().depths(notifier));
  }

  @Override
  public Map<Priority, Long> oldestMillis() {
    return storage.read(
        unit -> {
          Map<Priority, Long> ages = new EnumMap<>(Priority.class);
          for (Priority priority : Priority.values()) {
            long first = unit.queue().firstDueAfter(notifier, priority, -1).orElse(Long.MAX_VALUE);
            ages.put(priority, Math.max(0, unit.now() - first));
          }
          return ages;
        });
  }

  @Override
  public Claim claim(int max, long patienceMillis) {
    return claim(RowCodec.PRIORITIES, max, patienceMillis);
  }

  @Override
  public Claim claimUrgent(int max) {
    return claim(List.of(Priority.URGENT), max, 0);
  }

  @Override
  public List<Settlement> record(List<WindowReport> reports) {
    return storage.writeWithoutKeys(unit -> new OutcomeWriter(unit).record(reports));
  }

  @Override
  public boolean renew(Claim.Window window, List<Claimed> messages) {
    List<String> ids = messages.stream().map(Claimed::id).toList();
    return storage.writeWithoutKeys(unit -> storage.claims.renew(unit, window.token(), ids));
  }

  @Override
  public List<String> expire(int max) {
    return storage.write(
        unit -> {
          List<Row> stale =
              unit.queue().lockStale(notifier, false, unit.now(), max, storage.claims::isTaken);
          List<Locked> rows = unit.track(stale);
          unit.applyRequests(rows);
          rows.forEach(row -> unit.apply(row, Event.Simple.EXPIRED));
          return Row.ids(stale);
        });
  }

  @Override
  public Backlogs limitBacklogs(Map<String, Integer> limits) {
    Map<String, String> byTerm = new HashMap<>();
    for (String endpoint : limits.keySet()) {
      Terms.ofDigest(storage.codec.ring(), Digests.ofEndpoint(endpoint))
          .forEach(it -> byTerm.put(it, endpoint));
    }
    Map<String, List<String>> waiting =
        storage.read(
            unit -> {
              Map<String, List<String>> ids = new HashMap<>();
              unit.queue()
                  .forEachWaiting(
                      notifier,
                      (id, terms) -> {
                        String endpoint =
                            Terms.all(terms).stream()
                                .filter(byTerm::containsKey)
                                .findFirst()
                                .map(byTerm::get)
                                .orElse("");
                        ids.computeIfAbsent(endpoint, any -> new ArrayList<>()).add(id);
                      });
              return ids;
            });
    Map<String, Integer> counts = new HashMap<>();
    int all = 0;
    int shed = 0;
    for (Map.Entry<String, List<String>> it : waiting.entrySet()) {
      int limit = limits.getOrDefault(it.getKey(), Integer.MAX_VALUE);
      List<String> ids = it.getValue();
      int gone = ids.size() > limit ? shed(ids.stream().sorted().skip(limit).toList()) : 0;
      counts.put(it.getKey(), ids.size() - gone);
      all += ids.size() - gone;
      shed += gone;
    }
    return new Backlogs(counts, all, shed);
  }

  private int shed(List<String> ids) {
    int count = 0;
    for (List<String> slice : Session.parts(ids, Storage.SLICE)) {
      count +=
          storage.write(
              unit -> {
                List<Locked> rows = unit.lock(slice, Locking.SKIP);
                rows.forEach(row -> unit.apply(row, Event.Simple.SHED));
                return (int) rows.stream().filter(row -> row.change.freesSlot()).count();
              });
    }
    return count;
  }

  @Override
  public void check() {
    tryOut(0, unit -> true);
  }

  @Override
  public void probe() {
    String id = storage.ids.next();
    tryOut(
        PROBE_BYTES,
        unit -> {
          unit.contents().insert(id, 0, new byte[PROBE_BYTES]);
          unit.requests().insert(id, new Request.Revisit(new Review.Notice(id, "")));
          unit.requests().delete(List.of(id));
          return unit.contents().delete(id, 0);
        });
  }

  private void tryOut(long bytes, Function<UnitOfWork, Boolean> work) {
    try {
      storage.database.admit(bytes, false, storage.guarded(work));
    } catch (CallRefusedException e) {
      // A full memory store is a full queue, and not a broken one.
    }
  }

  private Claim claim(List<Priority> priorities, int max, long patience) {
    Optional<Claim> claim = Optional.empty();
    while (claim.isEmpty()) {
      claim = storage.write(unit -> Optional.ofNullable(claim(unit, priorities, max, patience)));
    }
    return claim.get();
  }

  /** Null if all that it found has just left the line, so that others may now be at the front. */
  private @Nullable Claim claim(
      UnitOfWork unit, List<Priority> priorities, int max, long patience) {
    int most = Math.min(max, MAX_WINDOW);
    long now = unit.now();
    List<Row> found = new ArrayList<>();
    for (Priority priority : priorities) {
      found.addAll(storage.claims.lockDue(unit, notifier, priority, most - found.size()));
    }
    List<ClaimedRow> due = stillDue(unit, unit.track(found));
    if (due.isEmpty() && !found.isEmpty()) {
      return null;
    } else if (found.size() < most && due.stream().noneMatch(StoredQueue::waitsForNoWindow)) {
      long left =
          due.stream()
              .mapToLong(row -> patience - (now - row.dueAt()))
              .min()
              .orElse(Long.MAX_VALUE);
      if (left > 0) {
        return new Claim.NotYet(due.size(), Math.min(left, untilNext(unit, priorities)));
      }
    }
    // A suspect goes in a window of its own, so that its crash is not laid on others.
    int size = (int) Math.max(1, due.stream().takeWhile(it -> !it.isSuspect()).count());
    return storage.claims.take(unit, due.subList(0, size));
  }

  /** Writes back those that have been cancelled, or must wait after all, and returns the others. */
  private List<ClaimedRow> stillDue(UnitOfWork unit, List<Locked> rows) {
    List<Request> open = unit.applyRequests(rows);
    List<ClaimedRow> due = new ArrayList<>(rows.size());
    List<MessageRecord> postponed = new ArrayList<>();
    for (Locked row : rows) {
      open.forEach(request -> unit.apply(row, request));
      unit.apply(row, Event.Simple.CLAIMED);
      MessageRecord message = row.message();
      if (message.phase() == Phase.READY && message.dueAt() > unit.now()) {
        postponed.add(message);
      } else if (message.phase() == Phase.READY && row.change.rewrite() == null) {
        due.add(new ClaimedRow(row.row.with(message), storage));
      }
    }
    for (MessageRecord message : postponed) {
      List<String> ids = unit.queue().inRoute(message.labels());
      unit.lock(ids, Locking.SKIP).forEach(it -> unit.apply(it, new Event.StepPostponed(message)));
    }
    unit.flush();
    return due;
  }

  private long untilNext(UnitOfWork unit, List<Priority> priorities) {
    long now = unit.now();
    return priorities.stream()
        .flatMap(priority -> unit.queue().firstDueAfter(notifier, priority, now).stream())
        .mapToLong(at -> at - now)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private static boolean waitsForNoWindow(ClaimedRow claimed) {
    return claimed.priority() == Priority.URGENT || claimed.row().message().waits().skipsWindow();
  }
}
