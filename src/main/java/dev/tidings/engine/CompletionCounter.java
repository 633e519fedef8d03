package dev.tidings.engine;

import dev.tidings.DeadLetter;
import dev.tidings.NotifierEvent;
import dev.tidings.engine.capacity.DailyLimit;
import dev.tidings.engine.capacity.QueueCapacity;
import dev.tidings.engine.deadletter.DeadLetterCount;
import dev.tidings.engine.event.EventPublisher;
import dev.tidings.engine.event.EventPump;
import dev.tidings.engine.handler.HandlerWakeups;
import dev.tidings.engine.lifecycle.Ending;
import dev.tidings.engine.lifecycle.Transition;
import dev.tidings.engine.log.SparseLog;
import dev.tidings.engine.stats.Count;
import dev.tidings.engine.stats.Counters;
import dev.tidings.engine.store.QueueListener;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The engine's side of what the store has committed, whatever caused it. This counts each end,
 * frees its slot, and wakes those that have work from it.
 */
record CompletionCounter(
    String notifier,
    QueueCapacity capacity,
    Counters counters,
    DeadLetterCount deadLetters,
    HandlerWakeups wakeups,
    EventPublisher listeners,
    EventPump events,
    SparseLog deaths,
    DailyLimit daily,
    AtomicLong arrivalMillis)
    implements QueueListener {

  @Override
  public void accepted(int count) {
    counters.add(Count.ACCEPTED, count);
    daily.accepted(count);
  }

  @Override
  public void decided(Transition.Verdict verdict) {
    counters.add(verdict.arrived() ? Count.ARRIVED : Count.NOT_ARRIVED, 1);
    if (verdict.arrived()) {
      arrivalMillis.updateAndGet(
          recent -> recent == 0 ? verdict.millis() : (9 * recent + verdict.millis()) / 10);
      listeners.tellListeners(listener -> listener.arrived(verdict.millis()));
    }
  }

  @Override
  public void occupied(int slots) {
    capacity.settle(0, slots);
  }

  @Override
  public void leaving(int slots) {
    capacity.leaving(slots);
  }

  @Override
  public void left(int slots, boolean committed) {
    capacity.left(slots, committed);
  }

  @Override
  public void ended(Ending ending) {
    DeadLetter letter = ending.letter();
    deadLetters.add(letter != null ? 1 : ending.wasDead() ? -1 : 0);
    if (letter != null) {
      counters.add(Count.DEAD, 1);
      deaths.warn("message " + letter.id() + " is a dead letter: " + letter.cause());
      listeners.alertListeners(new NotifierEvent.Dead(notifier, letter, null, null));
    }
    switch (ending.state()) {
      case DELIVERED -> counters.add(Count.DELIVERED, 1);
      case EXPIRED -> counters.add(Count.EXPIRED, 1);
      case CANCELLED -> counters.add(Count.CANCELLED, 1);
      default -> {}
    }
  }

  @Override
  public void lettersPurged(int count) {
    counters.add(Count.DEAD_REMOVED, count);
    deadLetters.add(-count);
    deaths.warn(count + " dead letters were removed, as KeepDeadLetters says");
  }

  @Override
  public void released(boolean urgent) {
    wakeups.signal(urgent);
  }

  @Override
  public boolean observes(Class<? extends NotifierEvent> type) {
    return events.observes(type);
  }

  @Override
  public void eventsStored(int count) {
    events.stored(count);
  }
}
