package dev.tidings;

import dev.tidings.text.Spelling;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A report of whether a message has reached its recipient, for {@link Notifier#report(Arrival)}.
 * Immutable. {@link #toString()} shows no address.
 *
 * @param id the message's id; null if {@code providerId} names it
 * @param status the reporter's own word, such as {@code UNDELIV} or {@code 5.1.1}; cut to 200
 *     characters. The history shows it, so it must hold no content
 * @param recipient which of a mail's addresses it is about; null for the whole message. A failure
 *     that names one raises {@link NotifierEvent.RecipientRejected}
 * @param gone whether that address no longer exists
 */
public record Arrival(
    @Nullable String id,
    @Nullable String providerId,
    State state,
    String status,
    @Nullable String recipient,
    boolean gone) {
  private static final int MAX_STATUS = 200;
  private static final int MAX_TEXT = 1000;

  /** What is known of a message's arrival. A later constant overrules an earlier one. */
  public enum State {
    /** There is no final receipt. Such a report is only noted in the history. */
    UNKNOWN,
    FAILED,
    ARRIVED,
    /** It has arrived, and its recipient has marked it as spam. */
    COMPLAINED
  }

  /** Throws {@link InvalidMessageException} if it names no message, or a text is overlong. */
  public Arrival {
    Objects.requireNonNull(state, "state");
    if (id == null && providerId == null) {
      throw new InvalidMessageException("A receipt needs an id or a providerId");
    }
    id = checked("id", id);
    providerId = checked("providerId", providerId);
    recipient = checked("recipient", recipient);
    status = Spelling.oneLine(status, MAX_STATUS);
  }

  /** About the message that {@code send} gave this id. */
  public static Arrival of(String id, State state) {
    return new Arrival(id, null, state, state.name().toLowerCase(Locale.ROOT), null, false);
  }

  /** About the message that its provider gave this id, as in {@link HistoryEntry#providerId()}. */
  public static Arrival ofProviderId(String providerId, State state) {
    return new Arrival(null, providerId, state, state.name().toLowerCase(Locale.ROOT), null, false);
  }

  public Arrival status(String status) {
    return new Arrival(id, providerId, state, status, recipient, gone);
  }

  public Arrival recipient(@Nullable String recipient) {
    return new Arrival(id, providerId, state, status, recipient, gone);
  }

  public Arrival gone(boolean gone) {
    return new Arrival(id, providerId, state, status, recipient, gone);
  }

  @Override
  public String toString() {
    return "Arrival[id=" + id + ", providerId=" + providerId + ", " + state + ", " + status + "]";
  }

  private static @Nullable String checked(String name, @Nullable String text) {
    if (text != null && text.length() > MAX_TEXT) {
      throw new InvalidMessageException(name + " is longer than " + MAX_TEXT + " characters");
    }
    return text == null ? null : Spelling.trim(text);
  }
}
