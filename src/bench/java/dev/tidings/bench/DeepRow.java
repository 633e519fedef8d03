package dev.tidings.bench;

import dev.tidings.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * A deep store beside a shallow one, in both of which every second message is not due. A cycle
 * times the delivery of 5,000, which is all that is due in the shallow store. That one is therefore
 * new in each cycle, while the deep one is filled up again.
 */
final class DeepRow {
  private static final int DEEP = Bench.messages(1_000_000);
  private static final int SHALLOW = Bench.messages(10_000);
  private static final int DELIVERED = SHALLOW / 2;
  private static final int CYCLES = Bench.SMOKE ? 1 : 6;
  private static final Map<String, String> SETTINGS = Map.of("MaxQueueSize", "" + 2 * DEEP);

  private final Rig rig;
  private final int depth;
  private int sent;

  private DeepRow(Rig rig, int depth) {
    this.rig = rig;
    this.depth = depth;
    rig.pause();
  }

  static void scattered(Sheet sheet) throws Exception {
    try (Rig rig = new Rig(SETTINGS)) {
      DeepRow deep = new DeepRow(rig, DEEP);
      sheet.rank(() -> rate(deep::secondsToDeliver), () -> rate(DeepRow::secondsWhenShallow));
      deep.check();
    }
  }

  /** The even ones are due, and have the bodies from 0 up. */
  static Message halfDue(int index) {
    Message message = Ledger.message(index / 2);
    Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
    return index % 2 == 0 ? message : message.toBuilder().notBefore(tomorrow).build();
  }

  private static double rate(Sheet.Trial cycle) throws Exception {
    double seconds = 0;
    for (int i = 0; i < CYCLES; i++) {
      seconds += cycle.call();
    }
    return CYCLES * DELIVERED / seconds;
  }

  private static double secondsWhenShallow() throws Exception {
    try (Rig rig = new Rig(SETTINGS)) {
      DeepRow shallow = new DeepRow(rig, SHALLOW);
      double seconds = shallow.secondsToDeliver();
      shallow.check();
      return seconds;
    }
  }

  private double secondsToDeliver() throws Exception {
    int first = sent;
    int room = depth - rig.size();
    Rig.sendInBatches(rig.notifier, room, i -> halfDue(first + i));
    sent += room;
    long target = rig.ledger.received() + DELIVERED;
    double seconds =
        Work.seconds(
            () -> {
              rig.resume();
              Work.await(target, rig.ledger::received);
            });
    rig.pause();
    return seconds;
  }

  /** The oldest of those that were due have arrived, and all the others still wait. */
  private void check() {
    int arrived = Math.toIntExact(rig.ledger.received());
    rig.ledger.expect(arrived);
    rig.settle();
    if (rig.size() != sent - arrived) {
      throw new IllegalStateException(rig.size() + " messages wait, of " + (sent - arrived));
    }
  }
}
