package dev.tidings.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tidings.Fed;
import dev.tidings.InvalidMessageException;
import dev.tidings.LimitExceededException;
import dev.tidings.QueueFullException;
import dev.tidings.StoreUnavailableException;
import dev.tidings.UnknownNotifierException;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.engine.thread.Step;
import dev.tidings.engine.thread.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a stream of any length into a queue, a batch at a time. The heap holds one batch, and the
 * counts cover exactly the items before it. Used once. The caller's thread reads the stream, which
 * may need its context; a worker stores what a slow stream has left waiting.
 *
 * @param <T> what the stream holds
 * @param <P> an item that has been checked and rendered
 */
public final class Feed<T, P> {
  private static final Logger LOG = Logger.getLogger(Feed.class.getName());
  private static final long LOG_NANOS = Duration.ofSeconds(10).toNanos();
  private static final int BATCH_BYTES = 1 << 20;

  /** How long a batch waits for more items, so that a slow stream does not delay it. */
  private static final long LINGER_MILLIS = 100;

  /** Guards all that changes. It is fair, or a worker that waits for room could keep it. */
  private final ReentrantLock lock = new ReentrantLock(true);

  private final List<Fed.Refusal> refusals = new ArrayList<>();
  private final List<Item<P>> batch = new ArrayList<>();
  private final String name;
  private final BiFunction<T, HeapBudget, Item<P>> preparation;
  private final Predicate<List<P>> queue;
  private final @Nullable Worker worker;
  private long accepted;
  private long refused;
  private long bytes;
  private int messages;
  private long batchNanos;
  private long loggedNanos = System.nanoTime();
  private boolean ended;
  private volatile @Nullable String stoppedBy;
  private @Nullable RuntimeException fault;

  /** Whether the batch was refused as a whole, so that each item is offered alone. */
  private boolean singly;

  /**
   * One item of the stream, ready to be stored.
   *
   * @param batchLimit the most messages in a batch that it is part of; 0 if it must go alone
   * @param notice the name of its notice, if it is one. A batch has only one name
   */
  record Item<P>(P value, long bytes, int messages, int batchLimit, @Nullable String notice) {}

  /**
   * With no scheduler, a batch waits for the stream's next item.
   *
   * @param preparation throws {@link InvalidMessageException} for an item that could never go
   * @param queue stores all or none, or returns false if there was no room within a moment
   */
  Feed(
      String name,
      BiFunction<T, HeapBudget, Item<P>> preparation,
      Predicate<List<P>> queue,
      @Nullable Scheduler scheduler) {
    this.name = name;
    this.preparation = preparation;
    this.queue = queue;
    worker = scheduler == null ? null : scheduler.worker("tidings-feed", this::storeLingering);
  }

  /** Feeds a call that takes one item and waits for nothing, so that a full queue ends the feed. */
  public static <T> Fed oneByOne(Stream<T> items, Consumer<T> send) {
    Predicate<List<T>> queue =
        one -> {
          one.forEach(send);
          return true;
        };
    return new Feed<T, T>("a test", (it, budget) -> new Item<>(it, 0, 1, 0, null), queue, null)
        .run(items);
  }

  /** An exception of the stream is passed on, once all that came before it is stored. */
  Fed run(Stream<T> items) {
    if (worker != null) {
      worker.start();
    }
    try {
      boolean unused = items.sequential().allMatch(this::take);
    } finally {
      locked(this::end);
    }
    if (fault != null) {
      throw fault;
    }
    return new Fed(accepted, refused, List.copyOf(refusals), stoppedBy);
  }

  private boolean take(T item) {
    try {
      Item<P> prepared = prepare(item);
      if (prepared != null) {
        locked(() -> add(prepared));
      }
    } catch (InvalidMessageException | UnknownNotifierException e) {
      afterFlush(() -> refuse(e));
    } catch (StoreUnavailableException e) {
      afterFlush(() -> stoppedBy = String.valueOf(e.getMessage()));
    }
    return stoppedBy == null;
  }

