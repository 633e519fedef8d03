package dev.tidings.bench;

import dev.tidings.History;
import dev.tidings.Notifier;
import dev.tidings.config.Configuration;
import dev.tidings.config.TransportCatalog;
import dev.tidings.engine.Engine;
import dev.tidings.engine.stats.Count;
import dev.tidings.manage.metrics.MetricsView;
import dev.tidings.runtime.DatabaseHost;
import dev.tidings.runtime.Host;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.PlainHost;
import dev.tidings.spi.Transport;
import io.smallrye.metrics.SharedMetricRegistries;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.jspecify.annotations.Nullable;

/** Notifiers assembled as in a server, with SmallRye Metrics, which is what Liberty runs. */
public final class Application implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger("dev.tidings");
  private static final MetricRegistry METRICS = SharedMetricRegistries.getOrCreate("application");
  private static final AtomicInteger STARTED = new AtomicInteger();

  private final NotifierRegistry registry;

  /**
   * Starts so many notifiers with the same settings. Unless these name another, of this transport.
   */
  public Application(
      Path dataDir,
      int notifiers,
      Map<String, String> settings,
      Transport transport,
      @Nullable DataSource database) {
    this(
        database == null ? new PlainHost() : new DatabaseHost(database),
        dataDir,
        notifiers,
        settings,
        transport);
  }

  Application(
      Host host, Path dataDir, int notifiers, Map<String, String> settings, Transport transport) {
    // Full queues are meant here, and their warnings would break up the table.
    LOG.setLevel(Level.SEVERE);
    Map<String, String> config = new HashMap<>();
    config.put("tidings.DataDir", dataDir.toString());
    // Two applications that run side by side must not share their metrics.
    config.put("tidings.AppName", "bench" + STARTED.getAndIncrement());
    for (int i = 0; i < notifiers; i++) {
      String prefix = "notifier.n" + i + ".";
      config.put(prefix + "Transport", "bench");
      settings.forEach(
          (name, value) -> config.put(name.contains(".") ? name : prefix + name, value));
    }
    registry =
        new NotifierRegistry(
            Configuration.of(config), TransportCatalog.builtIn().with("bench", transport), host);
    registry.watch(new MetricsView(METRICS, registry));
    registry.start();
  }

  /** The first notifier, as a caller has it. */
  Notifier notifier() {
    return registry.get("n0");
  }

  public NotifierRegistry registry() {
    return registry;
  }

  History history() {
    return registry.history();
  }

  /** The first notifier, for pausing it and reading its counts. */
  Engine engine() {
    return registry.running("n0").engine();
  }

  int size() {
    return registry.names().size();
  }

  @Override
  public void close() {
    boolean attempted = engine().counts().get(Count.ATTEMPTS) > 0;
    boolean timed = METRICS.getTimers().values().stream().anyMatch(timer -> timer.getCount() > 0);
    registry.close();
    if (attempted && !timed) {
      throw new IllegalStateException("The metrics were not on");
    }
  }
}
