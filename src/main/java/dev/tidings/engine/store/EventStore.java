package dev.tidings.engine.store;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** One notifier's events, from their commit until the application has had them. */
public interface EventStore {

  /** How long other nodes leave the events alone that one has taken. */
  Duration LEASE = Duration.ofSeconds(30);

  /** Stores events that no change of a message has stored. Their ids are the store's to give. */
  void add(List<StoredEvent> events);

  /** The first that are due, in order. They stay until they are {@link #done}. */
  List<StoredEvent> take(int max);

  /** The time until one is due; {@link Long#MAX_VALUE} if there is none. */
  long millisUntilDue();

  void done(List<String> ids);

  /** Up to {@code max} of those that wait because an observer has thrown. */
  List<StoredEvent> failed(int max);

  /** Makes all that wait due now, and returns how many they are. */
  int replay();

  /** Deletes one of those, and returns false if it is not there. */
  boolean discard(String id);

  /** Stores an event anew, to be taken again after this time. */
  void postpone(StoredEvent event, long millis);

  /** The same for events that have not changed. */
  void postpone(List<String> ids, long millis);

  /** What has become of a receipt. */
  enum Match {
    FOUND,
    /** Another transaction has its message just now. */
    LOCKED,
    NONE
  }

  /**
   * Gives receipts to their messages, and stores those that it cannot give yet, in one commit.
   *
   * @return how many of those there are
   */
  int receive(List<StoredEvent> receipts);

  /**
   * Gives each stored receipt to the one message that it fits. That stores any event that follows.
   *
   * @param early whether one may have overtaken its message's outcome. Providers use ids again, so
   *     it is then not given to a message that went long ago, or has had its receipt
   */
  List<Match> match(List<StoredEvent> receipts, Predicate<StoredEvent> early);

  /** Whether a submission with this key has been recorded. */
  boolean knows(String key);
}
