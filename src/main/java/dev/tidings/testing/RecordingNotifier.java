package dev.tidings.testing;

import dev.tidings.Arrival;
import dev.tidings.Cancellation;
import dev.tidings.DeadLetters;
import dev.tidings.Fed;
import dev.tidings.History;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.MessageStatus;
import dev.tidings.Notifier;
import dev.tidings.QueueFullException;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.store.AttemptReport;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Claimed;
import dev.tidings.engine.store.MessageQueue;
import dev.tidings.engine.store.Settlement;
import dev.tidings.engine.store.WindowReport;
import dev.tidings.runtime.Feed;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.spi.Endpoints;
import dev.tidings.spi.Progress;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A notifier that sends nothing and records what it accepts. Thread-safe.
 *
 * <p>It is a {@link TestKit} with one paused notifier, so limits, keys, priority, order,
 * cancelling, dead letters and history give the real answers. A message stays queued until the test
 * ends it. There is no transport to check addresses, templates are not rendered, and transactions
 * and time play no part.
 */
public final class RecordingNotifier implements Notifier {
  private final String name;
  private final Map<String, Message> accepted = new LinkedHashMap<>();
  private TestKit real;
  private int maxQueueSize = 10_000;
  private @Nullable Endpoints endpoints;
  private boolean full;
  private boolean unavailable;

  /** A notifier named {@code test}. */
  public RecordingNotifier() {
    this("test");
  }

  public RecordingNotifier(String name) {
    this.name = Objects.requireNonNull(name, "name");
    real = start(name);
  }

  /** The history of its messages, and of those of the others. */
  public History history(RecordingNotifier... others) {
    List<RecordingNotifier> all =
        Stream.concat(Stream.of(this), Stream.of(others)).distinct().toList();
    return view(
        History.class,
        (proxy, method, arguments) -> {
          History history =
              NotifierRegistry.historyOf(all.stream().map(RecordingNotifier::available).toList());
          Object result = invoke(history, method, arguments);
          all.forEach(RecordingNotifier::roomChanged);
          return result;
        });
  }

  /** Every accepted message, oldest first, even if it has ended or been erased since. */
  public synchronized List<Message> sent() {
    return List.copyOf(accepted.values());
  }

  /** The message that was accepted with this id. */
  public synchronized Optional<Message> message(String id) {
    return Optional.ofNullable(accepted.get(id));
  }

  /** Makes it refuse new messages as a full queue does, or take them again. */
  public synchronized RecordingNotifier full(boolean full) {
    this.full = full;
    roomChanged();
    return this;
  }

  /** Makes it and its history throw {@link StoreUnavailableException}, or work again. */
  public synchronized RecordingNotifier unavailable(boolean unavailable) {
    this.unavailable = unavailable;
    notifyAll();
    return this;
  }

  /** Sets how many messages may be queued at once; 10000 at first. */
  public synchronized RecordingNotifier maxQueueSize(int maxQueueSize) {
    real.registry
        .running(name)
        .engine()
        .set(Map.of("MaxQueueSize", Integer.toString(maxQueueSize)), "the test");
    this.maxQueueSize = maxQueueSize;
    roomChanged();
    return this;
  }

  /**
   * Has {@link #deliverNext} ask these, and make a dead letter of each message with an unknown key.
   */
  public synchronized RecordingNotifier endpoints(Endpoints endpoints) {
    this.endpoints = endpoints;
    return this;
  }

  /** Ends the message that one handler would send next as delivered; empty if none is queued. */
  public synchronized Optional<Message> deliverNext() {
    while (true) {
      Optional<String> id =
          end(any -> true, it -> TestKit.refusal(endpoints, message(it).orElseThrow()));
      if (id.flatMap(real.registry.get(name)::status)
          .filter(it -> it.state() == MessageState.DEAD)
          .isEmpty()) {
        return id.flatMap(this::message);
      }
    }
  }

  /**
   * Repeats {@link #deliverNext} until the queue is empty, and returns the messages in that order.
   */
  public synchronized List<Message> deliverAll() {
    List<Message> delivered = new ArrayList<>();
    for (Optional<Message> next = deliverNext(); next.isPresent(); next = deliverNext()) {
      delivered.add(next.get());
    }
    return delivered;
  }

  /**
   * Ends a queued message as a dead letter.
   *
   * @throws IllegalArgumentException if it is not queued, or still waits for its turn
   */
  public synchronized void fail(String id, String cause) {
    Objects.requireNonNull(cause, "cause");
    if (end(id::equals, any -> cause).isEmpty()) {
      throw new IllegalArgumentException(
          "No queued message has the id " + id + ", or it still waits for its turn under inOrder");
    }
  }

  /** Forgets all messages, keys, dead letters and history. */
  public synchronized void clear() {
    accepted.clear();
    real.close();
    real = start(name);
    maxQueueSize(maxQueueSize);
  }

