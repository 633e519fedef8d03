package dev.tidings.cdi;

import dev.tidings.spi.Delivery;
import dev.tidings.spi.ForwardingTransport;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.spi.Transport;
import java.time.Duration;
import org.eclipse.microprofile.faulttolerance.exceptions.BulkheadException;
import org.eclipse.microprofile.faulttolerance.exceptions.CircuitBreakerOpenException;
import org.eclipse.microprofile.faulttolerance.exceptions.TimeoutException;

/** Makes outcomes of what Fault Tolerance's annotations throw from a user's transport. */
final class FaultTolerantTransport extends ForwardingTransport {
  /** The exception does not tell when the breaker will next let a call through. */
  private static final Outcome BREAKER_OPEN =
      new Outcome.Deferred(Duration.ofSeconds(1), Outcome.Scope.RECEIVER, true, Progress.NONE);

  private static final Outcome BULKHEAD_FULL = Outcome.throttled(Duration.ofMillis(100));

  FaultTolerantTransport(Transport next) {
    super(next);
  }

  @Override
  public Outcome send(Delivery delivery) throws Exception {
    try {
      return super.send(delivery);
    } catch (CircuitBreakerOpenException e) {
      return BREAKER_OPEN;
    } catch (BulkheadException e) {
      return BULKHEAD_FULL;
    } catch (TimeoutException e) {
      return Outcome.receiverFailed("The transport's @Timeout passed");
    }
  }
}
