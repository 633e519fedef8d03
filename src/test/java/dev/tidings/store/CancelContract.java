package dev.tidings.store;

import static dev.tidings.MessageState.CANCELLED;
import static dev.tidings.store.Messages.add;
import static dev.tidings.store.Messages.addOne;
import static dev.tidings.store.Messages.fill;
import static dev.tidings.store.Messages.ids;
import static dev.tidings.store.Messages.keyed;
import static dev.tidings.store.Messages.kill;
import static dev.tidings.store.Messages.stage;
import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.text;
import static dev.tidings.store.Messages.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Cancellation;
import dev.tidings.MessageStatus;
import dev.tidings.engine.lifecycle.Ending;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.store.AttemptReport;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Claimed;
import dev.tidings.engine.store.Settlement;
import dev.tidings.engine.store.Store;
import dev.tidings.spi.Progress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How every store cancels and replaces. */
public interface CancelContract extends StoreFixture {
  Cancellation STOPPED = new Cancellation(1, 0);
  Cancellation TOO_LATE = new Cancellation(0, 1);

  @Test
  default void aCancelledMessageIsNeverClaimedAndFreesItsSlotAndKey() {
    Ended heard = Ended.of(store());
    String id = addOne(store(), keyed("k"));

    assertThat(Messages.cancel(storage().open("sms"), id)).isEqualTo(Cancellation.NONE);
    assertThat(Messages.cancel(store(), id)).isEqualTo(STOPPED);
    assertThat(Messages.cancel(store(), id)).isEqualTo(STOPPED);

    assertThat(store().status(id)).contains(new MessageStatus(CANCELLED, 0));
    assertThat(heard.endings).extracting(Ending::state).containsExactly(CANCELLED);
    assertThat(heard.freed).hasValue(1);
    assertThat(addOne(store(), keyed("k"))).isNotEqualTo(id);
    assertThat(Messages.cancel(store(), "\0no id")).isEqualTo(Cancellation.NONE);
  }

  @Test
  default void inAWindowOnlyTheAttemptUnderWayIsTooLateAndItIsNeverRetried() {
    List<String> ids = fill(store(), 3);
    Claim.Window window = take(store(), 3);
    List<Claimed> taken = window.messages();
    assertThat(window.starts().begin(taken.get(0))).isTrue();

    assertThat(Messages.cancel(otherNode(), ids.get(0))).isEqualTo(TOO_LATE);
    assertThat(Messages.cancel(otherNode(), ids.get(1))).isEqualTo(STOPPED);

    assertThat(window.starts().begin(taken.get(1))).isFalse();
    assertThat(window.starts().begin(taken.get(2))).isTrue();
    Messages.record(
        store(),
        window,
        List.of(
            failed(taken.get(0)), new Settlement.Delivered(taken.get(2), 1, AttemptReport.NONE)));
    assertThat(store().status(ids.get(0))).contains(new MessageStatus(CANCELLED, 1));
    assertThat(Messages.cancel(store(), ids.get(2))).isEqualTo(TOO_LATE);
    assertThat(store().queue().size()).isZero();
  }

