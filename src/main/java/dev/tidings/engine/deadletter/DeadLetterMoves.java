package dev.tidings.engine.deadletter;

import dev.tidings.DeadLetters;
import dev.tidings.engine.capacity.QueueCapacity;
import dev.tidings.engine.handler.HandlerWakeups;
import dev.tidings.engine.stats.Count;
import dev.tidings.engine.stats.Counters;
import dev.tidings.engine.store.DeadLetterStore;
import java.util.List;

/** Takes dead letters back to the queue, or away, and keeps the counts. Thread-safe. */
public record DeadLetterMoves(
    DeadLetterStore store,
    DeadLetterCount kept,
    QueueCapacity capacity,
    HandlerWakeups wakeups,
    Counters counters) {

  /**
   * What a call did.
   *
   * @param reached how many of the ids, from the first, there was room to deal with
   * @param moved how many of those were still dead letters
   */
  record Result(int reached, int moved) {}

  Result replay(List<String> ids, String actor) {
    int room = capacity.reserve(0, ids.size());
    int replayed = 0;
    try {
      replayed = room == 0 ? 0 : store.replay(ids.subList(0, room), actor);
    } finally {
      capacity.settle(room, replayed);
    }
    counters.add(Count.REPLAYED, replayed);
    kept.add(-replayed);
    wakeups.grew(replayed);
    return new Result(room, replayed);
  }

  Result discard(List<String> ids, String actor) {
    int discarded = store.discard(ids, actor);
    kept.add(-discarded);
    return new Result(ids.size(), discarded);
  }

  /** The slots that a job may fill now: up to half of those that {@code others} leave, or one. */
  int roomForJob(int others) {
    return others + Math.max(1, (capacity.max() - others) / 2) - used();
  }

  int used() {
    return Math.max(0, capacity.used());
  }

  int maxQueueSize() {
    return capacity.max();
  }

  /** Ends those whose time is up, and returns whether there may be more. */
  public boolean expire() {
    return kept.get() > 0 && store.expire(DeadLetters.MAX_PAGE) == DeadLetters.MAX_PAGE;
  }
}
