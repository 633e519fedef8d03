package dev.tidings.engine;

import static dev.tidings.engine.Rehearsal.envelopes;
import static dev.tidings.engine.Rehearsal.settings;
import static dev.tidings.engine.Rehearsal.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.engine.stats.Count;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.tuning.Tuning;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import dev.tidings.store.MessageStore;
import dev.tidings.store.sql.embedded.MemoryStores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What only real threads can show. */
class ThreadsTest {
  private final MessageStore storage = MemoryStores.open(Clock.SYSTEM, null);
  private static final Duration LONG = Duration.ofSeconds(60);

  private final ThreadScheduler scheduler = new ThreadScheduler();
  private final ExecutorService senders = Executors.newCachedThreadPool();
  private final Semaphore answers = new Semaphore(0);
  private final AtomicInteger inProgress = new AtomicInteger();
  private Engine engine;

  @AfterEach
  void stop() {
    senders.shutdownNow();
    engine.beginStop(Duration.ZERO);
    engine.awaitStop();
    scheduler.close();
  }

  @Test
  void threadCountWindowsAreInProgressAndNeverMore() {
    AtomicInteger most = new AtomicInteger();
    start(
        StoreDouble.Kind.MEMORY,
        "ThreadCount=4; MessageWindow=2",
        delivery -> {
          most.accumulateAndGet(inProgress.incrementAndGet(), Math::max);
          answers.acquire();
          inProgress.decrementAndGet();
          return Outcome.delivered();
        });
    send(100, Duration.ZERO);
    await().atMost(LONG).until(() -> inProgress.get() == 4);
    engine.set(settings("ThreadCount=1"), "a test");
    engine.set(settings("ThreadCount=4"), "a test");
    answers.release(100);
    await().atMost(LONG).until(() -> engine.counts().get(Count.DELIVERED) == 100);
    assertThat(most).hasValue(4);
  }

  @Test
  void aWaitingSenderGetsTheSlotThatComesFree() throws Exception {
    start(
        StoreDouble.Kind.MEMORY,
        "MaxQueueSize=1",
        delivery -> {
          answers.acquire();
          return Outcome.delivered();
        });
    send(1, Duration.ZERO);
    assertThat(send(1, Duration.ofMillis(20))).isEmpty();
    CompletableFuture<List<String>> waiting =
        CompletableFuture.supplyAsync(() -> send(1, LONG), senders);
    answers.release(2);
    assertThat(waiting.get(60, TimeUnit.SECONDS)).hasSize(1);
    assertThat(engine.counts().get(Count.REJECTED)).isEqualTo(1);
  }

  /** With no poll to come to the rescue, one lost wake-up would hang this test. */
  @ParameterizedTest
  @EnumSource(names = {"MEMORY", "SHARED"})
  void nothingIsLostRepeatedOrLeftWaitingWhileHandlersComeAndGo(StoreDouble.Kind kind)
      throws Exception {
    Queue<String> received = new ConcurrentLinkedQueue<>();
    AtomicInteger largest = new AtomicInteger();
    Store store =
        start(
            kind,
            "MaxQueueSize=40; MessageWindow=5; TimerInterval=1h",
            delivery -> {
              received.add(delivery.id());
              return Outcome.delivered();
            });
    List<CompletableFuture<List<String>>> sent = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      sent.add(CompletableFuture.supplyAsync(() -> send(2500, LONG), senders));
    }
    for (int threads : new int[] {6, 1, 3, 6, 1, 4}) {
      int target = received.size() + 1000;
      await()
          .atMost(LONG)
          .pollInterval(Duration.ofMillis(1))
          .until(
              () -> {
                largest.accumulateAndGet(store.queue().size(), Math::max);
                return received.size() >= Math.min(target, 9990);
              });
      engine.set(settings("ThreadCount=" + threads), "a test");
    }
    List<String> ids = new ArrayList<>();
    for (CompletableFuture<List<String>> one : sent) {
      ids.addAll(one.get(60, TimeUnit.SECONDS));
    }
    // Handing back can leave a short window.
    await().atMost(LONG).until(() -> engine.reading().queueSize() < 5);
    engine.set(settings("MessageWindow=1"), "a test");
    await().atMost(LONG).until(() -> engine.reading().queueSize() == 0);
    assertThat(received.stream().sorted().toList()).isEqualTo(ids.stream().sorted().toList());
    assertThat(largest.get()).isLessThanOrEqualTo(40);
  }

  private Store start(StoreDouble.Kind kind, String settings, Transport transport) {
    Store real = storage.open("mail");
    Store store = new StoreDouble(real, kind).store;
    Tuning tuning = Tuning.DEFAULTS.with(settings(settings));
    engine =
        new Engine(
            PlainParts.of(
                "mail", tuning, LONG, Retention.DEFAULTS, store, any -> transport, new Heard()),
            scheduler.platform());
    engine.start(CompletableFuture.completedStage(true));
    return store;
  }

  private List<String> send(int count, Duration wait) {
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      ids.addAll(
          engine.intake().add(storage.autoCommit(), envelopes(text("hello").build()), wait).ids());
    }
    return ids;
  }
}
