package dev.tidings;

/**
 * What a call to cancel did. Both counts are zero if it found no such message.
 *
 * @param cancelled how many messages will never be sent
 * @param tooLate how many were being sent just then, and get no retry. For an id, it also counts a
 *     message that had already ended
 */
public record Cancellation(int cancelled, int tooLate) {
  public static final Cancellation NONE = new Cancellation(0, 0);

  /** Both together. */
  public Cancellation plus(Cancellation other) {
    return new Cancellation(cancelled + other.cancelled, tooLate + other.tooLate);
  }
}
