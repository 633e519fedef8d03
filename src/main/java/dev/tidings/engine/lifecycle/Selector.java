package dev.tidings.engine.lifecycle;

import dev.tidings.Message;
import dev.tidings.NotifierEvent;
import java.util.Collections;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Which messages a cancellation or an erasure is for. */
public sealed interface Selector {
  boolean picks(MessageRecord message);

  /**
   * Whether an erasure takes an event that has not been raised, even if its message stays.
   *
   * @param digest of a recipient of the event's notifier
   */
  default boolean picks(NotifierEvent event, UnaryOperator<String> digest) {
    return false;
  }

  /** Whether an erasure takes a copy of a message that is kept outside the store. */
  default boolean picksCopy(Message message) {
    return false;
  }

  /** One message, if this notifier has accepted it or has it now. */
  record ById(String id, String notifier) implements Selector {
    @Override
    public boolean picks(MessageRecord message) {
      return message.id().equals(id)
          && (message.notifier().equals(notifier) || message.labels().origin().equals(notifier));
    }
  }

  /** All the messages of a notice. */
  record ByNotice(String notice) implements Selector {
    @Override
    public boolean picks(MessageRecord message) {
      return message.labels().notice().equals(notice) && !notice.isEmpty();
    }
  }

  /** The messages about a matter that a notifier has accepted, or those of all notices. */
  record ByMatter(String about, String scope) implements Selector {
    @Override
    public boolean picks(MessageRecord message) {
      Labels labels = message.labels();
      return labels.about().equals(about)
          && !about.isEmpty()
          && (labels.origin().equals(scope) || labels.scope().equals(scope));
    }
  }

  /**
   * What a message or a notice replaces: the others of its own kind in its matter.
   *
   * @param scope as {@link Labels#scope}
   * @param notice the name of the notice; empty for a plain message
   * @param owner the {@link MessageRecord#keyOwner} of what replaces them
   */
  record Replaced(String about, String scope, String notice, String owner) implements Selector {
    public static Replaced by(MessageRecord message) {
      Labels labels = message.labels();
      String notice = Objects.requireNonNullElse(message.log().get().notice(), "");
      return new Replaced(labels.about(), labels.scope(), notice, message.keyOwner());
    }

    @Override
    public boolean picks(MessageRecord message) {
      return message.labels().about().equals(about)
          && message.labels().scope().equals(scope)
          && !message.keyOwner().equals(owner)
          && (notice.isEmpty() || notice.equals(message.log().get().notice()));
    }

    /** The messages of the owner. */
    public Selector own() {
      return notice.isEmpty() ? new ById(owner, scope) : new ByNotice(owner);
    }

    /**
     * Whether a message replaces in the same matter, and is committed. Only one of the two may go.
     */
    public boolean isRival(MessageRecord message) {
      return picks(message)
          && message.plan().order() == Order.REPLACES
          && message.batches().isEmpty();
    }

    /**
     * Whether this message of the owner wins over its rivals. A rival that came later has stopped
     * it by now, unless that was committed first and so never saw it. Then this one wins, by its
     * later commit.
     */
    public boolean wins(MessageRecord replacing) {
      return replacing.phase().isWaiting() && replacing.stop() == Stop.NONE;
    }
  }

  record ByPerson(String person) implements Selector {
    @Override
    public boolean picks(MessageRecord message) {
      return message.labels().person().equals(person) && !person.isEmpty();
    }

    @Override
    public boolean picks(NotifierEvent event, UnaryOperator<String> digest) {
      return person.equals(event.person());
    }

    @Override
    public boolean picksCopy(Message message) {
      return person.equals(message.person());
    }
  }

  /** The messages to any of the addresses that have these digests. */
  record ByAddress(Set<String> digests) implements Selector {
    public static ByAddress of(Set<String> spellings) {
      return new ByAddress(
          spellings.stream().flatMap(Digests::ofStoredAddress).collect(Collectors.toSet()));
    }

    /** Of what may be an endpoint's key, which has no other spelling, or an address. */
    public static ByAddress of(String typed, Set<String> spellings) {
      Set<String> digests = new HashSet<>(of(spellings).digests());
      digests.add(Digests.ofEndpoint(typed));
      return new ByAddress(digests);
    }

    @Override
    public boolean picks(MessageRecord message) {
      return !Collections.disjoint(digests, message.log().get().recipients().keySet());
    }

    @Override
    public boolean picksCopy(Message message) {
      return message.recipients().stream().map(Digests::ofAddress).anyMatch(digests::contains);
    }

    /** Only a rejection, a receipt and a reply name an address. */
    @Override
    public boolean picks(NotifierEvent event, UnaryOperator<String> digest) {
      String address =
          event instanceof NotifierEvent.RecipientRejected it
              ? it.recipient()
              : event instanceof NotifierEvent.Receipt receipt
                  ? receipt.recipient()
                  : event instanceof NotifierEvent.Reply reply ? reply.from() : null;
      return address != null && digests.contains(digest.apply(address));
    }
  }

  /** What a committed request with this selector does to the messages that it picks. */
  default Event event() {
    if (this instanceof ByAddress addresses) {
      return new Event.AddressErased(addresses.digests());
    }
    return erases() ? Event.Simple.ERASED : Event.Simple.CANCELLED;
  }

  default boolean erases() {
    return this instanceof ByPerson || this instanceof ByAddress;
  }
}
