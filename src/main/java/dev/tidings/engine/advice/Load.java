package dev.tidings.engine.advice;

import dev.tidings.engine.advice.CeilingWatch.Ceiling;
import dev.tidings.engine.stats.Reading;
import dev.tidings.engine.tuning.Tuning;
import org.jspecify.annotations.Nullable;

/** All that a diagnosis rests on, and the arithmetic of sizing a notifier for it. */
record Load(
    Reading now,
    boolean handlersIdle,
    Arrivals arrivals,
    ReceiverState receiver,
    Backlog backlog,
    Losses losses,
    @Nullable Ceiling ceiling) {

  private static final double HEADROOM = 1.2;

  Tuning tuning() {
    return now.tuning();
  }

  /** How many handlers this many messages a second keep busy, retries included. */
  double handlersBusyAt(double rate) {
    double attempts = 1;
    double reach = 1;
    for (int i = 0; i < tuning().delayedSend().waits().size(); i++) {
      reach *= receiver.failureShare();
      attempts += reach;
    }
    return rate * attempts * receiver.millis() / 1000;
  }

  int threadsFor(double rate) {
    return (int) Math.max(1, Math.ceil(handlersBusyAt(rate) * HEADROOM));
  }
}
