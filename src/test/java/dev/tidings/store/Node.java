package dev.tidings.store;

import dev.tidings.engine.Engine;
import dev.tidings.engine.Heard;
import dev.tidings.engine.Intake;
import dev.tidings.engine.PlainParts;
import dev.tidings.engine.ThreadScheduler;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.tuning.Tuning;
import dev.tidings.spi.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One notifier at work on a store, with real threads and real time. */
public final class Node implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  public final Engine engine;
  private final MessageStore storage;
  private final ThreadScheduler scheduler = new ThreadScheduler();

  public Node(Store store, Map<String, String> settings, Transport transport) {
    storage = Messages.storageOf(store);
    Tuning tuning = Tuning.DEFAULTS.with(settings);
    engine =
        new Engine(
            PlainParts.of(
                "mail",
                tuning,
                TIMEOUT,
                Retention.DEFAULTS,
                store,
                live -> transport,
                Heard.NOBODY),
            scheduler.platform());
    engine.start(CompletableFuture.completedStage(true));
  }

  /** Null if the queue is full. */
  public List<String> add(List<Envelope> envelopes) {
    Intake.Answer answer = engine.intake().add(storage.autoCommit(), envelopes, Duration.ZERO);
    return answer.refusal() == null ? answer.ids() : null;
  }

  @Override
  public void close() {
    engine.beginStop(TIMEOUT);
    engine.awaitStop();
    scheduler.close();
  }
}
