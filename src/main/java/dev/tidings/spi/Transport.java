package dev.tidings.spi;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Hands messages to a receiver. Make one a CDI bean with a {@link TransportName}, or open one for
 * each notifier from a {@link TransportFactory}. All of a notifier's handlers call it at once, so
 * it must be thread-safe.
 */
@FunctionalInterface
public interface Transport {

  /**
   * Makes one attempt. It may block until the {@link Delivery#deadline() deadline}, when the thread
   * is interrupted.
   *
   * @throws Exception for a transient failure of the receiver; only its type is recorded, since its
   *     text could hold a secret
   */
  Outcome send(Delivery delivery) throws Exception;

  /**
   * Checks a message on the sender's thread, with no I/O, and returns the form of it to store.
   *
   * @throws InvalidMessageException if no attempt could ever succeed
   */
  default Message prepare(Message message) {
    return message;
  }

  /**
   * The names of the data that this transport's settings refer to. Of a message with a template,
   * only these values are stored and sent.
   */
  default Set<String> namedData() {
    return Set.of();
  }

  /** What the next attempt counts toward {@code RateLimit}, such as its unsent SMS parts. */
  default int cost(Delivery delivery) {
    return 1;
  }

  /**
   * The endpoint that this message names for itself, such as a host, whose failures are then kept
   * from the others; empty for the notifier's configured receiver. It must not block.
   */
  default String host(Message message) {
    return "";
  }

  /**
   * Where an attempt at this message would really go, for {@code tidings.OnlyTo}: addresses,
   * numbers or URLs, with no login. It is asked before an attempt, and may block as that may.
   */
  default List<String> destinations(Message message) {
    return message.recipients();
  }

  /** What a recipient is here. A notifier and its {@code Fallback} must agree. */
  default AddressKind addressKind() {
    return AddressKind.ANY;
  }

  /**
   * Whether the receiver allows the account only one connection. When a credential changes, sending
   * then waits until this transport is closed and the next is open. Otherwise the two overlap.
   */
  default boolean isExclusive() {
    return false;
  }

  /**
   * For a transport that reloads its credentials itself: why a changed one is not in use. The
   * console shows it, so it must hold no secret. It must not block.
   */
  default Optional<String> rotationProblem() {
    return Optional.empty();
  }

  /**
   * Ends connections and threads, once the notifier has stopped or has opened this transport's
   * successor. Not called on a CDI bean.
   */
  default void close() {}
}
