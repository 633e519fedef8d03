package dev.tidings.store;

import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Arrival;
import dev.tidings.HistoryEntry;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.store.AttemptReport;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.EventStore;
import dev.tidings.engine.store.Resend;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.Settlement;
import dev.tidings.spi.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How every store keeps content and takes receipts. */
public interface KeptContentContract extends StoreFixture {
  @Test
  default void contentStaysAsItWasSentUntilItsTimeIsUp() {
    Message message = text("x".repeat(5000)).cc("bob@example.org").build();
    String id = deliverKeeping(message, 0);
    assertThat(storage().history().content(id)).contains(message);

    storage().autoCommit().forget(Selector.ByAddress.of(Set.of("bob@example.org")));
    assertThat(storage().history().content(id).orElseThrow().recipients())
        .containsExactly("ann@example.org");
    assertThat(storage().history().resend(List.of(storage().history().find(id).orElseThrow())))
        .isOne();
    List<Resend> wishes = otherNode().resends(9);
    assertThat(wishes).singleElement().matches(it -> id.equals(it.copy().resendOf()));
    store().resent(wishes);
    assertThat(store().resends(9)).isEmpty();

    // A store trusts a clock that has jumped only after an hour.
    storage().storage.run(unit -> unit.counters().forget(unit.now() + 3_600_001, unit.contents()));
    assertThat(bodies()).isZero();
    assertThat(storage().history().content(id)).isEmpty();
    assertThat(storage().history().find(id)).isPresent();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  default void contentGoesWithItsEntry(boolean forgets) {
    deliverKeeping(text("1").person("ann").build(), 0);

    if (forgets) {
      storage().autoCommit().forget(new Selector.ByPerson("ann"));
    } else {
      Ended.of(store(), new Retention(Duration.ofDays(1), 1, Duration.ofDays(1), 0));
      Chores.trim(storage(), Retention.DEFAULTS);
    }

    assertThat(bodies()).isZero();
  }

  @Test
  default void aReceiptOnAnotherNodeEndsTheWaitOnceNoTransactionHasTheMessage() {
    String id = deliverKeeping(text("1").build(), 60_000);
    assertThat(take(store(), 1).messages()).isEmpty();
    assertThat(storage().history().content(id)).isPresent();
    Open cancel = begin(() -> Messages.stageCancel(store(), id));

    EventStore events = otherNode().events();
    events.receive(List.of(Messages.receipt(Arrival.of(id, Arrival.State.ARRIVED))));
    cancel.rollBack();
    events.match(events.take(9), any -> false);

    assertThat(storage().history().find(id).orElseThrow())
        .extracting(HistoryEntry::state, HistoryEntry::arrival)
        .containsExactly(MessageState.DELIVERED, Arrival.State.ARRIVED);
    assertThat(storage().history().content(id)).isPresent();
  }

  private String deliverKeeping(Message message, long awaitMillis) {
    String id = Messages.addOne(store(), message.toBuilder());
    Claim.Window window = take(store(), 1);
    AttemptReport report = new AttemptReport(Progress.NONE, "");
    Messages.record(
        store(),
        window,
        List.of(
            new Settlement.Delivered(window.messages().get(0), 1, report, awaitMillis, 3_600_000)));
    return id;
  }

  private int bodies() {
    return storage().database().read(it -> it.count("SELECT count(*) FROM tidings_body"));
  }
}
