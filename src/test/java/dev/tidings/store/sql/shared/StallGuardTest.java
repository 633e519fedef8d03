package dev.tidings.store.sql.shared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.store.sql.SqlFailure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StallGuardTest {
  private final Semaphore answer = new Semaphore(0);

  @Test
  void workWithNoLimitIsAwaitedAndOtherWorkIsNeverCommittedLate() {
    StallGuard guard =
        new StallGuard(task -> new Thread(task).start(), Duration.ofMillis(500), call -> {});
    CompletableFuture<String> migration =
        CompletableFuture.supplyAsync(
            () ->
                guard.elsewhere(
                    call -> {
                      call.liftLimit();
                      answer.acquireUninterruptibly();
                      return "migrated";
                    }));
    await().until(answer::hasQueuedThreads);
    CompletableFuture<Throwable> late = new CompletableFuture<>();

    assertThatThrownBy(
            () ->
                guard.elsewhere(
                    call -> {
                      answer.acquireUninterruptibly();
                      return late.complete(Assertions.catchThrowable(call::requireWanted));
                    }))
        .hasMessageContaining("has not answered");
    answer.release(2);

    assertThat(migration.join()).isEqualTo("migrated");
    assertThat(late.join()).isInstanceOf(SqlFailure.class);
  }

  @Test
  @Tag("slow")
  void aCallerDoesTheWorkItselfWhenNoThreadComes() {
    StallGuard guard = new StallGuard(task -> {}, Duration.ofMinutes(1), call -> {});

    assertThat(guard.<Thread>elsewhere(call -> Thread.currentThread()))
        .isSameAs(Thread.currentThread());
  }
}
