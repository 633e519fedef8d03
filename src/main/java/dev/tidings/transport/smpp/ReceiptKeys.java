package dev.tidings.transport.smpp;

import dev.tidings.transport.smpp.RecentIds.Base;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Works out which submission's key a receipt's id stands for.
 *
 * <p>With ids from a counter, most receipts fit a second key by chance, so a fit proves little.
 * What decides is the base that the SMSC is seen to write in, in its responses and in its receipts.
 * Until that is plain, a receipt that fits two submissions names neither.
 *
 * <p>Any thread may call {@link #submitted}, and one thread {@link #of}.
 */
final class ReceiptKeys {
  /** A spelling that alone has fitted so many receipts, and has no rival, settles a tie. */
  private static final int ENOUGH_SOLE_FITS = 3;

  /** Takes in a whole round of the last digit on each side. */
  private static final int NEIGHBOURS = 16;

  private final ReceiptIds configured;
  private final Predicate<String> stored;
  private final RecentIds own = new RecentIds();

  /** Those of {@link #own}, and those that are recalled from the store. */
  private final RecentIds responses = new RecentIds();

  // Some SMSCs write the parameter in one base, and the text in the other.
  private final Evidence ofParameters = new Evidence();
  private final Evidence ofTexts = new Evidence();

  private record Evidence(RecentIds receipts, Map<ReceiptIds, Integer> soleFits) {
    Evidence() {
      this(new RecentIds(), new EnumMap<>(ReceiptIds.class));
    }

    Optional<ReceiptIds> favourite() {
      return soleFits.entrySet().stream()
          .filter(it -> soleFits.size() == 1 && it.getValue() >= ENOUGH_SOLE_FITS)
          .map(Map.Entry::getKey)
          .findFirst();
    }
  }

  ReceiptKeys(ReceiptIds configured, Predicate<String> stored) {
    this.configured = configured;
    this.stored = stored;
  }

  /** Notes the id of a response, and returns its key. */
  String submitted(String providerId) {
    own.add(providerId);
    responses.add(providerId);
    return ReceiptIds.key(providerId);
  }

  /** Whether the receipt's id could still stand for several keys. */
  boolean isInDoubt(ReceiptText receipt) {
    return keys(receipt.providerId(), evidenceFor(receipt)).size() > 1;
  }

  /**
   * The keys that a receipt may be matched by; none if any match could be wrong.
   *
   * @param overtaking whether a submission that began before the receipt came has no id yet
   */
  List<String> of(ReceiptText receipt, boolean overtaking) {
    Evidence evidence = evidenceFor(receipt);
    String id = receipt.providerId();
    evidence.receipts().add(id);
    List<String> keys = keys(id, evidence);
    if (keys.size() <= 1) {
      return keys;
    }
    List<String> fits = keys.stream().filter(this::isKnown).toList();
    for (String fit : fits) {
      if (responses.base() == Base.UNKNOWN) {
        recallResponsesAround(fit);
      }
    }
    keys = keys(id, evidence);
    fits = fits.stream().filter(keys::contains).toList();
    if (fits.isEmpty()) {
      return keys;
    }
    List<String> others = keys.stream().filter(Predicate.not(fits::contains)).toList();
    if (overtaking && others.stream().anyMatch(own::couldGoOnTo)) {
      return List.of();
    }
    return choose(id, fits, evidence);
  }

  private List<String> choose(String id, List<String> fits, Evidence evidence) {
    if (fits.size() > 1) {
      Optional<String> favoured = evidence.favourite().flatMap(it -> it.responseKey(id));
      return favoured.filter(fits::contains).stream().toList();
    }
    spellings(evidence)
        .filter(spelling -> spelling.responseKey(id).filter(fits::contains).isPresent())
        .forEach(spelling -> evidence.soleFits().merge(spelling, 1, Integer::sum));
    return fits;
  }

  private List<String> keys(String id, Evidence evidence) {
    if (ReceiptIds.number(id).isEmpty()) {
      return id.isEmpty() ? List.of() : List.of(id);
    }
    return spellings(evidence).flatMap(it -> it.responseKey(id).stream()).distinct().toList();
  }

  private Stream<ReceiptIds> spellings(Evidence evidence) {
    Base inResponses = responses.base();
    Base inReceipts = evidence.receipts().base();
    return configured.candidates().stream()
        .filter(it -> it == configured || it.allows(inResponses, inReceipts));
  }

  /** A key reaches the store only with its attempt's outcome. */
  private boolean isKnown(String key) {
    return own.contains(key) || stored.test(key);
  }

  /** After a restart, or on a node that has not sent, only the store has seen any responses. */
  private void recallResponsesAround(String key) {
    BigInteger middle = ReceiptIds.number(key).orElseThrow();
    IntStream.rangeClosed(-NEIGHBOURS, NEIGHBOURS)
        .mapToObj(step -> middle.add(BigInteger.valueOf(step)))
        .filter(number -> number.signum() >= 0)
        .map(number -> number.toString(16))
        .filter(this::isKnown)
        .toList()
        .forEach(responses::add);
  }

  private Evidence evidenceFor(ReceiptText receipt) {
    return receipt.idIsParameter() ? ofParameters : ofTexts;
  }
}
