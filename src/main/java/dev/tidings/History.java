package dev.tidings;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What has become of the application's messages, on all its notifiers. Inject it. Thread-safe.
 *
 * <p>It holds one entry for each accepted message, waiting ones included, and no subject, body or
 * data unless {@code KeepContent} is set. Each method throws {@link StoreUnavailableException} if
 * it cannot reach a store that it needs. A search needs only one.
 */
public interface History {

  /**
   * One page of entries, newest first.
   *
   * @param next the {@link HistoryQuery#after} of the following page; null on the last. A page may
   *     be short, or even empty, and still have one
   * @param unavailable the names of the stores that could not be asked, whose entries it lacks
   */
  record Page(List<HistoryEntry> items, @Nullable String next, List<String> unavailable) {
    /** A page to which every store has contributed. */
    public Page(List<HistoryEntry> items, @Nullable String next) {
      this(items, next, List.of());
    }
  }

  /** Whom to forget: one of the two is null. {@link #toString()} shows neither. */
  record Who(@Nullable String person, @Nullable String address) {

    /** Throws {@link IllegalArgumentException} unless exactly one is given. */
    public Who {
      String given = person != null ? person : address;
      if (given == null || given.isBlank() || (person != null && address != null)) {
        throw new IllegalArgumentException("Name either a person or an address to forget");
      }
    }

    /** By the application's own id, as given to {@link Message.Builder#person}. */
    public static Who person(String person) {
      return new Who(person, null);
    }

    /** By an address, however it is typed. */
    public static Who address(String address) {
      return new Who(null, address);
    }

    @Override
    public String toString() {
      return person != null ? "a person" : "an address";
    }
  }

  /**
   * What was erased.
   *
   * @param messages waiting messages
   * @param entries entries of ended messages
   * @param edited messages and entries for several people that have lost the address
   */
  record Erased(int messages, int deadLetters, int entries, int edited) {
    public static final Erased NOTHING = new Erased(0, 0, 0, 0);

    /** Both together. */
    public Erased plus(Erased other) {
      return new Erased(
          messages + other.messages,
          deadLetters + other.deadLetters,
          entries + other.entries,
          edited + other.edited);
    }
  }

  /**
   * What a call to resend has started.
   *
   * @param messages how many copies will go
   * @param withoutContent how many entries fit, but have no kept content
   */
  record Resent(int messages, int withoutContent) {}

  /** The entries that fit every part of the query. */
  Page search(HistoryQuery query);

  /** The entry of one message. */
  Optional<HistoryEntry> find(String id);

  /**
   * A message as it was sent, with its full recipients, for as long as {@code KeepContent} says.
   */
  Optional<Message> content(String id);

  /**
   * Sends the kept content of all that a search finds again, oldest first, whatever the caller's
   * transaction does. The job is stored, and feeds each notifier's queue as that has room. Each
   * copy has its own id, and names the first in {@link HistoryEntry#resendOf()}.
   */
  Resent resend(HistoryQuery query);

  /** The same for one message. Returns false if its content is not kept. */
  boolean resend(String id);

  /**
   * Erases someone's waiting messages, dead letters, entries and unraised events. Like a send, it
   * takes effect with the caller's transaction.
   */
  Erased forget(Who who);
}
