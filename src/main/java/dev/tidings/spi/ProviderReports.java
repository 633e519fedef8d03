package dev.tidings.spi;

import dev.tidings.Arrival;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the receipts and replies that a transport's provider sends later. Thread-safe.
 *
 * <p>A key is the provider's id of one submission, always spelled the same way. Unless you call
 * {@link #submitted}, it is the id in {@link Outcome#delivered(String)}. If a method throws {@link
 * dev.tidings.StoreUnavailableException}, do not acknowledge the report, so that the provider sends
 * it again.
 */
public interface ProviderReports {
  /**
   * One receipt.
   *
   * @param keys each key that its provider's id could stand for. If they fit several messages, none
   *     is named. They are not used if it has the message's own id
   */
  record Report(Arrival arrival, List<String> keys) {
    /** One whose key is its provider's id as it is. */
    public static Report of(Arrival arrival) {
      return new Report(arrival, Stream.ofNullable(arrival.providerId()).toList());
    }
  }

  /**
   * Says that the provider has taken one part of a message, under this key. Call it during the
   * attempt. It does not wait: the key is stored with the outcome, whatever that is.
   *
   * @param part from 1
   */
  void submitted(String id, String key, int part, int parts);

  /**
   * A message's id, a dot, and a signature of 32 hex digits that is the same on every node. Ids can
   * be guessed, so where anyone may send a report, have it quote this. The first call waits for the
   * store.
   */
  String signed(String id);

  /** Whether a submission with this key is stored, by any node. It waits for the store. */
  boolean knows(String key);

  /**
   * Stores receipts, and returns once they are durable. Tidings adds each to its message's history,
   * also if that message's attempt is still under way. It raises the event for a final one, once.
   */
  void receipts(List<Report> reports);

  /** Like {@link #receipts}, for one that is final. */
  default void receipt(List<String> keys, String providerId, boolean delivered, String status) {
    Arrival.State state = delivered ? Arrival.State.ARRIVED : Arrival.State.FAILED;
    receipts(List.of(new Report(Arrival.ofProviderId(providerId, state).status(status), keys)));
  }

  /** Stores a text from a handset, and returns once that is durable. Tidings raises the event. */
  void reply(String from, String to, String text);

  /**
   * Takes the provider's callbacks. Call it when the transport is opened.
   *
   * @param judge is given a message's id and a callback's query and body, and says what that
   *     reports
   * @return makes the URL for a message's id, which only that message's provider should be given
   * @throws InvalidSettingException if {@code tidings.PublicUrl} is not set
   */
  UnaryOperator<String> receiptUrls(BiFunction<String, String, Optional<Arrival>> judge);

  /**
   * False until the store has been read, and while it is a copy of another environment's. Take no
   * receipts or replies from the provider then, since they may belong to that environment.
   */
  boolean areWanted();

  /**
   * Lets one node at a time read reports from a mailbox or the like. It waits for the store.
   *
   * @param read is given the checkpoint that the last read returned, at first empty. It must return
   *     within two minutes, with one line of up to 200 ASCII characters
   * @return false, with nothing read, if another node is reading or reports are not wanted
   */
  boolean readInTurn(UnaryOperator<String> read);

  /** Says why reports cannot be read, for the log and the advice; null once they can. */
  void problem(@Nullable String text);
}
