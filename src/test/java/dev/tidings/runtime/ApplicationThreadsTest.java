package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.engine.thread.Step;
import dev.tidings.engine.thread.Worker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ApplicationThreadsTest {
  private static final Duration LONG = Duration.ofSeconds(20);

  private final InheritableThreadLocal<String> identity = new InheritableThreadLocal<>();
  private final ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1);
  private volatile ThreadFactory factory = Thread::new;
  private final ApplicationThreads threads =
      new ApplicationThreads(task -> factory.newThread(task), executor);

  @BeforeEach
  void open() {
    executor.setRemoveOnCancelPolicy(true);
    identity.set("nobody");
    threads.open();
    identity.set("a user");
  }

  @AfterEach
  void close() {
    threads.close(LONG);
    executor.shutdownNow();
  }

  @Test
  void workersAndCallsInheritFromTheStartAndNotFromWhoeverAsks() {
    CompletableFuture<String> seen = new CompletableFuture<>();

    threads.worker("worker", () -> seen.complete(identity.get()) ? Step.DONE : Step.AGAIN).start();

    assertThat(seen).succeedsWithin(LONG).isEqualTo("nobody");
    assertThat(threads.call(identity::get)).isEqualTo("nobody");
  }

  @Test
  void aCallThrowsWhatItsWorkThrew() {
    assertThatThrownBy(() -> threads.call(() -> Integer.parseInt("x")))
        .isInstanceOf(NumberFormatException.class);
  }

  @Test
  void aCallDoesNotHangOnAThreadThatNeverRunsItsWork() {
    factory = task -> new Thread(() -> {});

    assertThatThrownBy(() -> threads.call(() -> 1)).isInstanceOf(StoreUnavailableException.class);
  }

  @Test
  void aPollSignalsUntilItIsCancelled() throws InterruptedException {
    CountDownLatch signals = new CountDownLatch(3);

    Scheduler.Poll poll = threads.poll(Duration.ofMillis(1), signals::countDown);

    assertThat(signals.await(LONG.toSeconds(), TimeUnit.SECONDS)).isTrue();
    poll.cancel();
    // The one that is left watches the starter.
    await().until(() -> executor.getQueue().size() == 1 && executor.getActiveCount() == 0);
  }

  @Test
  void afterTheCloseAWorkerIsBrokenAndACallIsRefused() {
    threads.close(LONG);

    Worker late = threads.worker("late", () -> Step.DONE);
    late.start();
    assertThat(late.isBroken()).isTrue();
    assertThatThrownBy(() -> threads.call(() -> 1)).isInstanceOf(StoreUnavailableException.class);
  }
}
