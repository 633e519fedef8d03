package dev.tidings.engine;

import dev.tidings.Arrival;
import dev.tidings.NotifierEvent;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.event.EventPump;
import dev.tidings.engine.handler.RunningAttempts;
import dev.tidings.engine.log.NotifierLog;
import dev.tidings.engine.store.AttemptReport;
import dev.tidings.engine.store.PendingReceipt;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.store.StoredEvent;
import dev.tidings.engine.thread.Clock;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.ProviderReports;
import dev.tidings.spi.ProviderReports.Report;
import dev.tidings.text.Spelling;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The one way in for all that is said of one notifier's messages after they have gone. Thread-safe.
 */
public final class Receipts implements ProviderReports {
  private static final String READER = "reader";
  private static final long READER_LEASE_MILLIS = Duration.ofMinutes(2).toMillis();

  /** So many share a transaction. */
  private static final int BATCH = 250;

  private final String notifier;
  private final RunningAttempts attempts;
  private final Store store;
  private final EventPump events;
  private final StoreEnvironment environment;
  private final Clock clock;
  private final IdSigner signer;
  private volatile @Nullable UnaryOperator<String> urls;
  private volatile @Nullable BiFunction<String, String, Optional<Arrival>> judge;
  private volatile @Nullable String problem;

  Receipts(
      String notifier,
      RunningAttempts attempts,
      Store store,
      EventPump events,
      StoreEnvironment environment,
      Clock clock) {
    this.notifier = notifier;
    this.attempts = attempts;
    this.store = store;
    this.events = events;
    this.environment = environment;
    this.clock = clock;
    signer = new IdSigner(store);
  }

  /** Names what makes a message's callback URL of its id. Call it before a transport is opened. */
  public void makeUrlsBy(UnaryOperator<String> urls) {
    this.urls = urls;
  }

  /** Stores the application's own word. */
  public void report(List<Arrival> arrivals) {
    receive(
        arrivals.stream().map(it -> new PendingReceipt(it, Report.of(it).keys(), false)).toList());
  }

  /**
   * Stores what a callback to a message's URL says. Returns false if its transport takes none. A
   * copy that may send takes these too, since another environment's come to that one's URL.
   */
  public boolean calledBack(String id, String request) {
    BiFunction<String, String, Optional<Arrival>> known = judge;
    if (known == null) {
      return false;
    } else if (environment.refusal() != null) {
      requireWanted();
    }
    known.apply(id, request).ifPresent(it -> store(List.of(Report.of(it))));
    return true;
  }

  /** Why receipts cannot be read just now; null if nothing is known against it. */
  @Nullable String problem() {
    return problem;
  }

  @Override
  public void submitted(String id, String key, int part, int parts) {
    // A blank key would fit every receipt that has no id.
    if (!key.isBlank()) {
      attempts.submitted(id, new AttemptReport.Submission(key, part, parts));
    }
  }

  @Override
  public String signed(String id) {
    return signer.signed(id);
  }

  @Override
  public boolean knows(String key) {
    return store.events().knows(key);
  }

  @Override
  public void receipts(List<Report> reports) {
    requireWanted();
    store(reports);
  }

  private void store(List<Report> reports) {
    receive(reports.stream().map(it -> new PendingReceipt(it.arrival(), it.keys(), true)).toList());
  }

  @Override
  public void reply(String from, String to, String text) {
    requireWanted();
    events.store(new NotifierEvent.Reply(notifier, from, to, text));
  }

  @Override
  public UnaryOperator<String> receiptUrls(BiFunction<String, String, Optional<Arrival>> judge) {
    UnaryOperator<String> known = urls;
    if (known == null) {
      throw new InvalidSettingException(
          "tidings.PublicUrl is not set, but notifier '"
              + notifier
              + "' gives its provider a URL for receipts");
    }
    this.judge = judge;
    return known;
  }

  @Override
  public boolean areWanted() {
    return environment.isOurs();
  }

  /** The property has the end of the lease, its holder and the checkpoint, with spaces between. */
  @Override
  public boolean readInTurn(UnaryOperator<String> read) {
    if (!areWanted()) {
      return false;
    }
    String holder = UUID.randomUUID().toString();
    String[] turn =
        parts(
            store
                .settings()
                .updateProperty(
                    READER,
                    (now, text) -> {
                      long until = Long.parseLong(parts(text)[0]);
                      // A lease that ends later than a new one would is from before the clock was
                      // set back.
                      boolean free = until <= now || until > now + READER_LEASE_MILLIS;
                      return free
                          ? (now + READER_LEASE_MILLIS) + " " + holder + " " + parts(text)[2]
                          : text;
                    }));
    if (!turn[1].equals(holder)) {
      return false;
    }
    try {
      turn[2] = read.apply(turn[2]);
    } finally {
      store
          .settings()
          .updateProperty(
              READER, (now, text) -> parts(text)[1].equals(holder) ? "0 - " + turn[2] : text);
    }
    return true;
  }

  @Override
  public void problem(@Nullable String text) {
    String line = text == null ? null : Spelling.oneLine(text, 300);
    if (line != null && !line.equals(problem)) {
      new NotifierLog(notifier).warning("its receipts cannot be read: " + line);
    }
    problem = line;
  }

  private void receive(List<PendingReceipt> receipts) {
    for (int from = 0; from < receipts.size(); from += BATCH) {
      List<StoredEvent> batch =
          receipts.subList(from, Math.min(receipts.size(), from + BATCH)).stream()
              .map(it -> StoredEvent.of(it.unmatched(notifier), clock.millis(), it))
              .toList();
      int pending = store.events().receive(batch);
      if (pending > 0) {
        events.stored(pending);
      }
    }
  }

  private void requireWanted() {
    if (!areWanted()) {
      throw new StoreUnavailableException("The store is not known to be this environment's");
    }
  }

  private static String[] parts(String property) {
    return (property.isEmpty() ? "0 - " : property).split(" ", 3);
  }
}
