package dev.tidings.store;

import dev.tidings.Arrival;
import dev.tidings.HistoryEntry;
import dev.tidings.engine.lifecycle.AttemptLog;
import dev.tidings.engine.lifecycle.Digests;
import dev.tidings.engine.lifecycle.Event;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.store.EventStore;
import dev.tidings.engine.store.EventStore.Match;
import dev.tidings.engine.store.PendingReceipt;
import dev.tidings.engine.store.StoredEvent;
import dev.tidings.store.UnitOfWork.Locked;
import dev.tidings.store.sql.Dialect.Locking;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the messages that one notifier's receipts are about, and has the life cycle apply them. */
record ReceiptWriter(UnitOfWork unit, String notifier) {
  /** A provider is not taken to use an id again within this time. */
  private static final Duration RECENT = Duration.ofMinutes(1);

  /** Applications that share the tables also share the index, and may be given the same ids. */
  private static final int CANDIDATES = 50;

  /** {@code digest} is that of the provider's key; empty if the receipt names the message's id. */
  private record Fit(String id, String digest) {}

  /** As {@link EventStore#match}. */
  List<Match> apply(List<StoredEvent> receipts, Predicate<StoredEvent> early) {
    List<Optional<Fit>> fits =
        receipts.stream().map(it -> fitOf(Objects.requireNonNull(it.receipt()))).toList();
    List<String> ids =
        fits.stream().flatMap(Optional::stream).map(Fit::id).distinct().sorted().toList();
    Map<String, Locked> rows = unit.lockFree(ids);
    List<String> rest = ids.stream().filter(id -> !rows.containsKey(id)).toList();
    // In this order, since a message goes from the queue to the history and never back.
    List<String> busy = Row.ids(unit.queue().load(rest, Locking.NONE));
    if (!rest.isEmpty()) {
      unit.lockEntries(rest, Locking.SKIP).forEach(row -> rows.put(row.row.id(), row));
    }
    Set<String> locked = new HashSet<>(busy);
    locked.addAll(
        Row.ids(unit.findEntries(rest.stream().filter(id -> !rows.containsKey(id)).toList())));
    List<Match> matches = new ArrayList<>();
    for (int i = 0; i < receipts.size(); i++) {
      Fit fit = fits.get(i).orElse(new Fit("", ""));
      Locked row = rows.get(fit.id());
      if (row != null) {
        matches.add(apply(row, fit, receipts.get(i), early.test(receipts.get(i))));
      } else {
        matches.add(locked.contains(fit.id()) ? Match.LOCKED : Match.NONE);
      }
    }
    return matches;
  }

  /** A provider may use an id again, and then means this application's latest message. */
  Optional<String> newestWith(String digest) {
    int max = unit.storage.isShared() ? CANDIDATES : 1;
    List<List<String>> found = new ArrayList<>();
    Terms.ofDigest(unit.storage.codec.ring(), digest)
        .forEach(term -> found.add(new TermTable(unit.session).ids(term, IdRange.ALL, max)));
    // To the index, the digest of a provider's id is like that of an address.
    found.add(unit.entryIds(new Selector.ByAddress(Set.of(digest)), IdRange.ALL, max));
    List<String> ids = IdRange.merge(found.stream(), max);
    return ids.size() < 2
        ? ids.stream().findFirst()
        : Stream.concat(unit.find(ids).stream(), unit.findEntries(ids).stream())
            .map(Row::id)
            .max(Comparator.naturalOrder());
  }

  private Optional<Fit> fitOf(PendingReceipt receipt) {
    String id = receipt.arrival().id();
    if (id != null) {
      return Optional.of(new Fit(id, "")).filter(it -> Ids.isId(id));
    }
    List<Fit> fits = new ArrayList<>();
    for (String key : Set.copyOf(receipt.keys())) {
      String digest = Digests.ofSubmission(notifier, key);
      unit.storage
          .recentSubmissions
          .idOf(digest)
          .or(() -> newestWith(digest))
          .ifPresent(found -> fits.add(new Fit(found, digest)));
    }
    return fits.size() == 1 ? Optional.of(fits.get(0)) : Optional.empty();
  }

  private Match apply(Locked row, Fit fit, StoredEvent stored, boolean early) {
    PendingReceipt receipt = Objects.requireNonNull(stored.receipt());
    MessageRecord message = row.message();
    AttemptLog.Part part =
        message.log().get().submissions().getOrDefault(fit.digest(), AttemptLog.Part.WHOLE);
    boolean byId = fit.digest().isEmpty();
    if (message.isErased()
        || (byId
            ? !hasHad(message)
            : early && receipt.ownAttempt() && !isExpected(message, part, receipt.arrival()))) {
      return Match.NONE;
    }
    String sender = receipt.ownAttempt() || !byId ? notifier : lastToSend(message);
    unit.apply(
        row,
        new Event.ReceiptCame(receipt.arrival(), sender, part, Instant.ofEpochMilli(stored.at())));
    return Match.FOUND;
  }

  private boolean hasHad(MessageRecord message) {
    return message.notifier().equals(notifier)
        || message.log().get().moves().stream().anyMatch(it -> it.from().equals(notifier));
  }

  /** A fallback that has not begun yet is not what the application's word is about. */
  private static String lastToSend(MessageRecord message) {
    List<HistoryEntry.Attempt> attempts = message.log().get().attempts();
    return message.underWay() || attempts.isEmpty()
        ? message.notifier()
        : attempts.get(attempts.size() - 1).notifier();
  }

  /**
   * Whether the message has lately been sent or awaits its receipt, and this part of it has had no
   * final receipt.
   */
  private boolean isExpected(MessageRecord message, AttemptLog.Part part, Arrival arrival) {
    AttemptLog log = message.log().get();
    Instant lately = Instant.ofEpochMilli(unit.now()).minus(RECENT);
    return arrival.recipient() != null
        || arrival.state() == Arrival.State.COMPLAINED
        || ((message.waits().awaitsReceipt()
                || log.attempts().stream().anyMatch(it -> it.at().isAfter(lately)))
            && log.receipts().stream()
                .noneMatch(
                    it ->
                        it.part().equals(part)
                            && it.notifier().equals(notifier)
                            && it.state() != Arrival.State.UNKNOWN));
  }
}
