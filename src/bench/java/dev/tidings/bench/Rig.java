package dev.tidings.bench;

import dev.tidings.Message;
import dev.tidings.Notifier;
import dev.tidings.engine.stats.Count;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One notifier on a new store, with a receiver that keeps a {@link Ledger}. */
public final class Rig implements AutoCloseable {
  /** The size of a call to {@code sendAll}. */
  static final int BATCH = 500;

  /** The warm-up reaches it, so each timed message also costs the trimming of one entry. */
  static final String MAX_HISTORY = "20000";

  private static final String ACTOR = "benchmark";

  final Ledger ledger = new Ledger();
  final Notifier notifier;

  private final Scratch data = Scratch.create();
  private final Application application;

  /** A receiver that takes no time. */
  public Rig(Map<String, String> settings) throws IOException {
    this(settings, () -> {}, null);
  }

  /** Settings go by their bare names. The store is {@code database} if there is one. */
  public Rig(Map<String, String> settings, Work receiver, @Nullable DataSource database)
      throws IOException {
    Transport transport =
        delivery -> {
          receiver.run();
          ledger.receive(Objects.requireNonNull(delivery.message().text()));
          return Outcome.delivered();
        };
    Map<String, String> all = new HashMap<>(settings);
    all.putIfAbsent("MaxHistory", MAX_HISTORY);
    if (database != null) {
      all.put("Store", "jdbc/bench");
    }
    application = new Application(data.folder(), 1, all, transport, database);
    notifier = application.notifier();
  }

  /** Sends the messages from 0 up to {@code count} by {@code sendAll}. */
  public void sendInBatches(int count) {
    sendInBatches(notifier, count, Ledger::message);
  }

  static void sendInBatches(Notifier notifier, int count, IntFunction<Message> message) {
    for (int from = 0; from < count; from += BATCH) {
      int to = Math.min(count, from + BATCH);
      notifier.sendAll(IntStream.range(from, to).mapToObj(message).toList());
    }
  }

  /** The rate at which producers' calls of {@code send} reach the receiver. */
  double rateOfSends(int producers, int count) throws Exception {
    return rate(
        count,
        () ->
            Work.inParallel(
                producers, count, i -> notifier.send(Ledger.message(i), Work.PATIENCE)));
  }

  /** The rate until the receiver has all. It returns once the store has recorded that. */
  public double rate(int count, Work sending) throws Exception {
    double rate = ledger.rate(count, sending);
    settle();
    return rate;
  }

  /** Times {@code sending} with the handlers paused, and then lets them deliver it. */
  double secondsToStore(int count, Work sending) throws Exception {
    ledger.expect(count);
    pause();
    double seconds = Work.seconds(sending);
    resume();
    settle();
    return seconds;
  }

  /** Waits until the receiver has all that the ledger expects, and the store has recorded it. */
  void settle() {
    ledger.settle();
    Work.await(ledger.received(), this::delivered);
  }

  long delivered() {
    return application.engine().counts().get(Count.DELIVERED);
  }

  int size() {
    return application.engine().reading().queueSize();
  }

  /** Returns once every handler has handed its window back. */
  public void pause() {
    application.engine().pause(ACTOR);
    Work.await(0, () -> -application.engine().reading().busyHandlers());
    Work.await(ledger.received(), this::delivered);
  }

  public void resume() {
    application.engine().resume(ACTOR);
  }

  @Override
  public void close() throws IOException {
    application.close();
    data.close();
  }
}