  @Test
  default void whatWasReportedCancelledInARaceWithClaimsNeverBegins() throws Exception {
    List<String> ids = fill(store(), 300);
    Set<String> begun = ConcurrentHashMap.newKeySet();
    Set<String> cancelled = ConcurrentHashMap.newKeySet();
    AtomicInteger role = new AtomicInteger();

    Together.run(
        3,
        () -> {
          if (role.getAndIncrement() == 0) {
            Store other = otherNode();
            for (int i = 0; i < ids.size(); i += 1 + i % 7) {
              if (Messages.cancel(other, ids.get(i)).equals(STOPPED)) {
                cancelled.add(ids.get(i));
              }
            }
          }
          for (Claim.Window window = take(store(), 7);
              !window.messages().isEmpty();
              window = take(store(), 7)) {
            List<Claimed> going =
                window.messages().stream().filter(window.starts()::begin).toList();
            going.forEach(message -> assertThat(begun.add(message.id())).isTrue());
            Messages.record(store(), window, Messages.delivered(going));
          }
          return true;
        });
    Chores.catchUp(storage());
    begun.addAll(ids(take(store(), 999)));

    assertThat(begun).noneMatch(cancelled::contains).hasSize(ids.size() - cancelled.size());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  default void aCancellationFollowsTheCallersTransactionAndHoldsUpNoOtherMessage(boolean commit) {
    List<String> ids =
        add(
            store(),
            text("first"),
            keyed("claimed").about("a"),
            text("last"),
            text("waiting").about("a"));
    Claim.Window window = take(store(), 3);
    List<Claimed> taken = window.messages();

    Open open =
        begin(() -> Staged.in(storage(), it -> it.cancel(new Selector.ByMatter("a", "mail"))));
    assertThat(open.staged().result()).isEqualTo(new Cancellation(2, 0));
    assertThat(taken).map(window.starts()::begin).containsExactly(true, false, true);
    assertThat(
            Messages.record(
                store(), window, Messages.delivered(List.of(taken.get(0), taken.get(2)))))
        .hasSize(2);
    assertThat(take(store(), 9).messages()).isEmpty();
    Chores.catchUp(storage());
    open.end(commit);
    assertThat(store().status(ids.get(3)).orElseThrow().state() == CANCELLED).isEqualTo(commit);
    Chores.catchUp(storage());

    assertThat(texts(take(store(), 9)))
        .isEqualTo(commit ? List.of() : List.of("claimed", "waiting"));
    assertThat(store().queue().size()).isEqualTo(commit ? 0 : 2);
    assertThat(addOne(store(), keyed("claimed")).equals(ids.get(1))).isEqualTo(!commit);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  default void aCancellationThatIsTooLateInATransactionStopsTheRetriesOnlyIfThatCommits(
      boolean commit) {
    String id = addOne(store(), text("a"));
    Claim.Window window = take(store(), 1);
    window.starts().begin(window.messages().get(0));

    Open open = begin(() -> Messages.stageCancel(store(), id));
    assertThat(open.staged().result()).isEqualTo(TOO_LATE);
    open.end(commit);
    Messages.record(store(), window, List.of(failed(window.messages().get(0))));

    assertThat(take(store(), 9).messages()).hasSize(commit ? 0 : 1);
  }

  @Test
  default void aMessageReplacesTheEarlierUnsentOnesOfItsMatterAlone() {
    String dead = kill(store(), text("dead code").about("code/7"), "503");
    add(store(), text("old code").about("code/7"), text("other").about("code/8"));
    add(storage().open("sms"), text("elsewhere").about("code/7"));

    add(
        store(),
        text("newer").about("code/7").replaces(),
        keyed("newest").about("code/7").replaces(),
        text("after").about("code/7"));
    add(store(), keyed("newest").about("code/7").replaces());

    assertThat(texts(take(store(), 9))).containsExactlyInAnyOrder("other", "newest", "after");
    assertThat(store().status(dead).orElseThrow().state()).isEqualTo(CANCELLED);
    assertThat(storage().open("sms").queue().size()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  default void aReplacementFollowsTheCallersTransaction(boolean commit) {
    add(store(), text("old").about("code"));

    Open open =
        begin(
            () ->
                stage(store(), text("first").about("code"), text("new").about("code").replaces()));
    // On a shared store, the old one may go until the commit.
    if (store().recheckEvery().isEmpty()) {
      assertThat(take(store(), 9).messages()).isEmpty();
    }
    open.end(commit);
    Chores.catchUp(storage());

    assertThat(texts(take(store(), 9))).containsExactly(commit ? "new" : "old");
    assertThat(store().queue().size()).isOne();
  }

  @Test
  default void aMatterReachesItsMessagesAtTheFallback() {
    String id = addOne(store(), text("old").about("code"));
    Claim.Window window = take(store(), 1);
    Messages.record(
        store(),
        window,
        List.of(new Settlement.Moved(window.messages().get(0), "sms", null, AttemptReport.NONE)));

    add(store(), text("new").about("code").replaces());

    assertThat(storage().open("sms").status(id)).contains(new MessageStatus(CANCELLED, 0));
  }

  static Settlement failed(Claimed message) {
    return new Settlement.Postponed(message, 1, 0, new AttemptReport(Progress.NONE, "503"));
  }
}
