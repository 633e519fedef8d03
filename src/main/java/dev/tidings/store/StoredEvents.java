package dev.tidings.store;

import dev.tidings.engine.lifecycle.Digests;
import dev.tidings.engine.store.EventStore;
import dev.tidings.engine.store.StoredEvent;
import dev.tidings.store.sql.Dialect.Locking;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One notifier's events and receipts. */
record StoredEvents(Storage storage, String notifier) implements EventStore {

  @Override
  public void add(List<StoredEvent> events) {
    storage.run(unit -> insert(unit, events));
  }

  @Override
  public int receive(List<StoredEvent> receipts) {
    return storage.write(
        unit -> {
          List<Match> matches = new ReceiptWriter(unit, notifier).apply(receipts, any -> true);
          List<StoredEvent> left =
              IntStream.range(0, receipts.size())
                  .filter(
                      i ->
                          matches.get(i) == Match.LOCKED
                              || (matches.get(i) == Match.NONE && !namesMessage(receipts.get(i))))
                  .mapToObj(receipts::get)
                  .toList();
          insert(unit, left);
          return left.size();
        });
  }

  @Override
  public List<StoredEvent> take(int max) {
    return storage.write(
        unit -> {
          List<StoredEvent> events = new ArrayList<>();
          for (EventTable.Stored row : unit.events().lockDue(notifier, max)) {
            StoredEvent event = row.event();
            if (event == null) {
              // It could never be raised, and would hold up the rest.
              unit.events().delete(List.of(row.id()));
            } else {
              events.add(event);
            }
          }
          if (storage.isShared()) {
            unit.events().postpone(events.stream().map(StoredEvent::id).toList(), leaseEnd(unit));
          }
          return events;
        });
  }

  @Override
  public long millisUntilDue() {
    return storage.write(
        unit ->
            unit.events()
                .firstDue(notifier)
                .map(at -> Math.max(0, at - unit.now()))
                .orElse(Long.MAX_VALUE));
  }

  @Override
  public void done(List<String> done) {
    storage.run(unit -> unit.events().delete(done));
  }

  @Override
  public List<StoredEvent> failed(int max) {
    return failedOf(storage.read(unit -> unit.events().postponed(notifier, max)));
  }

  @Override
  public int replay() {
    return storage.write(unit -> unit.events().makeDue(notifier));
  }

  @Override
  public boolean discard(String id) {
    List<String> ids = Ids.ifId(id);
    return storage.write(
        unit -> {
          boolean found = !failedOf(unit.events().load(ids, Locking.WAIT)).isEmpty();
          unit.events().delete(found ? ids : List.of());
          return found;
        });
  }

  private List<StoredEvent> failedOf(List<EventTable.Stored> rows) {
    return rows.stream()
        .flatMap(row -> Stream.ofNullable(row.event()))
        .filter(it -> it.failures() > 0 && it.event().notifier().equals(notifier))
        .toList();
  }

  @Override
  public void postpone(StoredEvent event, long millis) {
    storage.run(unit -> unit.events().update(event, millis == 0 ? 0 : unit.now() + millis));
  }

  @Override
  public void postpone(List<String> ids, long millis) {
    storage.run(unit -> unit.events().postpone(ids, unit.now() + millis));
  }

  @Override
  public boolean knows(String key) {
    return storage.write(
        unit ->
            new ReceiptWriter(unit, notifier)
                .newestWith(Digests.ofSubmission(notifier, key))
                .isPresent());
  }

  @Override
  public List<Match> match(List<StoredEvent> receipts, Predicate<StoredEvent> early) {
    return storage.write(unit -> new ReceiptWriter(unit, notifier).apply(receipts, early));
  }

  private void insert(UnitOfWork unit, List<StoredEvent> events) {
    unit.events().insert(events.stream().map(it -> it.withId(storage.ids.next())).toList());
  }

  /** A message's own id is known before it is sent, so no wait can help one that is not. */
  private static boolean namesMessage(StoredEvent stored) {
    return Objects.requireNonNull(stored.receipt()).arrival().id() != null;
  }

  private static long leaseEnd(UnitOfWork unit) {
    return unit.now() + LEASE.toMillis();
  }
}
