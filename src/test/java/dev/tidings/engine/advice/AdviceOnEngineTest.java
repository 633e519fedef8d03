package dev.tidings.engine.advice;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.Message;
import dev.tidings.NotifierEvent;
import dev.tidings.engine.Engine;
import dev.tidings.engine.Heard;
import dev.tidings.engine.PlainParts;
import dev.tidings.engine.ThreadScheduler;
import dev.tidings.engine.event.NotifierListener;
import dev.tidings.engine.stats.Count;
import dev.tidings.engine.stats.Counts;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.tuning.Tuning;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import dev.tidings.store.MessageStore;
import dev.tidings.store.sql.embedded.MemoryStores;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real engine, on real threads, with 40 messages a second offered to a queue of 100. */
@Tag("slow")
class AdviceOnEngineTest {
  private final MessageStore storage = MemoryStores.open(Clock.SYSTEM, null);
  private static final Transport SLOW =
      delivery -> {
        Thread.sleep(80);
        return Outcome.delivered();
      };

  private final ThreadScheduler scheduler = new ThreadScheduler();
  private final ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
  private final Watching heard = new Watching();
  private Engine engine;

  @AfterEach
  void stop() {
    sender.shutdownNow();
    engine.beginStop(Duration.ZERO);
    engine.awaitStop();
    scheduler.close();
  }

  @Test
  void adviceAppliedUnchangedEndsTheRefusals() {

    until(() -> !heard.overflows.isEmpty());
    assertThat(heard.overflows.get(0)).contains("messages/s arrive", "Set ThreadCount=");

    Advice advice = engine.advice();
    engine.set(
        advice.settings().entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().toString())),
        "test");
    Counts before = counts();
    until(() -> counts().get(Count.ACCEPTED) > before.get(Count.ACCEPTED) + 200);

    assertThat(counts().get(Count.REJECTED))
        .as(advice.text())
        .isEqualTo(before.get(Count.REJECTED));
  }

  @Test
  void autoTuneEndsTheRefusalsUnaided() {

    until(engine::isOverflowing);

    engine.set(Map.of("AutoTune", "true"), "test");
    until(() -> !engine.isOverflowing());
    assertThat(engine.tuning().threadCount()).isBetween(4, 6);
    assertThat(engine.tuning().maxQueueSize()).isEqualTo(100);
  }

  @BeforeEach
  void start() {
    engine =
        new Engine(
            PlainParts.of(
                "mail",
                Tuning.DEFAULTS.with(Map.of("MaxQueueSize", "100")),
                Duration.ofSeconds(30),
                Retention.DEFAULTS,
                storage.open("mail"),
                tuning -> SLOW,
                Heard.NOBODY),
            scheduler.platform());
    engine.listen(heard);
    engine.start(CompletableFuture.completedStage(true));
    List<Envelope> one = List.of(new Envelope(Message.builder().text("Hi").build(), Map.of()));
    var unused =
        sender.scheduleAtFixedRate(
            () -> engine.intake().add(storage.autoCommit(), one, Duration.ZERO),
            0,
            25,
            MILLISECONDS);
  }

  private Counts counts() {
    return engine.reading().counts();
  }

  private static void until(Callable<Boolean> condition) {
    await().atMost(Duration.ofMinutes(2)).until(condition);
  }

  private static final class Watching implements NotifierListener {
    final List<String> overflows = new CopyOnWriteArrayList<>();

    @Override
    public void alert(NotifierEvent event) {
      if (event instanceof NotifierEvent.Overflow overflow) {
        overflows.add(overflow.text());
      }
    }
  }
}
