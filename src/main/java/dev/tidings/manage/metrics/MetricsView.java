package dev.tidings.manage.metrics;

import dev.tidings.engine.event.NotifierListener;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.RunningNotifier;
import dev.tidings.runtime.Watcher;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.Unmanaged;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.eclipse.microprofile.metrics.Counter;
import org.eclipse.microprofile.metrics.Metadata;
import org.eclipse.microprofile.metrics.MetricID;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.eclipse.microprofile.metrics.MetricUnits;
import org.eclipse.microprofile.metrics.Tag;

/** Keeps each notifier's MicroProfile metrics registered while it runs. */
public record MetricsView(MetricRegistry metrics, NotifierRegistry registry) implements Watcher {

  /** Does nothing if the API is there but the server does not supply a registry. */
  public static void attach(BeanManager beans, NotifierRegistry registry) {
    if (!beans.getBeans(MetricRegistry.class).isEmpty()) {
      Injected injected =
          new Unmanaged<>(beans, Injected.class).newInstance().produce().inject().get();
      registry.watch(new MetricsView(injected.metrics, registry));
    }
  }

  @Override
  public NotifierListener watch(RunningNotifier notifier) {
    return new NotifierMetrics(new Sink(), registry.appName(), notifier.engine());
  }

  /** Liberty supplies the registry to a field, but not to a look-up through {@code Instance}. */
  static final class Injected {
    @Inject MetricRegistry metrics;
  }

  /**
   * The API has no counter that reads a function, so the counters follow the engine's at each tick,
   * and a send costs the same with metrics as without.
   */
  private final class Sink implements MeterSink {
    private final List<MetricID> registered = new ArrayList<>();
    private final List<Runnable> updates = new ArrayList<>();

    @Override
    public void gauge(Series series, IntSupplier value) {
      metrics.gauge(declare(series, MetricUnits.NONE), value::getAsInt, tags(series));
    }

    @Override
    public void secondsGauge(Series series, DoubleSupplier value) {
      metrics.gauge(declare(series, MetricUnits.SECONDS), value::getAsDouble, tags(series));
    }

    @Override
    public void counter(Series series, LongSupplier total) {
      Counter counter = metrics.counter(declare(series, MetricUnits.NONE), tags(series));
      AtomicLong counted = new AtomicLong();
      updates.add(
          () -> {
            long now = total.getAsLong();
            if (now > counted.get()) {
              counter.inc(now - counted.getAndSet(now));
            }
          });
    }

    @Override
    public Consumer<Duration> timer(Series series) {
      return metrics.timer(declare(series, MetricUnits.NANOSECONDS), tags(series))::update;
    }

    @Override
    public void tick() {
      updates.forEach(Runnable::run);
    }

    @Override
    public void close() {
      registered.forEach(metrics::remove);
    }

    private Metadata declare(Series series, String unit) {
      registered.add(new MetricID(series.name(), tags(series)));
      return Metadata.builder()
          .withName(series.name())
          .withDescription(series.description())
          .withUnit(unit)
          .build();
    }

    private static Tag[] tags(Series series) {
      return series.tags().entrySet().stream()
          .map(tag -> new Tag(tag.getKey(), tag.getValue()))
          .toArray(Tag[]::new);
    }
  }
}
