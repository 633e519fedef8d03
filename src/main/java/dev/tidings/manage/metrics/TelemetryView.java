package dev.tidings.manage.metrics;

import dev.tidings.engine.event.NotifierListener;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.RunningNotifier;
import dev.tidings.runtime.Watcher;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.Meter;
import jakarta.enterprise.inject.spi.BeanManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** Gives each notifier's metrics to the server's OpenTelemetry while it runs. */
public final class TelemetryView implements Watcher {
  private final Meter meter;
  private final String app;

  private TelemetryView(Meter meter, String app) {
    this.meter = meter;
    this.app = app;
  }

  /** Does nothing before MicroProfile Telemetry 2.0, which brought metrics and the meter's bean. */
  public static void attach(BeanManager beans, NotifierRegistry registry) {
    if (suppliesMeter(beans)) {
      OpenTelemetry telemetry = beans.createInstance().select(OpenTelemetry.class).get();
      registry.watch(new TelemetryView(telemetry.getMeter("dev.tidings"), registry.appName()));
    }
  }

  @Override
  public NotifierListener watch(RunningNotifier notifier) {
    return new NotifierMetrics(new Sink(), app, notifier.engine());
  }

  private static boolean suppliesMeter(BeanManager beans) {
    try {
      return !beans.getBeans(Meter.class).isEmpty();
    } catch (NoClassDefFoundError hidden) {
      // Liberty's mpTelemetry-1.1 shows an application the API without its metrics.
      return false;
    }
  }

  /** Names and units are such that Prometheus gets MicroProfile Metrics' names. */
  private final class Sink implements MeterSink {
    private static final String SECONDS = "s";

    /**
     * The SDK's own bounds are made for milliseconds. These reach from a fast call to a long queue.
     */
    private static final List<Double> BUCKETS =
        List.of(
            0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 300.0, 900.0,
            3600.0);

    private final List<Runnable> closers = new ArrayList<>();

    @Override
    public void gauge(Series series, IntSupplier value) {
      Attributes tags = attributes(series);
      closers.add(
          meter
                  .gaugeBuilder(series.name())
                  .setDescription(series.description())
                  .ofLongs()
                  .buildWithCallback(gauge -> gauge.record(value.getAsInt(), tags))
              ::close);
    }

    @Override
    public void secondsGauge(Series series, DoubleSupplier value) {
      Attributes tags = attributes(series);
      closers.add(
          meter
                  .gaugeBuilder(series.name())
                  .setDescription(series.description())
                  .setUnit(SECONDS)
                  .buildWithCallback(gauge -> gauge.record(value.getAsDouble(), tags))
              ::close);
    }

    @Override
    public void counter(Series series, LongSupplier total) {
      Attributes tags = attributes(series);
      closers.add(
          meter
                  .counterBuilder(series.name())
                  .setDescription(series.description())
                  .buildWithCallback(counter -> counter.record(total.getAsLong(), tags))
              ::close);
    }

    @Override
    public Consumer<Duration> timer(Series series) {
      Attributes tags = attributes(series);
      DoubleHistogram histogram =
          meter
              .histogramBuilder(series.name())
              .setDescription(series.description())
              .setUnit(SECONDS)
              .setExplicitBucketBoundariesAdvice(BUCKETS)
              .build();
      return time -> histogram.record(time.toNanos() / 1e9, tags);
    }

    /** The API has no way to take a histogram's series away. */
    @Override
    public void close() {
      closers.forEach(Runnable::run);
    }

    private static Attributes attributes(Series series) {
      AttributesBuilder attributes = Attributes.builder();
      series.tags().forEach(attributes::put);
      return attributes.build();
    }
  }
}
