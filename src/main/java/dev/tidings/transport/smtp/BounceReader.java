package dev.tidings.transport.smtp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tidings.Arrival;
import dev.tidings.StoreUnavailableException;
import dev.tidings.spi.Deadline;
import dev.tidings.spi.ProviderReports;
import dev.tidings.spi.Setting;
import dev.tidings.spi.TransportContext;
import dev.tidings.text.Causes;
import dev.tidings.transport.common.ReceiverFailedException;
import dev.tidings.transport.common.TransportThreads;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.FolderNotFoundException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Turns the reports in a mailbox into receipts, on a thread of its own.
 *
 * <p>Receipts are stored before the checkpoint moves, and the store drops a repeat, so each mail
 * counts once through a crash. A second thread talks to the mailbox: only an interrupt ends that in
 * time, and none must reach the store.
 */
final class BounceReader implements AutoCloseable {
  static final Setting<Duration> INTERVAL =
      Setting.duration("BounceInterval", ChronoUnit.SECONDS, Duration.ofMillis(100)).orElse("1m");

  private static final Logger LOG = Logger.getLogger(BounceReader.class.getName());
  private static final Duration MAX_FETCH = Duration.ofMinutes(1);
  private static final Duration SOON = Duration.ofSeconds(1);
  private static final int FAR_BEHIND = 1000;

  private final TransportContext context;
  private final ProviderReports reports;
  private final BounceMailbox mailbox;
  private final Thread thread;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable Fetch fetch;

  /** The thread's own. */
  private boolean behind;

  /** Checks the settings, and starts to read. */
  BounceReader(TransportContext context) {
    this.context = context;
    reports = context.reports();
    mailbox = new BounceMailbox(context);
    thread = TransportThreads.create(context, "bounces", this::run);
    thread.start();
  }

  @Override
  public void close() {
    closed.countDown();
    Fetch last = fetch;
    if (last != null) {
      last.end();
    }
    TransportThreads.join(thread);
    mailbox.close();
  }

  private void run() {
    Duration interval = context.settings().get(INTERVAL);
    Duration soon = Collections.min(List.of(interval, SOON));
    for (Duration wait = soon; sleep(wait); ) {
      behind = false;
      wait = reports.areWanted() ? interval : soon;
      try {
        reports.readInTurn(this::read);
        wait = behind ? Duration.ZERO : wait;
      } catch (StoreUnavailableException e) {
        LOG.log(Level.FINE, "Bounces wait for the store, whose trouble is logged elsewhere", e);
      } catch (RuntimeException e) {
        problem("could not be read: " + e.getClass().getName());
      }
    }
  }

  private String read(String checkpoint) {
    Fetch next = new Fetch(checkpoint);
    fetch = next;
    Thread fetcher = TransportThreads.create(context, "imap", next.task);
    BounceMailbox.Batch batch;
    try {
      if (closed.getCount() == 0) {
        return checkpoint;
      }
      fetcher.start();
      batch = next.task.get(MAX_FETCH.toNanos(), NANOSECONDS);
    } catch (ExecutionException | TimeoutException | CancellationException e) {
      problem(describe(e));
      return checkpoint;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return checkpoint;
    } finally {
      next.end();
      TransportThreads.join(fetcher);
    }
    List<BounceReport> unmatched = store(batch.reports());
    // A provider's id is stored with its attempt's outcome, which a bounce can overtake.
    if (!unmatched.isEmpty() && batch.unread() == 0) {
      if (!sleep(SOON)) {
        return checkpoint;
      }
      store(unmatched);
    }
    behind = batch.unread() > 0;
    problem(
        batch.unread() > FAR_BEHIND
            ? "has over "
                + FAR_BEHIND
                + " mails that are still to be read, so new bounces come late"
            : null);
    return batch.checkpoint();
  }

  /** Returns those that name no known message. */
  private List<BounceReport> store(List<BounceReport> found) {
    List<BounceReport> unmatched = new ArrayList<>();
    List<ProviderReports.Report> receipts = new ArrayList<>();
    for (BounceReport report : found) {
      List<Arrival> arrivals = report.arrivals(reports::signed, reports::knows);
      arrivals.forEach(it -> receipts.add(ProviderReports.Report.of(it)));
      if (arrivals.isEmpty()) {
        unmatched.add(report);
      }
    }
    reports.receipts(receipts);
    return unmatched;
  }

  private void problem(@Nullable String text) {
    if (closed.getCount() > 0) {
      reports.problem(text == null ? null : "the mailbox " + mailbox + " " + text);
    }
  }

  /** The server's own words are left out, since they might quote the login or a mail. */
  private static String describe(Exception failure) {
    Throwable cause = failure.getCause();
    if (cause == null) {
      return "did not answer in time";
    } else if (cause instanceof AuthenticationFailedException) {
      return "refused the login";
    } else if (cause instanceof FolderNotFoundException) {
      return "does not exist";
    } else if (cause instanceof ReceiverFailedException) {
      return "needs a token. " + cause.getMessage();
    }
    Throwable root = Causes.root(cause);
    return root instanceof GeneralSecurityException
        ? "has no trusted certificate; check BounceUrl and CaFile"
        : "failed with " + root.getClass().getSimpleName();
  }

  /** Returns false once it is to end. */
  private boolean sleep(Duration time) {
    try {
      return !closed.await(time.toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** One read of the mailbox, which any thread can end. */
  private final class Fetch implements Deadline {
    private final long endNanos = System.nanoTime() + MAX_FETCH.toNanos();
    private final FutureTask<BounceMailbox.Batch> task;
    private volatile AutoCloseable abort = () -> {};

    Fetch(String checkpoint) {
      task = new FutureTask<>(() -> mailbox.read(checkpoint, this));
    }

    @Override
    public Duration remaining() {
      return Duration.ofNanos(Math.max(0, endNanos - System.nanoTime()));
    }

    @Override
    public void onExpiry(AutoCloseable abort) {
      this.abort = abort;
    }

    void end() {
      try {
        if (task.cancel(true)) {
          abort.close();
        }
      } catch (Exception e) {
        LOG.log(Level.FINEST, "The request for a token had ended already", e);
      }
    }
  }
}
