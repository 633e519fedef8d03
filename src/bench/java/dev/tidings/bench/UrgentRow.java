package dev.tidings.bench;

import dev.tidings.Cancellation;
import dev.tidings.Message;
import dev.tidings.Notices;
import dev.tidings.Notifier;
import dev.tidings.Person;
import dev.tidings.Priority;
import dev.tidings.Telling;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The 99th percentile of the time from {@code send} until a 20 ms receiver has taken an urgent
 * message. An empty queue is given one call more, which is the wait that a backlog may add. Each
 * send comes after a random pause, so that it meets the call under way at any point of it.
 */
final class UrgentRow {
  private static final int CALL_MILLIS = 20;
  private static final int SENDS = Bench.messages(100);

  private static final long SEED = 1;

  private final Semaphore taken = new Semaphore(0);

  private UrgentRow() {}

  static void behindABacklog(Sheet sheet) throws Exception {
    int backlog = Bench.messages(100_000);
    UrgentRow row = new UrgentRow();
    Map<String, String> settings = Map.of("MaxQueueSize", "200000", "MaxHistory", "50");
    try (Scratch deepData = Scratch.create();
        Scratch emptyData = Scratch.create();
        Application deep = new Application(deepData.folder(), 1, settings, row::receive, null);
        Application empty = new Application(emptyData.folder(), 1, settings, row::receive, null)) {
      Rig.sendInBatches(
          deep.notifier(),
          backlog,
          i -> Ledger.message(i).toBuilder().priority(Priority.BULK).build());
      Random deepPauses = new Random(SEED);
      Random emptyPauses = new Random(SEED);
      sheet.rank(
          () -> 1000 / row.p99Millis(deep.notifier(), deepPauses),
          () -> 1000 / (row.p99Millis(empty.notifier(), emptyPauses) + CALL_MILLIS));
    }
  }

  /** Another notifier's history is full, so each cancelled message has an entry trimmed. */
  static void besideBigWork(Sheet sheet) throws Exception {
    int count = Bench.messages(100_000);
    List<Person> people =
        IntStream.range(0, count)
            .mapToObj(i -> Person.of("customer-" + i).at("n1", i + "@example.org").build())
            .toList();
    UrgentRow row = new UrgentRow();
    try (Scratch data = Scratch.create();
        Scratch templates = Scratch.create()) {
      Files.writeString(templates.folder().resolve("terms.txt"), "New terms. ".repeat(455));
      Map<String, String> settings =
          Map.of(
              "MaxQueueSize",
              "200000",
              "MaxHistory",
              "" + count,
              "tidings.TemplateDir",
              templates.folder().toString(),
              "notice.terms.Route",
              "n1 after 1h");
      try (Application app = new Application(data.folder(), 2, settings, row::receive, null)) {
        Notices notices = app.registry().notices();
        Random pauses = new Random(SEED);
        sheet.rank(
            () -> {
              FutureTask<Cancellation> work =
                  new FutureTask<>(
                      () ->
                          notices.cancel(
                              notices.tell(Telling.of("terms", Map.of()).to(people)).id()));
              new Thread(work).start();
              double millis =
                  row.p99Millis(app.notifier(), pauses, sent -> sent == 0 || !work.isDone());
              if (work.get().cancelled() != count) {
                throw new IllegalStateException("The notice was not cancelled for all");
              }
              // The idle side must not meet the rest of the trimming.
              Thread.sleep(2000);
              return 1000 / millis;
            },
            () -> 1000 / row.p99Millis(app.notifier(), pauses));
      }
    }
  }

  private Outcome receive(Delivery delivery) {
    EmbeddedRows.receive();
    if (delivery.message().priority() == Priority.URGENT) {
      taken.release();
    }
    return Outcome.delivered();
  }

  private double p99Millis(Notifier notifier, Random pauses) throws Exception {
    return p99Millis(notifier, pauses, sent -> sent < SENDS);
  }

  private double p99Millis(Notifier notifier, Random pauses, IntPredicate goesOn) throws Exception {
    DoubleStream.Builder millis = DoubleStream.builder();
    for (int i = 0; goesOn.test(i); i++) {
      Message code = Ledger.message(i).toBuilder().priority(Priority.URGENT).build();
      Work.pause(pauses.nextLong(TimeUnit.MILLISECONDS.toNanos(2 * CALL_MILLIS)));
      millis.add(
          1000
              * Work.seconds(
                  () -> {
                    notifier.send(code);
                    if (!taken.tryAcquire(Work.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                      throw new IllegalStateException("An urgent message did not arrive");
                    }
                  }));
    }
    return Spread.percentile(millis.build().toArray(), 99);
  }
}
