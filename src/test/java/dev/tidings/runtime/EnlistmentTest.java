package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.runtime.Enlistment.Standing;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class EnlistmentTest {
  @Test
  void workThatGoesOnAfterATimeOutIsDoomed() {
    assertThat(standing(Status.STATUS_ROLLEDBACK)).isEqualTo(Standing.DOOMED);
    assertThat(standing(Status.STATUS_ROLLING_BACK)).isEqualTo(Standing.DOOMED);
    assertThat(standing(Status.STATUS_MARKED_ROLLBACK)).isEqualTo(Standing.DOOMED);
    assertThat(standing(Status.STATUS_ACTIVE)).isEqualTo(Standing.ACTIVE);
    assertThat(standing(Status.STATUS_NO_TRANSACTION)).isEqualTo(Standing.NONE);
  }

  @Test
  void whoeverIsToldOfTheEndCanSend() {
    assertThat(atCompletion(Status.STATUS_ROLLEDBACK)).isEqualTo(Standing.NONE);
    assertThat(atCompletion(Status.STATUS_COMMITTED)).isEqualTo(Standing.NONE);
  }

  @Test
  void aNewTransactionBegunAtAnothersEndCanBeDoomed() {
    assertThat(atCompletion(Status.STATUS_MARKED_ROLLBACK)).isEqualTo(Standing.DOOMED);
  }

  @Test
  void onlyAnObserverOfFailureCanSendInsideADoomedTransaction() {
    assertThat(onFailure(Status.STATUS_MARKED_ROLLBACK)).isEqualTo(Standing.NONE);
    assertThat(onFailure(Status.STATUS_ROLLEDBACK)).isEqualTo(Standing.NONE);
    assertThat(onSuccess(Status.STATUS_ROLLEDBACK)).isEqualTo(Standing.DOOMED);
  }

  private static Standing onFailure(@Observes(during = TransactionPhase.AFTER_FAILURE) int status) {
    return standing(status);
  }

  private static Standing onSuccess(@Observes(during = TransactionPhase.AFTER_SUCCESS) int status) {
    return standing(status);
  }

  private static Standing atCompletion(int status) {
    AtomicReference<Standing> seen = new AtomicReference<>();
    new Synchronization() {
      @Override
      public void beforeCompletion() {}

      @Override
      public void afterCompletion(int ended) {
        seen.set(standing(ended));
      }
    }.afterCompletion(status);
    return seen.get();
  }

  private static Standing standing(int status) {
    return Enlistment.standing(
        (TransactionSynchronizationRegistry)
            Proxy.newProxyInstance(
                EnlistmentTest.class.getClassLoader(),
                new Class<?>[] {TransactionSynchronizationRegistry.class},
                (proxy, method, arguments) -> status));
  }
}
