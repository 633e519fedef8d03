package dev.tidings.engine.lifecycle;

import dev.tidings.MessageState;
import java.util.stream.Stream;

/** Where a message stands in its life cycle. */
public enum Phase {
  /** It waits for the commit of what sent it. */
  STAGED,
  /** It waits for other messages of its matter or route. */
  BLOCKED,
  /** It may be claimed once it is due. */
  READY,
  /** It waits for the end of a transaction that has cancelled it. */
  HELD,
  /** It is a dead letter. */
  DEAD,
  /** It is a dead letter that a person must decide on. */
  IN_DOUBT,
  DELIVERED,
  EXPIRED,
  CANCELLED,
  SKIPPED,
  /** It was given up on, and is not kept as a dead letter. */
  DISCARDED,
  /** It is as if it had never been. */
  ERASED;

  public boolean isWaiting() {
    return compareTo(DEAD) < 0;
  }

  public boolean isDeadLetter() {
    return this == DEAD || this == IN_DOUBT;
  }

  /** Whether it has left the queue for good. */
  public boolean hasEnded() {
    return compareTo(DELIVERED) >= 0;
  }

  /** Whether it is the end that users are told as this state. */
  public boolean endedAs(MessageState state) {
    return hasEnded()
        && name().equals(state == MessageState.DEAD ? DISCARDED.name() : state.name());
  }

  /** The end that users are told as this state. */
  public static Phase endOf(MessageState state) {
    return Stream.of(values()).filter(it -> it.endedAs(state)).findFirst().orElseThrow();
  }
}
