package dev.tidings.transport.smpp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tidings.Arrival;
import dev.tidings.spi.ProviderReports;
import dev.tidings.spi.ProviderReports.Report;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Notes what has been submitted, and finds the submission that a receipt is about. Handlers submit,
 * and one thread asks for receipts.
 */
final class Submissions {
  private static final int MAX_RECENT = 4096;

  /** For a response that a receipt overtook. Short, as an SMSC may hold it until it is answered. */
  private static final Duration WAIT_FOR_RESPONSES = Duration.ofMillis(250);

  private final SmppSettings account;
  private final ProviderReports reports;
  private final ReceiptKeys keys;

  // Guarded by this.
  private final NavigableSet<Long> unanswered = new TreeSet<>();
  private long lastTicket;

  /** A key reaches the store only with its attempt's outcome, and a receipt can come sooner. */
  private final Set<String> recent = Collections.synchronizedSet(new LinkedHashSet<>());

  /** The submissions that had begun at one moment. */
  record Mark(long lastTicket, long nanos) {}

  Submissions(SmppSettings account, ProviderReports reports) {
    this.account = account;
    this.reports = reports;
    keys = new ReceiptKeys(account.receiptIds(), reports::knows);
  }

  /** Starts a submission, and returns the ticket to {@link #end} it with. */
  synchronized long begin() {
    unanswered.add(++lastTicket);
    return lastTicket;
  }

  /** Its second key holds its number, so that other nodes know that too, and after a restart. */
  void accepted(String id, String providerId, String number, int part, int parts) {
    String key = keys.submitted(providerId);
    reports.submitted(id, key, part, parts);
    reports.submitted(id, withNumber(key, number), part, parts);
    synchronized (recent) {
      recent.add(withNumber(key, number));
      if (recent.size() > MAX_RECENT) {
        recent.remove(recent.iterator().next());
      }
    }
  }

  synchronized void end(long ticket) {
    unanswered.remove(ticket);
    notifyAll();
  }

  synchronized Mark mark() {
    return new Mark(lastTicket, System.nanoTime());
  }

  /** The receipt in a message that came at the mark; null if it is a handset's text. */
  @Nullable Report receiptIn(IncomingMessage message, Mark mark) throws InterruptedException {
    ReceiptText receipt = message.receipt();
    List<String> fits = List.of();
    if (message.isMarkedAsReceipt()) {
      fits = keys.of(receipt, /* overtaking= */ keys.isInDoubt(receipt) && !awaitResponses(mark));
    } else if (message.readsLikeReceipt()) {
      fits = keysSentToSender(message, receipt);
      if (fits.isEmpty()) {
        boolean unused = awaitResponses(mark);
        fits = keysSentToSender(message, receipt);
      }
    }
    if (fits.isEmpty() && !message.isMarkedAsReceipt()) {
      return null;
    }
    Arrival.State state = message.isInterim() ? Arrival.State.UNKNOWN : receipt.state();
    return new Report(
        Arrival.ofProviderId(receipt.providerId(), state).status(receipt.status()), fits);
  }

  /**
   * Not every SMSC marks its receipts, but any handset can text what reads like one. So it counts
   * only for a submission to the number that it comes from.
   */
  private List<String> keysSentToSender(IncomingMessage message, ReceiptText receipt) {
    String number = message.from(account.sms());
    return account.receiptIds().candidates().stream()
        .flatMap(spelling -> spelling.responseKey(receipt.providerId()).stream())
        .distinct()
        .filter(
            key ->
                recent.contains(withNumber(key, number)) || reports.knows(withNumber(key, number)))
        .toList();
  }

  /** Waits for the submissions that had begun at the mark, and tells whether they have ended. */
  private synchronized boolean awaitResponses(Mark mark) throws InterruptedException {
    while (unanswered.floor(mark.lastTicket()) != null) {
      long left = mark.nanos() + WAIT_FOR_RESPONSES.toNanos() - System.nanoTime();
      if (left <= 0) {
        return false;
      }
      NANOSECONDS.timedWait(this, left);
    }
    return true;
  }

  /** No id that is read from a receipt's text has a space, so none can name this key. */
  private static String withNumber(String key, String number) {
    return key + " to " + number.replaceFirst("^(\\+|00)", "");
  }
}
