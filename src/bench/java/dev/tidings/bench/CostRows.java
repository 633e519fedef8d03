package dev.tidings.bench;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.Message;
import dev.tidings.servers.PostgresServer;
import dev.tidings.spi.Outcome;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** What the notifier costs its caller and its host. */
final class CostRows {
  private static final Map<String, String> MEMORY =
      Map.of("Store", "memory", "MaxQueueSize", "1000000");
  private static final Map<String, String> ON_DISK = Map.of("MaxQueueSize", "1000000");

  private interface OnStore {
    void measure(String store, Rig rig, int speed) throws Exception;
  }

  private CostRows() {}

  static void sendLatency(Sheet sheet) throws Exception {
    onEachStore(
        (store, rig, speed) -> {
          List<double[]> rounds = sheet.rounds(() -> timeSends(rig, Bench.messages(3000 * speed)));
          sheet.report(store, "us, p50", rounds, micros -> Spread.percentile(micros, 50));
          sheet.report(store, "us, p99", rounds, micros -> Spread.percentile(micros, 99));
        });
  }

  static void sendAll(Sheet sheet) throws Exception {
    onEachStore(
        (store, rig, speed) -> {
          // The producer can outrun the handler, and more would not fit the memory store.
          int count = Bench.messages(Math.min(30_000 * speed, 300_000));
          sheet.report(store, Sheet.RATE, () -> rig.rate(count, () -> rig.sendInBatches(count)));
        });
  }

  /** On all threads, from building the message to recording its delivery. */
  static void allocation(Sheet sheet) throws Exception {
    onEachStore(
        (store, rig, speed) -> {
          int count = Bench.messages(2000 * speed);
          sheet.report(
              store,
              "bytes each",
              () -> {
                long before = allocatedBytes();
                rig.rate(count, () -> sendEach(rig, count));
                return (double) (allocatedBytes() - before) / count;
              });
        });
  }

  /**
   * What the process hands to the file system for each message of 16 senders, as Linux counts it.
   */
  static void written(Sheet sheet) throws Exception {
    int count = Bench.messages(20_000);
    try (Rig rig = new Rig(Map.of())) {
      sheet.report(
          "embedded",
          "bytes each",
          () -> {
            long before = writtenBytes();
            rig.rateOfSends(16, count);
            return (double) (writtenBytes() - before) / count;
          });
    }
  }

  /** The whole process, with 100 empty notifiers on the default store. */
  static void idle(Sheet sheet) throws Exception {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    try (Scratch data = Scratch.create();
        Application running =
            new Application(data.folder(), 100, Map.of(), delivery -> Outcome.delivered(), null)) {
      sheet.report(
          running.size() + " notifiers",
          "% of a core",
          () -> {
            long before = system.getProcessCpuTime();
            double seconds = Work.seconds(() -> Thread.sleep(3000));
            return (system.getProcessCpuTime() - before) / 1e7 / seconds;
          });
    }
  }

  /** {@code speed} multiplies the messages, so that a faster store's rounds are long enough. */
  private static void onEachStore(OnStore work) throws Exception {
    try (Rig rig = new Rig(MEMORY)) {
      work.measure("memory", rig, 30);
    }
    try (Rig rig = new Rig(ON_DISK)) {
      work.measure("embedded", rig, 1);
    }
    try (PostgresServer server = PostgresServer.start();
        HikariDataSource pool = PostgresRows.pool(server);
        Rig rig = new Rig(ON_DISK, () -> {}, pool)) {
      work.measure("postgres", rig, 1);
    }
  }

  private static double[] timeSends(Rig rig, int count) {
    rig.ledger.expect(count);
    double[] micros = new double[count];
    for (int i = 0; i < count; i++) {
      Message message = Ledger.message(i);
      long start = System.nanoTime();
      rig.notifier.send(message);
      micros[i] = (System.nanoTime() - start) / 1e3;
    }
    rig.settle();
    return micros;
  }

  /** On this thread, since what an ended thread allocated cannot be read. */
  private static void sendEach(Rig rig, int count) {
    for (int i = 0; i < count; i++) {
      rig.notifier.send(Ledger.message(i));
    }
  }

  private static long allocatedBytes() {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum();
  }

  private static long writtenBytes() throws IOException {
    return Long.parseLong(
        Files.readString(Path.of("/proc/self/io")).replaceFirst("(?s).*wchar: (\\d+).*", "$1"));
  }
}
