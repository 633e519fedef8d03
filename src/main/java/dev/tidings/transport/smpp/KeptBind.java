package dev.tidings.transport.smpp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tidings.spi.ProviderReports;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.AccountFault;
import dev.tidings.transport.common.TransportThreads;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one {@link Link} bound for all handlers, and while they are idle, for receipts.
 *
 * <p>Only the keeper thread binds, so there is one reconnect at a time; it is also the link's
 * writer. Handlers that find no link share the outcome of the next bind, or of the last one if that
 * refused the account: providers lock an account that keeps trying a wrong password.
 */
final class KeptBind {
  private static final Logger LOG = Logger.getLogger(KeptBind.class.getName());

  /**
   * From the start of one bind to the next. It doubles while binds fail, but a waiting handler cuts
   * it short.
   */
  private static final Duration MIN_GAP = Duration.ofSeconds(1);

  private static final Duration MAX_GAP = Duration.ofMinutes(1);
  private static final Duration RECHECK = Duration.ofMillis(100);

  private final SmppSettings account;
  private final TransportContext context;
  private final BiConsumer<Link, Pdu> incoming;
  private final Thread keeper;
  private final Semaphore demand = new Semaphore(0);

  // Guarded by this.
  private CompletableFuture<Link> nextBind = new CompletableFuture<>();
  private @Nullable Link newest;
  private @Nullable String accountRefusal;
  private boolean bound;
  private boolean closed;

  /** The keeper's own: the failure last logged, so that an outage is not a line a second. */
  private String logged = "";

  KeptBind(SmppSettings account, TransportContext context, BiConsumer<Link, Pdu> incoming) {
    this.account = account;
    this.context = context;
    this.incoming = incoming;
    keeper = TransportThreads.create(context, "smpp-keeper", this::keep);
  }

  void start() {
    keeper.start();
  }

  /** The bound link, or else the next one. */
  Link link(Duration limit) throws IOException, InterruptedException, TimeoutException {
    CompletableFuture<Link> next;
    synchronized (this) {
      if (bound && newest != null && newest.isOpen() && !newest.isOutdated()) {
        return newest;
      } else if (accountRefusal != null) {
        throw new IOException(accountRefusal);
      }
      next = nextBind;
      demand.release();
    }
    try {
      return next.get(limit.toNanos(), NANOSECONDS);
    } catch (ExecutionException e) {
      throw new IOException(e.getCause() == null ? null : e.getCause().getMessage(), e);
    }
  }

  /** Unbinds, and waits for both threads to end. */
  void close() {
    Link last;
    synchronized (this) {
      closed = true;
      last = newest;
    }
    boolean interrupted = Thread.interrupted();
    try {
      if (last != null) {
        last.unbind(TransportThreads.CLOSE_WAIT);
      }
    } catch (IOException | TimeoutException e) {
      LOG.fine(() -> prefix() + " did not confirm the unbind");
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (last != null) {
      last.close("the notifier has stopped");
    }
    keeper.interrupt();
    TransportThreads.join(keeper);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void keep() {
    Duration gap = MIN_GAP;
    try {
      boolean demanded = false;
      for (Link link = newLink(demanded); link != null; link = newLink(demanded)) {
        long start = System.nanoTime();
        gap = serve(link) ? MIN_GAP : Collections.min(List.of(gap.multipliedBy(2), MAX_GAP));
        NANOSECONDS.sleep(start + MIN_GAP.toNanos() - System.nanoTime());
        demanded = demand.tryAcquire(start + gap.toNanos() - System.nanoTime(), NANOSECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      synchronized (this) {
        nextBind.completeExceptionally(new IOException("the notifier has stopped"));
      }
    }
  }

  /**
   * While reports are not wanted, only a message to send is a reason to bind. So a start binds
   * once, when the store has been read, and a copy of a store does not take the account's only
   * bind.
   */
  private @Nullable Link newLink(boolean demanded) throws InterruptedException {
    synchronized (this) {
      bound = false;
      accountRefusal = null;
    }
    ProviderReports reports = context.reports();
    boolean needed = demanded;
    while (!needed && !reports.areWanted() && !isClosed()) {
      needed = demand.tryAcquire(RECHECK.toNanos(), NANOSECONDS);
    }
    synchronized (this) {
      BooleanSupplier receives = () -> account.receipts() && reports.areWanted();
      newest = closed ? null : new Link(account, context.sendTimeout(), receives, incoming);
      return newest;
    }
  }

  /** Runs a link to its end, and tells whether it was ever bound. */
  private boolean serve(Link link) throws InterruptedException {
    Thread reader = null;
    boolean accountRefused = false;
    try {
      reader = startReader(link);
      Pdu response = link.awaitBind();
      if (response.status() != 0) {
        accountRefused = AccountFault.ofSmpp(response.status()).isPresent();
        throw new IOException("it refused the bind with " + response.describeStatus());
      }
      takeWaiters(true, null).complete(link);
      LOG.info(() -> prefix() + " is bound");
      logged = "";
      link.write();
      warn("lost its bind: " + link.endCause());
      return true;
    } catch (IOException e) {
      takeWaiters(false, accountRefused ? e.getMessage() : null).completeExceptionally(e);
      warn("is not bound: " + e.getMessage());
      return false;
    } finally {
      link.close("the connection was given up");
      if (reader != null) {
        TransportThreads.join(reader);
      }
    }
  }

  private Thread startReader(Link link) throws IOException {
    try {
      Thread reader = TransportThreads.create(context, "smpp-reader", link::read);
      reader.start();
      return reader;
    } catch (RuntimeException | OutOfMemoryError e) {
      throw new IOException("this server gave no thread for the connection", e);
    }
  }

  private synchronized CompletableFuture<Link> takeWaiters(
      boolean bound, @Nullable String accountRefusal) {
    CompletableFuture<Link> waiters = nextBind;
    nextBind = new CompletableFuture<>();
    this.bound = bound;
    this.accountRefusal = accountRefusal;
    demand.drainPermits();
    return waiters;
  }

  private void warn(String problem) {
    if (!isClosed() && !problem.equals(logged)) {
      logged = problem;
      LOG.warning(prefix() + " " + problem);
    }
  }

  private synchronized boolean isClosed() {
    return closed;
  }

  private String prefix() {
    return "Notifier '" + context.notifier() + "': SMSC " + account;
  }
}