  @Override
  public String name() {
    return name;
  }

  /** It waits here and not in the queue, since the test needs this object's lock to make room. */
  @Override
  public synchronized String send(Message message, Duration wait) {
    long start = System.nanoTime();
    long patience = Math.max(0, TimeUnit.NANOSECONDS.convert(wait));
    while (true) {
      try {
        return record(call(notifier -> notifier.send(timeless(message))), message);
      } catch (QueueFullException e) {
        if (!awaitChange(patience - (System.nanoTime() - start))) {
          throw e;
        }
      }
    }
  }

  @Override
  public synchronized Optional<String> trySend(Message message) {
    return call(notifier -> notifier.trySend(timeless(message))).map(id -> record(id, message));
  }

  @Override
  public synchronized List<String> sendAll(List<Message> messages) {
    List<String> ids =
        call(
            notifier ->
                notifier.sendAll(messages.stream().map(RecordingNotifier::timeless).toList()));
    for (int i = 0; i < ids.size(); i++) {
      record(ids.get(i), messages.get(i));
    }
    return ids;
  }

  @Override
  public Fed feed(Stream<Message> messages) {
    return Feed.oneByOne(messages, this::send);
  }

  @Override
  public void report(List<Arrival> arrivals) {
    call(
        notifier -> {
          notifier.report(arrivals);
          return true;
        });
  }

  @Override
  public Cancellation cancel(String id) {
    return call(notifier -> notifier.cancel(id));
  }

  @Override
  public Cancellation cancelAbout(String about) {
    return call(notifier -> notifier.cancelAbout(about));
  }

  @Override
  public Notifier outsideTransaction() {
    return this;
  }

  @Override
  public Optional<MessageStatus> status(String id) {
    return call(notifier -> notifier.status(id));
  }

  @Override
  public DeadLetters deadLetters() {
    return view(
        DeadLetters.class,
        (proxy, method, arguments) -> {
          Object result = call(notifier -> invoke(notifier.deadLetters(), method, arguments));
          // As it was given, less the recipients that an erasure has taken.
          return result instanceof Optional<?> found && found.orElse(null) instanceof Message stored
              ? message((String) arguments[0])
                  .map(
                      it ->
                          it.toBuilder().to(stored.to()).cc(stored.cc()).bcc(stored.bcc()).build())
              : result;
        });
  }

  /**
   * Takes the place of the paused handlers, and ends the first due message that is picked.
   *
   * @param causes says, of its id, why it becomes a dead letter; null to deliver it
   */
  private Optional<String> end(
      Predicate<String> picked, Function<String, @Nullable String> causes) {
    MessageQueue queue = real.registry.running(name).queue();
    Deque<WindowReport> reports = new ArrayDeque<>();
    try {
      while (queue.claim(1, 0) instanceof Claim.Window window) {
        Claimed next = window.messages().get(0);
        Settlement end = new Settlement.Released(next, AttemptReport.NONE);
        try {
          if (picked.test(next.id())) {
            String cause = causes.apply(next.id());
            AttemptReport report = new AttemptReport(Progress.NONE, cause == null ? "" : cause);
            end =
                cause == null
                    ? new Settlement.Delivered(next, next.attempts() + 1, report)
                    : new Settlement.Dead(next, next.attempts() + 1, cause, report);
            return Optional.of(next.id());
          }
        } finally {
          reports.push(new WindowReport(window, List.of(end)));
        }
      }
      return Optional.empty();
    } finally {
      queue.record(List.copyOf(reports));
      roomChanged();
    }
  }

  private synchronized <T> T call(Function<Notifier, T> call) {
    var running = available().running(name);
    Supplier<T> work = () -> call.apply(running.sender());
    T result = full ? running.engine().intake().whileFull(work) : work.get();
    roomChanged();
    return result;
  }

  private synchronized NotifierRegistry available() {
    if (unavailable) {
      throw new StoreUnavailableException("Notifier '" + name + "' was made unavailable");
    }
    return real.registry;
  }

  /** Lets a replay job and waiting senders go on. */
  private synchronized void roomChanged() {
    real.time.advanceTo(Instant.now());
    notifyAll();
  }

  /** A repeated key gives an id that is recorded already. */
  private String record(String id, Message message) {
    accepted.putIfAbsent(id, message);
    return id;
  }

  private boolean awaitChange(long nanos) {
    try {
      TimeUnit.NANOSECONDS.timedWait(this, nanos);
      return nanos > 0;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static TestKit start(String name) {
    return TestKit.paused(TestKit.builder().set("notifier." + name + ".Transport", "inbox"));
  }

  private static Message timeless(Message message) {
    message.validate();
    return message.toBuilder().notBefore(null).expiresIn(null).build();
  }

  private static <T> T view(Class<T> type, InvocationHandler calls) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, calls));
  }

  private static Object invoke(Object target, Method method, Object[] arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }
}
