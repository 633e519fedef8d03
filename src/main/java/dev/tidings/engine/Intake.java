package dev.tidings.engine;

import dev.tidings.InvalidMessageException;
import dev.tidings.LimitExceededException;
import dev.tidings.Message;
import dev.tidings.Priority;
import dev.tidings.QueueFullException;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.capacity.OverflowLog;
import dev.tidings.engine.capacity.QueueCapacity;
import dev.tidings.engine.deadletter.DeadLetterCount;
import dev.tidings.engine.handler.HandlerWakeups;
import dev.tidings.engine.store.Admission;
import dev.tidings.engine.store.AdmissionRules;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.StoreHealth;
import dev.tidings.engine.store.Submission;
import dev.tidings.engine.store.Transaction;
import dev.tidings.engine.thread.Scheduler;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Accepts messages for one notifier: reserves their slots, stores them, and tells the handlers. */
public final class Intake {
  /** A feed fills the queue to this many percent, which no warning takes for a backlog. */
  private static final int FEED_PERCENT = 60;

  private static final long FEED_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** More calls than run at once on any node. */
  private static final int CONCURRENT_CALLS = 256;

  private final String notifier;
  private final StoreHealth health;
  private final QueueCapacity capacity;
  private final DeadLetterCount deadLetters;
  private final OverflowLog overflow;
  private final HandlerWakeups wakeups;
  private final Guards guards;
  private final Scheduler scheduler;
  private volatile @Nullable String closedBecause;
  private volatile boolean stopping;

  /**
   * The answer to one call.
   *
   * @param ids as in {@link Admission}; none if there was no room
   * @param refusal says which limit was met, if one was
   * @param limited as in {@link Admission}
   */
  public record Answer(
      List<String> ids,
      @Nullable Supplier<QueueFullException> refusal,
      List<Submission.Entry> limited) {
    public Answer(List<String> ids, @Nullable Supplier<QueueFullException> refusal) {
      this(ids, refusal, List.of());
    }

    public List<String> orThrow() {
      if (refusal != null) {
        throw refusal.get();
      }
      return ids;
    }
  }

  /** What one call asks of one notifier. */
  private static final class Demand {
    final Intake intake;
    int count;

    /** Those without a key. One with a key may be a repeat, which needs no slot. */
    int certain;

    int bulk;
    boolean urgent;

    /** Whether one has a time of its own, which a waiting handler does not know of. */
    boolean timed;

    int granted;

    /** What it has set aside of {@code DailyLimit}. */
    int daily;

    Demand(Intake intake) {
      this.intake = intake;
    }
  }

  Intake(
      String notifier,
      StoreHealth health,
      QueueCapacity capacity,
      DeadLetterCount deadLetters,
      OverflowLog overflow,
      HandlerWakeups wakeups,
      Guards guards,
      Scheduler scheduler) {
    this.guards = guards;
    this.scheduler = scheduler;
    this.notifier = notifier;
    this.health = health;
    this.capacity = capacity;
    this.deadLetters = deadLetters;
    this.overflow = overflow;
    this.wakeups = wakeups;
  }

  /** Stores all of the messages or none, waiting up to {@code wait} for room. */
  public Answer add(Transaction transaction, List<Envelope> envelopes, Duration wait) {
    return add(transaction, Submission.of(notifier, envelopes), name -> this, wait);
  }

  /** The same for messages of any notifiers of this one's store, which {@code intakes} finds. */
  public Answer add(
      Transaction transaction,
      Submission submission,
      Function<String, Intake> intakes,
      Duration wait) {
    Collection<Demand> demands = demandsOf(submission, intakes);
    long patience = Math.max(0, TimeUnit.NANOSECONDS.convert(wait));
    long start = System.nanoTime();
    while (true) {
      try {
        Answer answer = tryWithoutSlots(transaction, submission, demands);
        answer = answer != null ? answer : tryAdd(transaction, submission, demands, true);
        if (answer != null) {
          return answer;
        }
      } catch (LimitExceededException e) {
        guards.limited(submission.entries().size(), String.valueOf(e.getMessage()));
        throw e;
      }
      demands.forEach(it -> it.intake.requireFit(it));
      Demand unmet = demands.stream().filter(it -> it.granted < it.count).findFirst().orElseThrow();
      if (!unmet.intake.guards.backlogs().makeRoom()
          && !unmet.intake.awaitRoom(patience - (System.nanoTime() - start), unmet.bulk > 0)) {
        unmet.intake.overflow.refused(unmet.count);
        return new Answer(List.of(), () -> unmet.intake.refusal(unmet.bulk > 0));
      }
    }
  }