  /** Waits while other calls fill the heap budget. Returns null if the feed has stopped. */
  private @Nullable Item<P> prepare(T item) {
    while (goesOn()) {
      HeapBudget budget = new HeapBudget();
      try (budget) {
        return preparation.apply(item, budget);
      } catch (StoreUnavailableException e) {
        if (!budget.wasCrowdedOut()) {
          throw e;
        }
      }
      afterFlush(this::logProgress);
      // At random, or two feeds could crowd each other out for ever.
      LockSupport.parkNanos(MILLISECONDS.toNanos(ThreadLocalRandom.current().nextLong(50, 150)));
    }
    return null;
  }

  private void add(Item<P> item) {
    if (!batch.isEmpty() && (singly || !fits(batch.get(0), item))) {
      flush();
    }
    if (batch.isEmpty()) {
      batchNanos = System.nanoTime();
      bytes = 0;
      messages = 0;
      singly = false;
      wakeWorker();
    }
    batch.add(item);
    bytes += item.bytes();
    messages += item.messages();
    if (bytes > BATCH_BYTES) {
      flush();
    }
  }

  private boolean fits(Item<P> head, Item<P> next) {
    return messages + next.messages() <= Math.min(head.batchLimit(), next.batchLimit())
        && Objects.equals(head.notice(), next.notice());
  }

  private void end() {
    ended = true;
    wakeWorker();
    flush();
    LOG.info(
        progress() + (stoppedBy == null ? "; it has ended" : "; it has stopped: " + stoppedBy));
  }

  private void wakeWorker() {
    if (worker != null) {
      worker.wake();
    }
  }

  /** The worker's turn. In the test kit it can come within an offer, on the same thread. */
  private long storeLingering() {
    lock.lock();
    try {
      if (ended || stoppedBy != null) {
        return Step.DONE;
      } else if (batch.isEmpty() || lock.getHoldCount() > 1) {
        return Step.UNTIL_WOKEN;
      }
      long left = LINGER_MILLIS - NANOSECONDS.toMillis(System.nanoTime() - batchNanos);
      if (left <= 0) {
        offer();
      }
      return Math.max(Step.AGAIN, left);
    } finally {
      lock.unlock();
    }
  }

  private void afterFlush(Runnable work) {
    locked(
        () -> {
          flush();
          work.run();
        });
  }

  private void locked(Runnable work) {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }

  /** For the caller's thread. */
  private boolean goesOn() {
    if (stoppedBy == null && Thread.currentThread().isInterrupted()) {
      stoppedBy = "The thread was interrupted";
    }
    return stoppedBy == null;
  }

  private void flush() {
    while (!batch.isEmpty() && goesOn()) {
      offer();
    }
  }

  /** Tries once to store the batch, or its first item. */
  private void offer() {
    logProgress();
    List<Item<P>> items = batch.subList(0, singly ? 1 : batch.size());
    try {
      if (queue.test(items.stream().map(Item::value).toList())) {
        accepted += items.size();
        items.clear();
      }
    } catch (InvalidMessageException | LimitExceededException e) {
      if (items.size() == 1) {
        refuse(e);
        items.clear();
      } else {
        singly = true;
      }
    } catch (StoreUnavailableException | QueueFullException e) {
      stoppedBy = String.valueOf(e.getMessage());
    } catch (RuntimeException e) {
      // The caller must hear of it, whichever thread has met it.
      fault = e;
      stoppedBy = e.getClass().getName();
    }
  }

  private void refuse(RuntimeException cause) {
    if (stoppedBy == null) {
      if (refusals.size() < Fed.MAX_REFUSALS) {
        refusals.add(new Fed.Refusal(accepted + refused, String.valueOf(cause.getMessage())));
      }
      refused++;
    }
  }

  private void logProgress() {
    if (System.nanoTime() - loggedNanos >= LOG_NANOS) {
      loggedNanos = System.nanoTime();
      LOG.info(progress());
    }
  }

  private String progress() {
    return "A feed of %s has had %s accepted and %s refused".formatted(name, accepted, refused);
  }
}
