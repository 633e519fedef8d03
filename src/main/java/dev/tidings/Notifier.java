package dev.tidings;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A named, bounded queue of messages in front of one receiver. Thread-safe.
 *
 * <p>No method waits for the receiver. Inside a JTA transaction a message takes its slot at once,
 * goes only after the commit, and is dropped by a rollback.
 *
 * <p>Every form of sending throws {@link InvalidMessageException} for a message that the transport
 * could never send, {@link LimitExceededException} at a limit, and {@link
 * StoreUnavailableException} when it cannot be stored.
 */
public interface Notifier {

  /** The name under which this notifier is configured. */
  String name();

  /**
   * Stores the message and returns its id. A repeated {@link Message#key() key} returns the first
   * id and stores nothing.
   *
   * @throws QueueFullException at once, if there is no free slot
   */
  default String send(Message message) {
    return send(message, Duration.ZERO);
  }

  /**
   * Like {@link #send(Message)}, but waits up to {@code wait} for a free slot.
   *
   * @throws QueueFullException if none came free, or the thread was interrupted while it waited
   */
  String send(Message message, Duration wait);

  /** Like {@link #send(Message)}, but reports a full queue as an empty result. */
  Optional<String> trySend(Message message);

  /**
   * Stores all of the messages or none, and returns their ids in the same order.
   *
   * @throws QueueFullException at once, if there is no room for all of them
   */
  List<String> sendAll(List<Message> messages);

  /**
   * Stores a stream of any length, outside the caller's transaction. It waits for room, leaves 40%
   * of the queue to other senders, and skips what is invalid or over a limit. It returns early on
   * an interrupt, a stop or a failure of the store. Give the messages keys, and a repeat sends only
   * the rest.
   */
  Fed feed(Stream<Message> messages);

  /**
   * Records whether a message has arrived, whatever the caller's transaction does. A repeat, or a
   * report on an unknown id, changes nothing.
   */
  default void report(Arrival arrival) {
    report(List.of(arrival));
  }

  /** The same for many at once. */
  void report(List<Arrival> arrivals);

  /**
   * Cancels a message that has not been sent, a dead letter included. Like a send, it takes effect
   * with the caller's transaction, and until that ends the message waits.
   */
  Cancellation cancel(String id);

  /** Like {@link #cancel}, for every unsent message with this {@link Message#about()}. */
  Cancellation cancelAbout(String about);

  /** A view of this notifier that sends whether the caller's transaction commits or not. */
  Notifier outsideTransaction();

  /** A message's state; empty if the id is unknown or its history is no longer kept. */
  Optional<MessageStatus> status(String id);

  /** The messages that this notifier has given up on. */
  DeadLetters deadLetters();
}
