package dev.tidings.bench;

import dev.tidings.DeadLetters;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.engine.stats.Count;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Features on the default store, at sizes that take minutes to set up. */
final class ScaleRows {
  private static final Map<String, String> ROOM = Map.of("MaxQueueSize", "1000000");

  private ScaleRows() {}

  /** Plain messages pass 100,000 that wait behind one matter, or that each have a matter. */
  static void matters(Sheet sheet) throws Exception {
    int held = Bench.messages(100_000);
    int count = Bench.messages(20_000);
    Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
    for (int matters : List.of(1, held)) {
      try (Rig holding = new Rig(ROOM);
          Rig empty = new Rig(ROOM)) {
        Rig.sendInBatches(
            holding.notifier,
            held,
            i ->
                Ledger.message(i).toBuilder()
                    .about("matter/" + (i % matters))
                    .inOrder()
                    .notBefore(i < matters ? tomorrow : null)
                    .build());
        sheet.compare(
            matters + ": /s",
            () -> holding.rate(count, () -> holding.sendInBatches(count)),
            () -> empty.rate(count, () -> empty.sendInBatches(count)));
      }
    }
  }

  /** One job replays a million dead letters through a queue of the default size. It runs once. */
  static void replay(Sheet sheet) throws Exception {
    int count = Bench.messages(1_000_000);
    AtomicBoolean down = new AtomicBoolean(true);
    Ledger ledger = new Ledger();
    Transport receiver =
        delivery -> {
          if (down.get()) {
            return Outcome.permanent("down");
          }
          ledger.receive(Objects.requireNonNull(delivery.message().text()));
          return Outcome.delivered();
        };
    try (Scratch data = Scratch.create();
        Application running = new Application(data.folder(), 1, Map.of(), receiver, null)) {
      sendAsRoomFrees(running, count, Ledger::message);
      Work.await(count, () -> running.engine().counts().get(Count.DEAD));
      down.set(false);
      ledger.expect(count);
      double seconds =
          Work.seconds(
              () -> {
                running
                    .notifier()
                    .deadLetters()
                    .start(DeadLetters.Job.Action.REPLAY, DeadLetters.Filter.ALL);
                for (int part = 1; part <= 10; part++) {
                  Work.await(count / 10L * part, ledger::received);
                }
                ledger.settle();
              });
      sheet.report("of " + count, "s", List.of(seconds), Double::doubleValue);
    }
  }

  /** Each recipient has ten entries, which a search by address and one by person must find. */
  static void search(Sheet sheet) throws Exception {
    int many = Bench.messages(5_000_000);
    int few = Bench.messages(50_000);
    try (Scratch largeData = Scratch.create();
        Scratch smallData = Scratch.create();
        Application large = delivered(largeData, many);
        Application small = delivered(smallData, few)) {
      sheet.compare("searches/s", () -> searches(large, many), () -> searches(small, few));
    }
  }

  private static Application delivered(Scratch data, int count) {
    Application running =
        new Application(data.folder(), 1, Map.of(), delivery -> Outcome.delivered(), null);
    int people = count / 10;
    sendAsRoomFrees(
        running,
        count,
        i ->
            Message.to((i % people) + "@example.org").person("p" + (i % people)).text("-").build());
    Work.await(count, () -> running.engine().counts().get(Count.DELIVERED));
    return running;
  }

  private static double searches(Application running, int entries) throws Exception {
    int count = Bench.messages(2000);
    return Work.rate(
        count,
        () -> {
          for (int i = 0; i < count; i++) {
            int who = ThreadLocalRandom.current().nextInt(entries / 10);
            HistoryQuery all = HistoryQuery.all();
            HistoryQuery query = i % 2 == 0 ? all.to(who + "@example.org") : all.person("p" + who);
            if (running.history().search(query).items().size() != 10) {
              throw new IllegalStateException("A search missed entries");
            }
          }
        });
  }

  private static void sendAsRoomFrees(
      Application running, int count, IntFunction<Message> message) {
    int most = 10_000 - Rig.BATCH;
    for (int from = 0; from < count; from += Rig.BATCH) {
      Work.await(-most, () -> -running.engine().reading().queueSize());
      running
          .notifier()
          .sendAll(
              IntStream.range(from, Math.min(count, from + Rig.BATCH)).mapToObj(message).toList());
    }
  }
}