  /**
   * Like {@link #add}, within a feed's part of each queue. A lack of room is no overflow.
   *
   * @return null, after a short wait, if there is no room yet
   * @throws QueueFullException if no wait can help, as when the dead letters are at their limit
   */
  public @Nullable Answer feed(
      Transaction transaction, Submission submission, Function<String, Intake> intakes) {
    Collection<Demand> demands = demandsOf(submission, intakes);
    demands.forEach(it -> it.intake.requireFit(it));
    for (Demand demand : demands) {
      Intake it = demand.intake;
      if (it.stopping) {
        throw new StoreUnavailableException("Notifier '" + it.notifier + "' is stopping");
      } else if (it.deadLetters.isFull()) {
        throw it.refusal(false);
      }
      // What is larger than the part waits for an empty queue.
      int most = Math.max(0, it.feedPart() - demand.count);
      if (it.capacity.used() > most
          && (!it.awaitAtMost(most, FEED_WAIT_NANOS) || it.capacity.used() > most)) {
        return null;
      }
    }
    try {
      return tryAdd(transaction, submission, demands, true);
    } catch (LimitExceededException e) {
      // A feed offers a refused batch again, a message at a time, and most may then be accepted.
      if (submission.entries().size() == 1) {
        guards.limited(1, String.valueOf(e.getMessage()));
      }
      throw e;
    }
  }

  /** How many messages a feed should offer at once. */
  public int feedBatch() {
    return Math.max(1, Math.min(250, capacity.max() / 10));
  }

  int roomForFeed() {
    return feedPart() - Math.max(0, capacity.used());
  }

  /**
   * Stores copies that are sent again, which no limit refuses. Returns false if there is no room.
   */
  boolean addCopies(Transaction transaction, List<Envelope> copies) {
    Submission submission = Submission.of(notifier, copies);
    return guards.environment().refusal() == null
        && tryAdd(transaction, submission, demandsOf(submission, name -> this), false) != null;
  }

  /** Ends the feeds. */
  void beginStop() {
    stopping = true;
  }

  /** Does the work while no slot is free. */
  public <T> T whileFull(Supplier<T> work) {
    int rest = capacity.reserve(0, Integer.MAX_VALUE);
    try {
      return work.get();
    } finally {
      capacity.settle(rest, 0);
    }
  }

  /** Reserves one slot for a message that is already accepted elsewhere. */
  boolean reserveOne(Priority priority) {
    if (deadLetters.isFull()
        || capacity.reserve(1, 1, priority == Priority.BULK ? 1 : 0) == QueueCapacity.REFUSED) {
      return false;
    } else if (closedBecause != null) {
      capacity.settle(1, 0);
      return false;
    }
    return true;
  }

  /** Refuses all sends from now on. Any that got past this has its slot counted by then. */
  void close(String reason) {
    closedBecause = reason;
  }

  void reopen() {
    closedBecause = null;
  }

  private static Collection<Demand> demandsOf(
      Submission submission, Function<String, Intake> intakes) {
    Map<String, Demand> demands = new TreeMap<>();
    for (Submission.Entry entry : submission.entries()) {
      Message message = entry.envelope().message();
      if (entry.step().skipped() == null) {
        Demand demand =
            demands.computeIfAbsent(entry.notifier(), it -> new Demand(intakes.apply(it)));
        demand.count++;
        demand.certain += message.key() == null && submission.key() == null ? 1 : 0;
        demand.bulk += entry.isBulk() ? 1 : 0;
        demand.urgent |= message.priority() == Priority.URGENT;
        demand.timed |= message.notBefore() != null || entry.step().delayMillis() > 0;
      }
    }
    return demands.values();
  }

  /**
   * Where room is short, the store first judges a call by its limits alone. A flood for one
   * recipient then reserves nothing that others need, and is no overflow.
   */
  private @Nullable Answer tryWithoutSlots(
      Transaction transaction, Submission submission, Collection<Demand> demands) {
    return demands.stream().anyMatch(it -> it.intake.isShortOfRoomForAFlood(it.count))
        ? tryAdd(
            transaction,
            submission,
            demands.stream().map(it -> new Demand(it.intake)).toList(),
            true)
        : null;
  }

  private boolean isShortOfRoomForAFlood(int count) {
    return !guards.tuning().get().recipientLimit().isEmpty()
        && Math.min(capacity.bulkMax() - capacity.used(), guards.daily().room())
            < count + CONCURRENT_CALLS;
  }

