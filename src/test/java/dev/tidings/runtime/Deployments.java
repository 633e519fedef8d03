package dev.tidings.runtime;

import dev.tidings.config.Configuration;
import dev.tidings.config.TransportCatalog;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.engine.thread.Step;
import dev.tidings.engine.thread.Worker;
import dev.tidings.store.format.StoreCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Makes registries on one data directory and a {@link Gateway}, keeps their log, and ends them. */
public final class Deployments implements AutoCloseable {
  private static final Logger ROOT = Logger.getLogger("dev.tidings");

  public final Gateway gateway = new Gateway();
  public final List<String> log = new CopyOnWriteArrayList<>();

  private final List<NotifierRegistry> made = new ArrayList<>();
  private final Path dataDir;
  private final Handler handler =
      new Handler() {
        @Override
        public void publish(LogRecord line) {
          log.add(line.getLevel() + " " + line.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  public Deployments(Path dataDir) {
    this.dataDir = dataDir;
    ROOT.addHandler(handler);
    ROOT.setUseParentHandlers(false);
  }

  /** Reads {@code key=value} lines, keeping their spaces. */
  public static Map<String, String> keys(String... lines) {
    Map<String, String> keys = new HashMap<>();
    for (String line : lines) {
      String[] parts = line.split("=", 2);
      keys.put(parts[0], parts[1]);
    }
    return keys;
  }

  /** Gives an application a plain store of format 2, and a host on which no store's chore runs. */
  public Host stalledOnAnOldStore(String app) throws IOException {
    Files.write(
        Files.createDirectories(dataDir.resolve(app)).resolve("tidings.db"),
        StoreCopy.fixture(2, "sqlite-plain.db"));
    return new PlainHost() {
      @Override
      public Scheduler scheduler(Scheduler onThreads) {
        return withStep(onThreads, "tidings-store-chores", step -> () -> Step.DONE);
      }
    };
  }

  /** A scheduler that changes the step of the workers of one name. */
  static Scheduler withStep(Scheduler real, String worker, UnaryOperator<Step> change) {
    return new Scheduler() {
      @Override
      public Worker worker(String name, Step step) {
        return real.worker(name, name.equals(worker) ? change.apply(step) : step);
      }

      @Override
      public Poll poll(Duration period, Runnable signal) {
        return real.poll(period, signal);
      }
    };
  }

  /** A registry that has not started. */
  public NotifierRegistry make(Host host, String... lines) {
    Map<String, String> keys = keys(lines);
    keys.put("tidings.DataDir", dataDir.toString());
    keys.putIfAbsent("notifier.defaults.TimerInterval", "5");
    NotifierRegistry registry =
        new NotifierRegistry(
            Configuration.of(keys),
            TransportCatalog.builtIn().withFactory("gateway", gateway),
            host);
    made.add(registry);
    return registry;
  }

  public NotifierRegistry start(Host host, String... lines) {
    NotifierRegistry registry = make(host, lines);
    registry.start();
    return registry;
  }

  public NotifierRegistry start(String... lines) {
    return start(new PlainHost(), lines);
  }

  @Override
  public void close() {
    made.forEach(NotifierRegistry::close);
    ROOT.removeHandler(handler);
    ROOT.setUseParentHandlers(true);
  }
}
