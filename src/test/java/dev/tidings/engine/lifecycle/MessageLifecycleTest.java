package dev.tidings.engine.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Priority;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What holds after any events, in any order. */
class MessageLifecycleTest {
  private static final List<Event> EVENTS = events();

  @Test
  void anEndIsFinalAndAStoppedMessageNeverGoesAgain() {
    for (int seed = 0; seed < 5000; seed++) {
      Random random = new Random(seed);
      MessageRecord message = staged(random);
      List<Event> seen = new ArrayList<>();
      for (long now = 0; now < 1200; now += 100) {
        boolean begins = message.phase() == Phase.READY && random.nextInt(3) == 0;
        MessageRecord before = begins ? message.withUnderWay(true) : message;
        Event event = EVENTS.get(random.nextInt(EVENTS.size()));
        seen.add(event);

        message = MessageLifecycle.apply(before, event, now).after();

        String story = "seed " + seed + ": " + seen;
        if (before.phase().hasEnded()) {
          assertThat(message.phase()).as(story).isIn(before.phase(), Phase.ERASED);
        }
        if (seen.contains(Event.Simple.CANCELLED) || seen.contains(Event.Simple.ERASED)) {
          assertThat(
                  message.phase().hasEnded()
                      || message.phase() == Phase.STAGED
                      || message.underWay())
              .as(story)
              .isTrue();
        }
        assertThat(MessageLifecycle.apply(message, event, now).after().phase())
            .as("twice, " + story)
            .isEqualTo(message.phase());
      }
    }
  }

  private static MessageRecord staged(Random random) {
    return new MessageRecord(
        "id",
        1,
        new Labels("mail", "ann", "doc/7", "", 0, 0),
        new Plan(Priority.NORMAL, random.nextBoolean() ? Order.ANY : Order.IN_ORDER, 0, 0, false),
        "mail",
        Phase.STAGED,
        0,
        random.nextBoolean() ? 700 : MessageRecord.NEVER,
        0,
        Waits.NONE,
        Stop.NONE,
        false,
        List.of("batch"),
        () -> AttemptLog.EMPTY);
  }

  private static List<Event> events() {
    List<Event> events = new ArrayList<>(List.of(Event.Simple.values()));
    Stream.of(Event.Settled.Result.values())
        .forEach(it -> events.add(new Event.Settled(it, 1, 50, AttemptLog.EMPTY, 0, List.of())));
    events.addAll(
        List.of(
            new Event.Abandoned("batch", true),
            new Event.Abandoned("batch", false),
            new Event.TurnCame(true)));
    events.addAll(Collections.nCopies(3, Event.Simple.COMMITTED));
    return events;
  }

  @Test
  void anErasureFindsAUrlAsFormatTwoStoredIt() {
    String typed = "https://Shop.example.org";
    String stored = Digests.ofLabel("to", typed);

    assertThat(Digests.ofAddress(typed)).isNotEqualTo(stored);
    assertThat(Selector.ByAddress.of(Set.of(typed)).digests())
        .contains(stored, Digests.ofAddress(typed));
  }
}
