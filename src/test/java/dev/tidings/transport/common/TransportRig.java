package dev.tidings.transport.common;

import dev.tidings.Message;
import dev.tidings.NotifierEvent;
import dev.tidings.spi.Deadline;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Opens a transport and makes attempts on it, with deadlines that act as the engine's do. */
public final class TransportRig implements AutoCloseable {
  private final List<NotifierEvent> events = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Duration timeout;
  private final Transport transport;

  public TransportRig(TransportFactory factory, Map<String, String> settings) {
    this(factory, settings, Duration.ofSeconds(30));
  }

  public TransportRig(TransportFactory factory, Map<String, String> settings, Duration timeout) {
    this(factory, settings, timeout, Executors.defaultThreadFactory());
  }

  public TransportRig(
      TransportFactory factory,
      Map<String, String> settings,
      Duration timeout,
      ThreadFactory threads) {
    this.timeout = timeout;
    Settings parsed = Settings.parse("notifier.test.", factory.settings(), settings);
    transport =
        factory.open(
            new TransportContext(
                "test",
                parsed,
                timeout,
                threads,
                events::add,
                new UnstoredReports("test", events::add),
                null,
                any -> true));
  }

  /** A factory with the settings of {@code real}, whose transport the test puts together. */
  public static TransportFactory opening(
      TransportFactory real, Function<TransportContext, Transport> open) {
    return new TransportFactory() {
      @Override
      public List<Setting<?>> settings() {
        return real.settings();
      }

      @Override
      public Transport open(TransportContext context) {
        return open.apply(context);
      }
    };
  }

  /** Threads that do nothing until {@code gate} completes, as if a name server did not answer. */
  public static ThreadFactory threadsHeldBy(CompletableFuture<Void> gate) {
    return task ->
        new Thread(
            () -> {
              gate.join();
              task.run();
            });
  }

  public Transport transport() {
    return transport;
  }

  public List<NotifierEvent> events() {
    return events;
  }

  /** What a message's first attempt counts toward {@code RateLimit}. */
  public int cost(Message message) {
    Deadline unused = new TimedDeadline(System.nanoTime());
    return transport.cost(
        new Delivery("msg_1", message, 1, null, Progress.NONE, Map.of(), unused, "msg_1"));
  }

  /** The first attempt at a message with the id {@code msg_1}. */
  public Outcome send(Message message) throws Exception {
    return send("msg_1", message, 1, Progress.NONE);
  }

  public Outcome send(String id, Message message, int attempt, Progress progress) throws Exception {
    message.validate();
    Message prepared = transport.prepare(message);
    Instant expiry = message.expiresIn() == null ? null : Instant.now().plus(message.expiresIn());
    TimedDeadline deadline = new TimedDeadline(System.nanoTime() + timeout.toNanos());
    Future<?> alarm = timer.schedule(deadline::expire, timeout.toNanos(), TimeUnit.NANOSECONDS);
    try {
      return transport.send(
          new Delivery(id, prepared, attempt, expiry, progress, Map.of(), deadline, id));
    } finally {
      alarm.cancel(false);
      deadline.end();
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
    transport.close();
  }

  private static final class TimedDeadline implements Deadline {
    private final Thread thread = Thread.currentThread();
    private final long endNanos;
    private AutoCloseable abort = () -> {};
    private boolean expired;
    private boolean ended;

    TimedDeadline(long endNanos) {
      this.endNanos = endNanos;
    }

    @Override
    public Duration remaining() {
      return Duration.ofNanos(Math.max(0, endNanos - System.nanoTime()));
    }

    @Override
    public synchronized void onExpiry(AutoCloseable abort) {
      this.abort = abort;
      if (expired) {
        expire();
      }
    }

    synchronized void expire() {
      if (!ended) {
        expired = true;
        thread.interrupt();
        try {
          abort.close();
        } catch (Exception e) {
          throw new AssertionError(e);
        }
      }
    }

    synchronized void end() {
      ended = true;
      Thread.interrupted();
    }
  }
}
