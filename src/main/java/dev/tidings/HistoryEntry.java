package dev.tidings;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has become of one message. It holds no subject, body or data.
 *
 * @param notifier the notifier that has it now, or had it last
 * @param to its recipients, masked
 * @param endedAt when it was delivered, or ended otherwise
 * @param attempts its latest 100, oldest first, replays included
 * @param moves its moves to a fallback notifier
 * @param providerId what the provider calls it
 * @param cause why it was given up on, if it ever was
 * @param notice the name of the notice that it is part of
 * @param reason why it sent nothing: {@code muted}, {@code no-address}, {@code bad-address}, {@code
 *     not-needed}, {@code limited} or {@code not-allowed}. Or {@code no-receipt}, if none came
 *     within {@code AwaitReceipt}
 * @param arrival what its receipts add up to
 * @param keptUntil until when {@link History#content} has its content; null if it has not
 * @param resendOf the id of the message that it is a copy of
 * @param waiting why it waits; null while it is being sent, and once it has ended
 * @param actions the latest 100 replays and discards of its dead letter, oldest first
 */
public record HistoryEntry(
    String id,
    String notifier,
    List<String> to,
    @Nullable String person,
    @Nullable String about,
    @Nullable String template,
    MessageState state,
    Instant acceptedAt,
    @Nullable Instant endedAt,
    List<Attempt> attempts,
    List<Move> moves,
    @Nullable String providerId,
    List<Receipt> receipts,
    @Nullable String cause,
    @Nullable String notice,
    @Nullable String noticeId,
    @Nullable String reason,
    Arrival.State arrival,
    @Nullable Instant keptUntil,
    @Nullable String resendOf,
    @Nullable Wait waiting,
    List<Action> actions) {
  /**
   * Why a message has not gone yet.
   *
   * @param until when that ends at the latest; null if no time is known
   */
  public record Wait(Reason reason, @Nullable Instant until) {
    /** What it waits for. */
    public enum Reason {
      /** It is due, and goes once its notifier comes to it. */
      QUEUE,
      RETRY,
      QUIET_HOURS,
      /** Its {@code notBefore}, or the {@code after} of its step. */
      SCHEDULE,
      /** An earlier step of its notice may still arrive. */
      EARLIER_STEP,
      /** An earlier message of its matter has not ended. */
      TURN,
      RECEIPT,
      /** A transaction that has sent or cancelled it is still open. */
      TRANSACTION,
      /** Its receiver is failing, or has asked for a wait. */
      RECEIVER,
      /** Only the HTTP API and JMX report this reason and the two after it. */
      PAUSE,
      /** {@code RateLimit}, or the receiver's own limit. */
      LIMIT,
      FAULT
    }
  }

  /**
   * A replay or a discard of its dead letter.
   *
   * @param by as the audit log names them, or {@code the application} or {@code KeepDeadLetters}
   * @param diedAt when it had become that dead letter
   */
  public record Action(Instant at, DeadLetters.Job.Action action, String by, Instant diedAt) {}

  /**
   * One call of a transport.
   *
   * @param cause why it failed; null if it delivered
   */
  public record Attempt(Instant at, String notifier, @Nullable String cause) {}

  /** One notifier has handed the message to its fallback. */
  public record Move(Instant at, String from, String to) {}

  /**
   * A report on the message, on one of its parts, or on one of its recipients.
   *
   * @param part from 1; 0 if it is about no single part
   * @param to that recipient, masked
   */
  public record Receipt(
      Instant at, Arrival.State arrival, String status, int part, int parts, @Nullable String to) {
    /** Whether it says that the message has arrived. */
    public boolean delivered() {
      return arrival.compareTo(Arrival.State.ARRIVED) >= 0;
    }
  }
}
