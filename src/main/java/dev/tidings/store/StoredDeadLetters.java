package dev.tidings.store;

import dev.tidings.DeadLetter;
import dev.tidings.Message;
import dev.tidings.engine.lifecycle.Event;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Phase;
import dev.tidings.engine.store.DeadLetterStore;
import dev.tidings.engine.store.UnreadableMessageException;
import dev.tidings.store.UnitOfWork.Locked;
import dev.tidings.store.sql.Dialect.Locking;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** One notifier's dead letters. */
record StoredDeadLetters(Storage storage, String notifier, ClockWatch clock)
    implements DeadLetterStore {
  @Override
  public List<MessageRecord> records(String after, int limit) {
    String from = Ids.comparable(after);
    return storage.read(unit -> unit.queue().deadAfter(notifier, from, limit)).stream()
        .map(Row::message)
        .toList();
  }

  @Override
  public Optional<DeadLetter> find(String id) {
    return storage.read(unit -> find(unit, id)).map(row -> row.message().letter());
  }

  @Override
  public Optional<Message> message(String id) {
    try {
      return storage.read(unit -> find(unit, id).map(row -> unit.contents().read(row).message()));
    } catch (UnreadableMessageException e) {
      return Optional.empty();
    }
  }

  @Override
  public int count() {
    return storage.read(unit -> unit.queue().countDead(notifier));
  }

  @Override
  public int waitingAcceptedAfter(Instant time) {
    IdRange later = new IdRange(Ids.before(time.plusMillis(1)), IdRange.ALL.before());
    return storage.read(unit -> unit.queue().ids(notifier, false, later, Integer.MAX_VALUE).size());
  }

  @Override
  public int replay(List<String> ids, String actor) {
    return apply(unit -> lock(unit, ids), new Event.Replayed(actor));
  }

  @Override
  public int discard(List<String> ids, String actor) {
    return apply(unit -> lock(unit, ids), new Event.Discarded(actor));
  }

  @Override
  public int expire(int max) {
    return clock.isSteady() ? expire(Long.MAX_VALUE, max) : 0;
  }

  /** Like {@link #expire(int)}, for those whose time was up by this time already. */
  int expire(long time, int max) {
    return apply(
        unit ->
            unit.queue().lockStale(notifier, true, Math.min(time, unit.now()), max, id -> false),
        Event.Simple.EXPIRED);
  }

  /** Discards some that died before this time and are not in doubt, and returns how many. */
  int discardBefore(long time, int max) {
    int count =
        apply(
            unit -> unit.queue().inPhase(notifier, Phase.DEAD, time, max, Locking.SKIP),
            new Event.Discarded("KeepDeadLetters"));
    if (count > 0) {
      storage.tell(notifier, listener -> listener.lettersPurged(count));
    }
    return count;
  }

  /** Returns how many of the rows it has taken back to the queue, or else ended. */
  private int apply(Function<UnitOfWork, List<Row>> lock, Event event) {
    return storage.write(
        unit -> {
          List<Locked> rows = unit.track(lock.apply(unit));
          unit.applyRequests(rows);
          List<Locked> letters = rows.stream().filter(row -> isOurs(row.message())).toList();
          letters.forEach(row -> unit.apply(row, event));
          // A replayed step that is no longer needed ends at once, and takes no slot.
          Predicate<Phase> moved =
              event instanceof Event.Replayed ? Phase::isWaiting : Phase::hasEnded;
          return (int) letters.stream().map(row -> row.message().phase()).filter(moved).count();
        });
  }

  /** One that a caller's open transaction has cancelled is passed over. */
  private List<Row> lock(UnitOfWork unit, List<String> ids) {
    return unit.queue().load(ids.stream().filter(Ids::isId).distinct().toList(), Locking.SKIP);
  }

  private Optional<Row> find(UnitOfWork unit, String id) {
    return unit.find(Ids.ifId(id)).stream().filter(row -> isOurs(row.message())).findFirst();
  }

  private boolean isOurs(MessageRecord message) {
    return message.phase().isDeadLetter() && message.notifier().equals(notifier);
  }
}
