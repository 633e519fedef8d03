package dev.tidings.store;

import dev.tidings.Cancellation;
import dev.tidings.History;
import dev.tidings.MessageState;
import dev.tidings.engine.lifecycle.MessageLifecycle;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Session;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a cancellation or an erasure stops, as its caller is told.
 *
 * @param inQueue how many of the messages that it picks are in the queue
 */
record Withdrawn(Cancellation cancellation, History.Erased erased, int inQueue) {
  static final Withdrawn NOTHING = new Withdrawn(Cancellation.NONE, History.Erased.NOTHING, 0);

  Withdrawn plus(Withdrawn more) {
    return new Withdrawn(
        cancellation.plus(more.cancellation), erased.plus(more.erased), inQueue + more.inQueue);
  }

  /**
   * Counts these rows of the queue, and keeps those that have not begun from beginning: on a shared
   * store by their locks, and else by taking them out of their windows. It changes no row.
   */
  static Withdrawn hold(UnitOfWork unit, Selector selector, List<String> ids) {
    Claims claims = unit.storage.claims;
    List<Row> picked =
        unit.find(ids).stream()
            .filter(row -> selector.picks(row.message()) && !row.message().isErased())
            .toList();
    // A row that has begun is not locked, since its outcome would then have to wait.
    List<String> unbegun =
        Row.ids(picked.stream().filter(row -> !claims.hasBegun(row) && isOpen(row)).toList());
    Set<String> held = new HashSet<>();
    for (Row row : unit.queue().load(unbegun.stream().sorted().toList(), Locking.WAIT)) {
      if (!claims.hasBegun(row) && claims.revoke(row.id())) {
        held.add(row.id());
      }
    }
    Withdrawn sum = new Withdrawn(Cancellation.NONE, History.Erased.NOTHING, picked.size());
    for (Row row : picked) {
      // One that awaits its receipt has gone, though nothing more will go in its place.
      boolean stopped = held.contains(row.id()) && !row.message().waits().awaitsReceipt();
      Cancellation one =
          isOpen(row) ? new Cancellation(stopped ? 1 : 0, stopped ? 0 : 1) : ofEnded(selector, row);
      sum = sum.plus(new Withdrawn(one, erased(unit, selector, row), 0));
    }
    return sum;
  }

  /** Counts what it finds in the history. */
  static Withdrawn entries(UnitOfWork unit, Selector selector) {
    List<String> ids = List.of();
    if (selector.erases()) {
      ids = unit.entryIds(selector, IdRange.ALL, Integer.MAX_VALUE);
    } else if (selector instanceof Selector.ById it) {
      ids = Ids.ifId(it.id());
    }
    Withdrawn sum = NOTHING;
    for (List<String> slice : Session.parts(ids, Storage.SLICE)) {
      for (Row row : unit.findEntries(slice)) {
        if (selector.picks(row.message()) && !row.message().isErased()) {
          sum = sum.plus(new Withdrawn(ofEnded(selector, row), erased(unit, selector, row), 0));
        }
      }
    }
    return sum;
  }

  /** What an erasure would take from the queue and the history. */
  static History.Erased erasable(UnitOfWork unit, Selector selector) {
    return Session.parts(unit.queue().ids(selector, IdRange.ALL, Integer.MAX_VALUE), Storage.SLICE)
        .stream()
        .flatMap(slice -> unit.find(slice).stream())
        .filter(row -> selector.picks(row.message()) && !row.message().isErased())
        .map(row -> erased(unit, selector, row))
        .reduce(entries(unit, selector).erased(), History.Erased::plus);
  }

  /** Whether {@link #entries} can add to this count of the queue. */
  boolean needsEntries(Selector selector) {
    return selector.erases() || inQueue == 0;
  }

  private static boolean isOpen(Row row) {
    MessageState state = row.message().state(false);
    return !row.message().phase().hasEnded()
        && state != MessageState.CANCELLED
        && state != MessageState.SKIPPED;
  }

  /** Only a caller who names one message is told of one that has ended. */
  private static Cancellation ofEnded(Selector selector, Row row) {
    boolean cancelled = row.message().state(false) == MessageState.CANCELLED;
    return selector instanceof Selector.ById
        ? new Cancellation(cancelled ? 1 : 0, cancelled ? 0 : 1)
        : Cancellation.NONE;
  }

  private static History.Erased erased(UnitOfWork unit, Selector selector, Row row) {
    MessageRecord message = row.message();
    if (!selector.erases()) {
      return History.Erased.NOTHING;
    } else if (!MessageLifecycle.apply(message, selector.event(), unit.now()).after().isErased()) {
      return new History.Erased(0, 0, 0, 1);
    } else if (!isOpen(row)) {
      return new History.Erased(0, 0, 1, 0);
    }
    return message.phase().isDeadLetter()
        ? new History.Erased(0, 1, 0, 0)
        : new History.Erased(1, 0, 0, 0);
  }
}
