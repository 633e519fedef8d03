package dev.tidings.store.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Arrival;
import dev.tidings.DeadLetter;
import dev.tidings.NotifierEvent;
import dev.tidings.engine.store.PendingReceipt;
import dev.tidings.engine.store.StoredEvent;
import dev.tidings.store.crypt.KeyRing;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventFormTest {

  @Test
  void everyKindOfEventComesBack() {
    Instant at = Instant.ofEpochMilli(1_700_000_000_123L);
    List<NotifierEvent> events =
        List.of(
            new NotifierEvent.Delivered("n", "id", 2, "p", "a"),
            new NotifierEvent.Expired("n", "id", null, null),
            new NotifierEvent.Cancelled("n", "id", null, "a"),
            new NotifierEvent.Dead("n", new DeadLetter("id", at, 4, "Нет", true), "p", null),
            new NotifierEvent.Overflow("n", 10, 3, "full"),
            new NotifierEvent.Recovered("n", 3, "well"),
            new NotifierEvent.RecipientRejected("n", "id", "ann", true, "410").since(at),
            new NotifierEvent.Receipt(
                "n", null, "7f", Arrival.State.ARRIVED, "DELIVRD", 1, 2, null, null, null),
            new NotifierEvent.Reply("n", "+1", "+2", "STOP"));

    assertThat(events)
        .<Class<?>>map(Object::getClass)
        .containsExactlyInAnyOrder(NotifierEvent.class.getPermittedSubclasses());
    for (NotifierEvent event : events) {
      StoredEvent stored =
          new StoredEvent(
              "e",
              event,
              5,
              event instanceof NotifierEvent.Receipt it
                  ? new PendingReceipt(
                      new Arrival(null, it.providerId(), it.arrival(), it.status(), null, true),
                      List.of("k"),
                      false)
                  : null,
              List.of("o"),
              1);
      assertThat(
              KeyRing.none()
                  .read(EventForm.EVENT, "e", KeyRing.none().write(EventForm.EVENT, "e", stored)))
          .isEqualTo(stored);
    }
  }
}
