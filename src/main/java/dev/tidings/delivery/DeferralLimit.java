package dev.tidings.delivery;

import dev.tidings.engine.tuning.RetrySchedule;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.ForwardingTransport;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.spi.Transport;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Gives up on a message that its transport defers for ever. The waits that it has asked for since
 * the last real attempt are summed in the message's progress, which the transport does not see.
 */
final class DeferralLimit extends ForwardingTransport {
  private static final Duration LONGEST = Duration.ofHours(24);
  private static final String STEP = "tidings/deferred";

  DeferralLimit(Transport transport) {
    super(transport);
  }

  @Override
  public Outcome send(Delivery delivery) throws Exception {
    Map<String, String> steps = new HashMap<>(delivery.progress().steps());
    long waited = Long.parseLong(Objects.requireNonNullElse(steps.remove(STEP), "0"));
    Progress own = new Progress(steps);
    Outcome outcome = super.send(delivery.with(delivery.message(), own));
    // An outage is no fault of the message's.
    if (outcome instanceof Outcome.Deferred deferral && !deferral.outage()) {
      long total = waited + RetrySchedule.deferralMillis(deferral.delay());
      return waited < LONGEST.toMillis()
          ? noting(outcome, own, total)
          : noting(
              Outcome.permanent("The transport deferred it for 24 hours").with(outcome.progress()),
              own,
              0);
    }
    return waited == 0 || outcome == null ? outcome : noting(outcome, own, 0);
  }

  private static Outcome noting(Outcome outcome, Progress before, long waitedMillis) {
    Progress progress = outcome.progress().isEmpty() ? before : outcome.progress();
    return outcome.with(progress.with(STEP, Long.toString(waitedMillis)));
  }
}
