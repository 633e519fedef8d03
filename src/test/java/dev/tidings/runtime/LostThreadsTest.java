package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.engine.thread.Step;
import dev.tidings.engine.thread.ThreadWorker;
import dev.tidings.engine.thread.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class LostThreadsTest {
  private final ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
  private final List<Thread> made = new CopyOnWriteArrayList<>();
  private final BlockingQueue<Thread> turns = new LinkedBlockingQueue<>();
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final Logger log = Logger.getLogger(ThreadWorker.class.getName());
  private volatile ThreadFactory factory = Thread::new;
  private volatile boolean stopping;
  private final ApplicationThreads threads = new ApplicationThreads(this::make, executor);
  private final Worker worker = threads.worker("tidings-mail-1", this::turn);

  @BeforeEach
  void open() {
    log.setFilter(line -> !lines.add(line.getMessage()));
    threads.open();
  }

  @AfterEach
  void close() {
    stopping = true;
    worker.wake();
    worker.awaitEnd(Duration.ofMinutes(1));
    threads.close(Duration.ofMinutes(1));
    executor.shutdownNow();
    log.setFilter(null);
  }

  @Test
  void aWorkerThatIsInterruptedWhileIdleIsLoggedAndReplaced() throws InterruptedException {
    worker.start();
    Thread first = nextTurn();
    first.interrupt();

    assertThat(nextTurn())
        .isNotSameAs(first)
        .extracting(Thread::getName)
        .isEqualTo(first.getName());
    assertThat(worker.isBroken()).isFalse();
    assertThat(lines).anyMatch(line -> line.contains("tidings-mail-1 was interrupted"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aThreadThatFailsToStartIsAskedForAgain(boolean throwing) throws InterruptedException {
    AtomicInteger asked = new AtomicInteger();
    factory =
        task -> {
          asked.incrementAndGet();
          if (throwing) {
            throw new OutOfMemoryError("unable to create native thread");
          }
          return new Thread(() -> {});
        };
    worker.start();
    await().until(() -> asked.get() >= 2);
    assertThat(worker.isBroken()).isTrue();

    factory = Thread::new;
    nextTurn();
    assertThat(worker.isBroken()).isFalse();
    assertThat(lines).as("one for the loss, one for the replacement").hasSize(2);
  }

  @Test
  void theStarterIsReplacedToo() throws InterruptedException {
    worker.start();
    Thread first = nextTurn();
    List.copyOf(made).forEach(Thread::interrupt);

    assertThat(nextTurn()).isNotSameAs(first);
    assertThat(threads.call(() -> "served")).isEqualTo("served");
  }

  @Test
  void aServerThatStopsTheApplicationEndsThemForGood() throws InterruptedException {
    worker.start();
    nextTurn();
    executor.shutdownNow();
    made.forEach(Thread::interrupt);

    await().during(Duration.ofSeconds(1)).until(() -> made.stream().noneMatch(Thread::isAlive));
    assertThat(made).hasSize(2);
    assertThat(worker.awaitEnd(Duration.ZERO)).isTrue();
  }

  private Thread make(Runnable task) {
    Thread thread = factory.newThread(task);
    made.add(thread);
    return thread;
  }

  private long turn() {
    turns.add(Thread.currentThread());
    return stopping ? Step.DONE : Step.UNTIL_WOKEN;
  }

  private Thread nextTurn() throws InterruptedException {
    return Objects.requireNonNull(turns.poll(1, TimeUnit.MINUTES));
  }
}
