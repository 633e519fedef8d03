package dev.tidings.engine;

import dev.tidings.Cancellation;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.delivery.Safeguards;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.stats.Counts;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.thread.Platform;
import dev.tidings.engine.tuning.Tuning;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Settings;
import dev.tidings.spi.Transport;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Staged;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** One notifier in a {@link Simulation}, with a receiver that the test scripts. */
public final class Rehearsal {
  public final Heard heard = new Heard();
  public final List<Attempt> attempts = new ArrayList<>();
  public final Engine engine;
  public Transport receiver = delivery -> Outcome.delivered();

  private final Simulation time;
  private final String name;
  private final MessageStore storage;

  /** A call of the transport. */
  public record Attempt(long at, Delivery delivery) {}

  /** Makes the engine, with settings such as {@code ThreadCount=2; CircuitBreaker=true}. */
  public Rehearsal(
      String name, Simulation time, Platform platform, MessageStore storage, String settings) {
    this(name, time, platform, storage, storage.open(name), settings);
  }

  /** The same, where the engine sees its part of {@code storage} as {@code store}. */
  Rehearsal(
      String name,
      Simulation time,
      Platform platform,
      MessageStore storage,
      Store store,
      String settings) {
    this.time = time;
    this.name = name;
    this.storage = storage;
    Map<String, String> values = settings(settings);
    boolean breaker = Boolean.parseBoolean(values.remove("CircuitBreaker"));
    Map<String, String> kept = new HashMap<>(values);
    kept.keySet().removeIf(it -> Retention.SETTINGS.stream().noneMatch(s -> s.name().equals(it)));
    values.keySet().removeAll(kept.keySet());
    Safeguards safeguards =
        new Safeguards(name, breaker, List.of("s3cret-token"), store.settings(), time);
    engine =
        new Engine(
            PlainParts.of(
                name,
                Tuning.DEFAULTS.with(values),
                Duration.ofSeconds(30),
                Retention.from(Settings.parse("", Retention.SETTINGS, kept)),
                store,
                tuning -> safeguards.around(new Scripted(), tuning),
                heard),
            platform);
  }

  public Rehearsal start() {
    engine.start(CompletableFuture.completedStage(true));
    time.settle();
    return this;
  }

  public static Map<String, String> settings(String text) {
    Map<String, String> values = new HashMap<>();
    for (String pair : text.split(";", -1)) {
      int equals = pair.indexOf('=');
      if (equals > 0) {
        values.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
      }
    }
    return values;
  }

  public static List<Envelope> envelopes(Message... messages) {
    return List.of(messages).stream().map(message -> new Envelope(message, Map.of())).toList();
  }

  public static Message.Builder text(String text) {
    return Message.to("ann").text(text);
  }

  /** The id, or null if the queue was full. */
  public String send(Message.Builder message) {
    return add(message.build()).ids().stream().findFirst().orElse(null);
  }

  public Intake.Answer add(Message... messages) {
    return engine.intake().add(storage.autoCommit(), envelopes(messages), Duration.ZERO);
  }

  /** Sends in a transaction that stays open. Null if the queue was full. */
  public Staged<List<String>> stage(Message message) {
    Staged<List<String>> staged =
        Staged.in(storage, it -> engine.intake().add(it, envelopes(message), Duration.ZERO).ids());
    if (staged.result().isEmpty()) {
      staged.abort();
      return null;
    }
    return staged;
  }

  public Cancellation cancel(String id) {
    return storage.autoCommit().cancel(new Selector.ById(id, name));
  }

  public Cancellation cancelAbout(String about) {
    return storage.autoCommit().cancel(new Selector.ByMatter(about, name));
  }

  public List<String> send(int count) {
    return IntStream.range(0, count).mapToObj(i -> send(text("m" + i))).toList();
  }

  public void set(String settings) {
    engine.set(settings(settings), "a test");
  }

  public void stop(int seconds) {
    engine.beginStop(Duration.ofSeconds(seconds));
    engine.awaitStop();
  }

  public MessageState state(String id) {
    return engine.status(id).orElseThrow().state();
  }

  public Counts counts() {
    return engine.counts();
  }

  public int size() {
    return engine.reading().queueSize();
  }

  public List<String> attemptedIds() {
    return attempts.stream().map(attempt -> attempt.delivery().id()).toList();
  }

  public List<Long> attemptTimes() {
    return attempts.stream().map(Attempt::at).toList();
  }

  /** A receiver that takes this long, and then has the message. */
  public Transport taking(long millis) {
    return delivery -> {
      time.advance(millis);
      return Outcome.delivered();
    };
  }

  /** A receiver that answers only to an interrupt, or after an hour. */
  public Transport silent() {
    return delivery -> {
      for (int i = 0; i < 360_000 && !Thread.currentThread().isInterrupted(); i++) {
        time.advance(10);
      }
      throw new InterruptedException();
    };
  }

  private final class Scripted implements Transport {
    @Override
    public Outcome send(Delivery delivery) throws Exception {
      attempts.add(new Attempt(time.elapsed(), delivery));
      return receiver.send(delivery);
    }

    @Override
    public int cost(Delivery delivery) {
      return receiver.cost(delivery);
    }

    @Override
    public String host(Message message) {
      return receiver.host(message);
    }
  }
}