  private @Nullable Answer tryAdd(
      Transaction transaction, Submission submission, Collection<Demand> demands, boolean limits) {
    Map<String, Integer> room = new HashMap<>();
    Map<String, AdmissionRules> rules = new HashMap<>();
    Admission admission = null;
    try {
      for (Demand demand : demands) {
        Intake it = demand.intake;
        demand.granted = it.reserve(demand);
        if (demand.granted == QueueCapacity.REFUSED) {
          return null;
        }
        boolean daily = limits && it.guards.daily().isSet();
        demand.daily = daily ? it.guards.daily().reserve(demand.count) : 0;
        boolean capped = daily && (demand.daily < demand.count || it.guards.daily().isSpent());
        room.put(it.notifier, demand.granted);
        rules.put(it.notifier, it.guards.rules(limits, capped ? demand.daily : Integer.MAX_VALUE));
      }
      admission = health.watching(() -> transaction.add(submission.under(rules), room));
      return admission == null ? null : new Answer(admission.ids(), null, admission.limited());
    } finally {
      for (Demand demand : demands) {
        String name = demand.intake.notifier;
        int stored = admission == null ? 0 : admission.stored().getOrDefault(name, 0);
        demand.intake.settle(transaction, demand, room.getOrDefault(name, 0), stored);
        if (admission != null && !admission.limited().isEmpty()) {
          long skipped =
              admission.limited().stream().filter(it -> it.notifier().equals(name)).count();
          demand.intake.guards.limited(
              skipped, "a step of the notice '" + submission.notice() + "' was skipped");
        }
      }
    }
  }

  private int reserve(Demand demand) {
    int room =
        deadLetters.isFull()
            ? capacity.reserve(demand.certain, 0)
            : capacity.reserve(demand.certain, demand.count, demand.bulk);
    String reason = closedBecause;
    String foreign = guards.environment().refusal();
    if (reason != null || foreign != null) {
      capacity.settle(Math.max(0, room), 0);
      throw new StoreUnavailableException(
          "Notifier '" + notifier + "' " + (reason != null ? reason : "takes nothing. " + foreign));
    }
    return room;
  }

  /** The slots of new messages stay reserved until their transaction has ended. */
  private void settle(Transaction transaction, Demand demand, int reserved, int stored) {
    if (reserved > stored) {
      capacity.settle(reserved - stored, 0);
    }
    int daily = Math.min(stored, demand.daily);
    if (demand.daily > daily) {
      guards.daily().release(demand.daily - daily);
    }
    demand.daily = 0;
    if (stored > 0) {
      health.wrote();
      wakeups.grew(0);
      transaction.afterEnd(
          kept -> {
            capacity.settle(stored, kept ? stored : 0);
            if (daily > 0) {
              guards.daily().release(daily);
            }
            wakeups.grew(kept ? stored : 0);
            if (kept && (demand.urgent || demand.timed)) {
              wakeups.signal(demand.urgent);
            }
          });
    }
  }

  /** No wait helps a call that an empty queue would refuse too. */
  private void requireFit(Demand demand) {
    if (demand.count > capacity.max() || demand.bulk > capacity.bulkMax()) {
      throw new InvalidMessageException.TooLarge(
          "Notifier '%s' can never take %s messages at once: MaxQueueSize is %s%s. Send them in parts"
              .formatted(
                  notifier,
                  demand.count,
                  capacity.max(),
                  demand.count > capacity.max() ? "" : ", and bulk messages may fill 80% of it"));
    }
  }

  /** Returns whether it is worth trying again. */
  private boolean awaitRoom(long nanos, boolean bulk) {
    return nanos > 0
        && !deadLetters.isFull()
        && awaitAtMost((bulk ? capacity.bulkMax() : capacity.max()) - 1, nanos);
  }

  /** Returns false if the thread is interrupted. */
  private boolean awaitAtMost(int slots, long nanos) {
    if (scheduler.runOnCaller() && capacity.used() > slots) {
      throw new QueueFullException(
          notifier,
          capacity.max(),
          "what it holds is not due, and a test's clock stands still. Raise MaxQueueSize, or advance the clock");
    }
    try {
      capacity.awaitAtMost(slots, nanos);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private int feedPart() {
    return (int) Math.max(1, (long) capacity.max() * FEED_PERCENT / 100);
  }

  private QueueFullException refusal(boolean bulk) {
    if (deadLetters.isFull()) {
      String limit = "it keeps %s dead letters, and MaxDeadLetters is %s. Replay or discard them";
      return new QueueFullException(
          notifier, capacity.max(), limit.formatted(deadLetters.get(), deadLetters.max()));
    }
    if (bulk && !capacity.isFull()) {
      String limit = "bulk messages are refused from %s on, which is 80%% of MaxQueueSize";
      return new QueueFullException(notifier, capacity.max(), limit.formatted(capacity.bulkMax()));
    }
    return new QueueFullException(notifier, capacity.max());
  }
}
