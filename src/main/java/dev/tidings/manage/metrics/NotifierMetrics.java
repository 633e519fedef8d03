package dev.tidings.manage.metrics;

import dev.tidings.Priority;
import dev.tidings.engine.Engine;
import dev.tidings.engine.event.NotifierListener;
import dev.tidings.engine.stats.Counts;
import dev.tidings.manage.Total;
import dev.tidings.manage.metrics.MeterSink.Series;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The list of one notifier's meters. Liberty has one registry for all applications, hence the tag
 * {@code app}.
 */
final class NotifierMetrics implements NotifierListener {
  private final MeterSink sink;
  private final Map<String, String> tags;
  private final Consumer<Duration> queueTime;
  private final Consumer<Duration> receiverTime;
  private final Consumer<Duration> arrivalTime;
  private final Map<Priority, Consumer<Duration>> queueTimes = new EnumMap<>(Priority.class);

  private final Engine engine;

  /** As of the last tick: one snapshot serves all counters. */
  private volatile Counts counts;

  NotifierMetrics(MeterSink sink, String app, Engine engine) {
    this.sink = sink;
    this.engine = engine;
    counts = engine.counts();
    tags = Map.of("app", app, "notifier", engine.name());
    sink.gauge(series("queue.size", "Messages held"), () -> engine.reading().queueSize());
    sink.gauge(series("queue.capacity", "MaxQueueSize"), () -> engine.tuning().maxQueueSize());
    sink.secondsGauge(
        series("queue.oldest", "How long the longest-due message has been due"),
        () -> engine.reading().oldestMillis() / 1000.0);
    sink.gauge(series("handlers", "ThreadCount"), () -> engine.tuning().threadCount());
    sink.gauge(
        series("handlers.busy", "Handlers that have a window"),
        () -> engine.reading().busyHandlers());
    sink.gauge(series("deadletters", "Dead letters kept"), engine::deadLetterCount);
    sink.gauge(series("deadletters.capacity", "MaxDeadLetters"), engine::maxDeadLetters);
    sink.gauge(series("paused", "1 while paused"), () -> engine.reading().paused() ? 1 : 0);
    sink.gauge(
        series("fault", "1 while the store or handlers are broken"),
        () -> engine.fault() == null ? 0 : 1);
    for (Total total : Total.values()) {
      sink.counter(series(total.metric, total.description), () -> counts.get(total.count));
    }
    queueTime =
        sink.timer(series("queue.time", "How long a message had been due when its attempt began"));
    receiverTime = sink.timer(series("receiver.time", "How long an attempt took"));
    arrivalTime =
        sink.timer(series("arrival.time", "The time from an attempt to the report of its arrival"));
    sink.gauge(
        series("endpoints.failing", "Endpoints whose attempts fail"),
        () -> engine.reading().receivers().failing().size());
    for (Priority priority : Priority.values()) {
      sink.gauge(
          series("priority.size", "Messages held, by priority", priority),
          () -> engine.reading().depths().getOrDefault(priority, 0));
      sink.secondsGauge(
          series(
              "priority.oldest",
              "How long the longest-due message has been due, by priority",
              priority),
          () -> engine.reading().oldestByPriority().getOrDefault(priority, 0L) / 1000.0);
      queueTimes.put(
          priority,
          sink.timer(
              series(
                  "priority.time",
                  "How long a message had been due when its attempt began, by priority",
                  priority)));
    }
  }

  @Override
  public void timed(Priority priority, long queuedMillis, long receiverNanos) {
    Duration queued = Duration.ofMillis(queuedMillis);
    queueTime.accept(queued);
    Objects.requireNonNull(queueTimes.get(priority)).accept(queued);
    receiverTime.accept(Duration.ofNanos(receiverNanos));
  }

  @Override
  public void arrived(long millis) {
    arrivalTime.accept(Duration.ofMillis(millis));
  }

  @Override
  public void tick() {
    counts = engine.counts();
    sink.tick();
  }

  @Override
  public void close() {
    sink.close();
  }

  private Series series(String name, String description) {
    return new Series("tidings." + name, description, tags);
  }

  private Series series(String name, String description, Priority priority) {
    Map<String, String> all = new HashMap<>(tags);
    all.put("priority", priority.name().toLowerCase(Locale.ROOT));
    return new Series("tidings." + name, description, all);
  }
}
