package dev.tidings.engine;

import dev.tidings.engine.event.EventObservers;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.tuning.Tracking;
import dev.tidings.engine.tuning.Tuning;
import dev.tidings.spi.Transport;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The parts of a notifier that keeps no content, awaits no receipt and has a store of its own. */
public final class PlainParts {
  private PlainParts() {}

  public static Engine.Parts of(
      String name,
      Tuning configured,
      Duration sendTimeout,
      Retention retention,
      Store store,
      Function<Supplier<Tuning>, Transport> transport,
      EventObservers observers) {
    return new Engine.Parts(
        name,
        configured,
        sendTimeout,
        retention,
        store,
        transport,
        observers,
        new Tracking(Duration.ZERO, Duration.ZERO),
        StoreEnvironment.ANY,
        UnaryOperator.identity());
  }
}
