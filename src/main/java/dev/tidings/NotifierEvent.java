package dev.tidings;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a notifier tells the application, as CDI events: observe one kind, or this type for all.
 *
 * <p>Events are stored, and come at least once, in order, on one of the notifier's threads.
 */
public sealed interface NotifierEvent {

  /** The name of the notifier that it happened to. */
  String notifier();

  /** The id of the message that it is about, if any. */
  default @Nullable String id() {
    return null;
  }

  /** The {@link Message#person()} of the message that it is about, if any. */
  default @Nullable String person() {
    return null;
  }

  /** The {@link Message#about()} of the message that it is about, if any. */
  default @Nullable String about() {
    return null;
  }

  /** The receiver has accepted a message. */
  record Delivered(
      String notifier, String id, int attempts, @Nullable String person, @Nullable String about)
      implements NotifierEvent {}

  /** A message's {@code expiresIn} passed before it could be sent. */
  record Expired(String notifier, String id, @Nullable String person, @Nullable String about)
      implements NotifierEvent {}

  /** A message was cancelled or replaced before it could be sent. */
  record Cancelled(String notifier, String id, @Nullable String person, @Nullable String about)
      implements NotifierEvent {}

  /** A message has become a dead letter. */
  record Dead(String notifier, DeadLetter letter, @Nullable String person, @Nullable String about)
      implements NotifierEvent {

    @Override
    public String id() {
      return letter.id();
    }
  }

  /**
   * The queue is refusing messages: raised at the first refusal, then at most every 10 s.
   *
   * @param refused the refusals of this episode so far
   * @param text the line that was logged
   */
  record Overflow(String notifier, int maxQueueSize, long refused, String text)
      implements NotifierEvent {}

  /** An overflow episode is over. */
  record Recovered(String notifier, long refused, String text) implements NotifierEvent {}

  /**
   * The receiver has refused one address for good.
   *
   * @param gone whether it says that the address no longer exists, as with an unregistered device
   * @param since when the address stopped working, if the receiver says
   */
  record RecipientRejected(
      String notifier,
      String id,
      String recipient,
      boolean gone,
      String cause,
      @Nullable Instant since,
      @Nullable String person,
      @Nullable String about)
      implements NotifierEvent {
    /** For a transport to raise. Tidings fills in {@code person} and {@code about}. */
    public RecipientRejected(
        String notifier, String id, String recipient, boolean gone, String cause) {
      this(notifier, id, recipient, gone, cause, null, null, null);
    }

    /** This event, with the time that the receiver gave. */
    public RecipientRejected since(@Nullable Instant time) {
      return new RecipientRejected(notifier, id, recipient, gone, cause, time, person, about);
    }
  }

  /**
   * A final receipt: whether a message, one of its parts or one of its recipients was reached.
   *
   * @param notifier the notifier whose attempt it is about
   * @param id the message's id, or null if the provider's id fits no message, or several
   * @param providerId empty if there is none
   * @param status the reporter's word, such as {@code DELIVRD} or {@code 5.1.1}
   * @param part which of the message's {@code parts} this is about, from 1; 0 if unknown
   * @param recipient the address that it is about, if the report names one
   */
  record Receipt(
      String notifier,
      @Nullable String id,
      String providerId,
      Arrival.State arrival,
      String status,
      int part,
      int parts,
      @Nullable String recipient,
      @Nullable String person,
      @Nullable String about)
      implements NotifierEvent {
    /** Whether it has arrived. */
    public boolean delivered() {
      return arrival.compareTo(Arrival.State.ARRIVED) >= 0;
    }
  }

  /**
   * A handset has sent a text, such as STOP. {@link #toString()} shows neither it nor the number.
   */
  record Reply(String notifier, String from, String to, String text) implements NotifierEvent {
    @Override
    public String toString() {
      return "Reply[notifier=" + notifier + "]";
    }
  }
}
