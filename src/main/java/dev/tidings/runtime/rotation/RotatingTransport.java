package dev.tidings.runtime.rotation;

import dev.tidings.Message;
import dev.tidings.engine.log.NotifierLog;
import dev.tidings.spi.AddressKind;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A notifier's transport, which can be replaced while it is in use. An attempt ends on the
 * transport that it began on. Any thread may send; one at a time may replace.
 *
 * <p>The lock guards only the fields: no transport is called under it.
 */
public final class RotatingTransport implements Transport {
  private static final Outcome WAIT = Outcome.throttled(Duration.ofMillis(200));

  private final NotifierLog log;
  private final List<Opened> replaced = new ArrayList<>();
  private volatile @Nullable Opened current;
  private boolean held;
  private boolean closed;

  private static final class Opened {
    final Transport transport;
    int attempts;
    boolean closed;

    Opened(Transport transport) {
      this.transport = transport;
    }
  }

  /** It is of no use until it has been given a transport to {@link #use}. */
  RotatingTransport(NotifierLog log) {
    this.log = log;
  }

  public Transport current() {
    return opened().transport;
  }

  /** Gives all further attempts to this transport. */
  void use(Transport next) {
    Opened opened = new Opened(next);
    synchronized (this) {
      if (!closed) {
        if (current != null) {
          replaced.add(current);
        }
        current = opened;
        held = false;
        return;
      }
    }
    close(opened);
  }

  /**
   * Opens a transport in place of the current one, which stays if {@code opener} throws.
   *
   * @return false if attempts must end first. No more start until a later call has succeeded
   */
  boolean replace(Supplier<Transport> opener) {
    if (current().isExclusive()) {
      Opened old = opened();
      if (!hold(old)) {
        return false;
      }
      try {
        // A trial, so that what works is not closed for what cannot be opened.
        close(new Opened(opener.get()));
      } catch (RuntimeException | LinkageError e) {
        resume();
        throw e;
      }
      close(old);
    }
    use(opener.get());
    return true;
  }

  /** Whether a replacement has begun, and messages wait for it to be seen through. */
  synchronized boolean isHeld() {
    return held;
  }

  /** Closes the replaced transports whose attempts have ended. */
  void closeReplaced() {
    List<Opened> idle;
    synchronized (this) {
      idle = replaced.stream().filter(old -> old.attempts == 0).toList();
      replaced.removeAll(idle);
    }
    idle.forEach(this::close);
  }

  @Override
  public Outcome send(Delivery delivery) throws Exception {
    Opened opened;
    synchronized (this) {
      if (held) {
        return WAIT;
      }
      opened = opened();
      opened.attempts++;
    }
    try {
      return opened.transport.send(delivery);
    } finally {
      synchronized (this) {
        opened.attempts--;
      }
    }
  }

  @Override
  public Message prepare(Message message) {
    return current().prepare(message);
  }

  @Override
  public Set<String> namedData() {
    return current().namedData();
  }

  @Override
  public int cost(Delivery delivery) {
    return current().cost(delivery);
  }

  @Override
  public String host(Message message) {
    return current().host(message);
  }

  @Override
  public List<String> destinations(Message message) {
    return current().destinations(message);
  }

  @Override
  public AddressKind addressKind() {
    return current().addressKind();
  }

  @Override
  public void close() {
    List<Opened> all;
    synchronized (this) {
      closed = true;
      all = new ArrayList<>(replaced);
      all.add(opened());
    }
    all.forEach(this::close);
  }

  private synchronized boolean hold(Opened old) {
    held = true;
    return old.attempts == 0;
  }

  private synchronized void resume() {
    held = opened().closed;
  }

  private Opened opened() {
    return Objects.requireNonNull(current);
  }

  private void close(Opened opened) {
    synchronized (this) {
      if (opened.closed) {
        return;
      }
      opened.closed = true;
    }
    try {
      opened.transport.close();
    } catch (RuntimeException | LinkageError e) {
      log.warning("closing its transport threw " + e.getClass().getName());
    }
  }
}
