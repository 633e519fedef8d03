package dev.tidings.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tidings.spi.Outcome;
import org.eclipse.microprofile.faulttolerance.exceptions.BulkheadException;
import org.eclipse.microprofile.faulttolerance.exceptions.CircuitBreakerOpenException;
import org.eclipse.microprofile.faulttolerance.exceptions.TimeoutException;
import org.junit.jupiter.api.Test;

class FaultTolerantTransportTest {
  private static Outcome after(RuntimeException thrown) throws Exception {
    return new FaultTolerantTransport(
            delivery -> {
              throw thrown;
            })
        .send(null);
  }

  @Test
  void anOpenBreakerDefersAsAnOutageAndAFullBulkheadAsNone() throws Exception {
    assertThat(after(new CircuitBreakerOpenException()))
        .isInstanceOfSatisfying(Outcome.Deferred.class, it -> assertThat(it.outage()).isTrue());
    assertThat(after(new BulkheadException()))
        .isInstanceOfSatisfying(Outcome.Deferred.class, it -> assertThat(it.outage()).isFalse());
  }

  @Test
  void aTimeoutUsesAnAttemptAndAnythingElsePassesThrough() throws Exception {
    assertThat(after(new TimeoutException())).isInstanceOf(Outcome.Transient.class);
    assertThatIllegalStateException().isThrownBy(() -> after(new IllegalStateException()));
  }
}
