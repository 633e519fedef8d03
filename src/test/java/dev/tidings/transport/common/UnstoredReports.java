package dev.tidings.transport.common;

import dev.tidings.Arrival;
import dev.tidings.NotifierEvent;
import dev.tidings.spi.ProviderReports;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reports with no store behind them, for a transport's own tests. Each is raised at once. */
public final class UnstoredReports implements ProviderReports {
  private final Map<String, Submission> submissions = new ConcurrentHashMap<>();
  private final String notifier;
  private String checkpoint = "";
  private final Consumer<NotifierEvent> events;

  private record Submission(@Nullable String id, int part, int parts) {}

  public UnstoredReports(String notifier, Consumer<NotifierEvent> events) {
    this.notifier = notifier;
    this.events = events;
  }

  @Override
  public void submitted(String id, String key, int part, int parts) {
    submissions.put(key, new Submission(id, part, parts));
  }

  /** With no store there is no key. */
  @Override
  public String signed(String id) {
    return id + "." + "0".repeat(32);
  }

  @Override
  public boolean knows(String key) {
    return submissions.containsKey(key);
  }

  @Override
  public void receipts(List<Report> reports) {
    for (Report report : reports) {
      Arrival it = report.arrival();
      List<Submission> fits =
          report.keys().stream().map(submissions::get).filter(Objects::nonNull).distinct().toList();
      Submission fit =
          it.id() == null && fits.size() == 1 ? fits.get(0) : new Submission(it.id(), 0, 0);
      if (it.state() != Arrival.State.UNKNOWN) {
        events.accept(
            new NotifierEvent.Receipt(
                notifier,
                fit.id(),
                Objects.requireNonNullElse(it.providerId(), ""),
                it.state(),
                it.status(),
                fit.part(),
                fit.parts(),
                it.recipient(),
                null,
                null));
      }
    }
  }

  @Override
  public void reply(String from, String to, String text) {
    events.accept(new NotifierEvent.Reply(notifier, from, to, text));
  }

  /** Nothing serves these URLs. */
  @Override
  public UnaryOperator<String> receiptUrls(BiFunction<String, String, Optional<Arrival>> judge) {
    return id -> "http://localhost/receipts/" + id;
  }

  @Override
  public boolean areWanted() {
    return true;
  }

  @Override
  public synchronized boolean readInTurn(UnaryOperator<String> read) {
    checkpoint = read.apply(checkpoint);
    return true;
  }

  @Override
  public void problem(@Nullable String text) {}
}
