package dev.tidings.manage.metrics;

import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** A server's metrics API, for one notifier. */
interface MeterSink {
  /**
   * What identifies one of a notifier's time series.
   *
   * @param name with dots, and without the unit or {@code total}, which an exporter adds
   */
  record Series(String name, String description, Map<String, String> tags) {}

  void gauge(Series series, IntSupplier value);

  void secondsGauge(Series series, DoubleSupplier value);

  void counter(Series series, LongSupplier total);

  /** Returns what takes each measured time. */
  Consumer<Duration> timer(Series series);

  /** Called every 50 ms, always on the same thread. */
  default void tick() {}

  /** Takes the series away again. */
  void close();
}
