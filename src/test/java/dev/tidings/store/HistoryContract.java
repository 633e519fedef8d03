package dev.tidings.store;

import static dev.tidings.store.Messages.add;
import static dev.tidings.store.Messages.addOne;
import static dev.tidings.store.Messages.deliver;
import static dev.tidings.store.Messages.fill;
import static dev.tidings.store.Messages.kill;
import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.text;
import static dev.tidings.store.Messages.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.Arrival;
import dev.tidings.History;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.NotifierEvent;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.store.AttemptReport;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.EventStore;
import dev.tidings.engine.store.Settlement;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.store.StoredEvent;
import dev.tidings.spi.Progress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store tells of its messages, and how it forgets. */
public interface HistoryContract extends StoreFixture {

  @Test
  default void anEntryHasEveryAttemptTheMoveAndTheProvidersId() {
    Message code = Message.to("+12025550100").text("123456").person("c-42").about("code/7").build();
    String id =
        Messages.submit(store(), List.of(new Envelope(code, Map.of(), "code")), 1).ids().get(0);
    Claim.Window window = take(store(), 1);
    Messages.record(
        store(),
        window,
        List.of(
            new Settlement.Moved(
                window.messages().get(0), "sms", null, new AttemptReport(Progress.NONE, "503"))));
    assertThat(storage().history().find(id).orElseThrow().state()).isEqualTo(MessageState.QUEUED);

    deliverAs(storage().open("sms"), "7f");

    HistoryEntry entry = storage().history().find(id).orElseThrow();
    assertThat(entry)
        .extracting(
            HistoryEntry::notifier,
            HistoryEntry::to,
            HistoryEntry::person,
            HistoryEntry::about,
            HistoryEntry::template,
            HistoryEntry::providerId)
        .containsExactly("sms", List.of("***0100"), "c-42", "code/7", "code", "7f");
    assertThat(entry.attempts())
        .extracting(HistoryEntry.Attempt::notifier, HistoryEntry.Attempt::cause)
        .containsExactly(tuple("mail", "503"), tuple("sms", null));
    assertThat(entry.moves()).extracting(HistoryEntry.Move::to).containsExactly("sms");
    assertThat(entry.toString()).doesNotContain("123456", "2025550100");
  }

  @Test
  default void entriesAreFoundByEachPartNewestFirstWhateverTheirState() {
    String dead = kill(store(), Message.to("+12025550100").person("c-42"), "503");
    String delivered =
        addOne(store(), Message.to("Ann <Ann@Example.org>").cc("+12025550100").about("doc/7"));
    deliver(store(), take(store(), 1));
    String waiting =
        addOne(storage().open("sms"), Message.to("+12025550100").person("c-42").about("doc/7"));
    HistoryQuery all = HistoryQuery.all();
    Instant accepted = storage().history().find(dead).orElseThrow().acceptedAt();

    assertThat(found(all)).containsExactly(waiting, delivered, dead);
    assertThat(found(all.to("+1 (202) 555-0100"))).containsExactly(waiting, delivered, dead);
    assertThat(found(all.to(" ANN@example.org "))).containsExactly(delivered);
    assertThat(found(all.person("c-42"))).containsExactly(waiting, dead);
    assertThat(found(all.about("doc/7"))).containsExactly(waiting, delivered);
    assertThat(found(all.about("doc/7").to("ann@example.org"))).containsExactly(delivered);
    assertThat(found(all.notifier("mail"))).containsExactly(delivered, dead);
    assertThat(found(all.state(MessageState.DEAD))).containsExactly(dead);
    assertThat(found(all.state(MessageState.QUEUED))).containsExactly(waiting);
    assertThat(found(all.since(accepted))).hasSize(3);
    assertThat(found(all.until(accepted))).contains(dead);
    assertThat(found(all.until(accepted.minusMillis(1)))).isEmpty();
    assertThat(found(all.since(Instant.MAX))).isEmpty();
    assertThat(found(all.person("C-42"))).isEmpty();
    assertThat(found(all.person("a\0' OR 1=1 --"))).isEmpty();
  }

  @Test
  default void pagesCoverEverythingOnce() {
    List<String> ids = new ArrayList<>(fill(store(), 450));
    deliver(store(), take(store(), 200));
    Collections.reverse(ids);

    for (HistoryQuery query :
        List.of(HistoryQuery.all(), HistoryQuery.all().to("ann@example.org"))) {
      assertThat(found(query.limit(70))).isEqualTo(ids);
    }
    assertThat(
            found(HistoryQuery.all().to("ann@example.org").state(MessageState.DELIVERED).limit(7)))
        .isEqualTo(ids.subList(250, 450));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  default void aPersonsMessagesLettersEntriesAndEventsAreForgotten(boolean inTransaction) {
    Ended heard = Ended.of(store());
    heard.observing = true;
    kill(store(), text("x".repeat(5000)).person("c-42"), "503");
    add(store(), text("sent").person("c-42"));
    deliver(store(), take(store(), 1));
    add(
        store(),
        text("being sent").person("c-42"),
        text("waiting").person("c-42").about("a").key("k"));
    Claim.Window window = take(store(), 1);
    window.starts().begin(window.messages().get(0));
    String others = addOne(store(), text("next").person("c-43").about("a").inOrder());

    assertThat(forget(new Selector.ByPerson("c-42"), inTransaction))
        .isEqualTo(new History.Erased(2, 1, 1, 0));
    deliver(store(), window);

    assertThat(found(HistoryQuery.all())).containsExactly(others);
    assertThat(found(HistoryQuery.all().to("ann@example.org"))).containsExactly(others);
    assertThat(store().events().take(9)).isEmpty();
    assertThat(texts(take(store(), 9))).containsExactly("next");
    assertThat(storage().held()).isEqualTo(Map.of("mail", 1));
    assertThat(heard.freed).hasValue(4);
  }

  @Test
  default void anErasureThatIsRolledBackErasesNothing() {
    add(store(), text("sent").person("c-42"), text("waiting").person("c-42"));
    deliver(store(), take(store(), 1));

    begin(() -> Staged.in(storage(), it -> it.forget(new Selector.ByPerson("c-42")))).rollBack();

    assertThat(found(HistoryQuery.all().person("c-42"))).hasSize(2);
    assertThat(texts(take(store(), 9))).containsExactly("waiting");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  default void aMessageToSeveralPeopleLosesTheForgottenAddress(boolean inTransaction) {
    Message.Builder both = text("x".repeat(5000)).cc("bob@example.org");
    String sent = addOne(store(), both);
    deliver(store(), take(store(), 1));
    String waiting = add(store(), both, text("alone")).get(0);

    assertThat(forget(Selector.ByAddress.of(Set.of("ANN@example.org")), inTransaction))
        .isEqualTo(new History.Erased(1, 0, 0, 2));

    assertThat(found(HistoryQuery.all().to("ann@example.org"))).isEmpty();
    assertThat(found(HistoryQuery.all().to("bob@example.org"))).containsExactly(waiting, sent);
    assertThat(storage().history().find(sent).orElseThrow().to())
        .containsExactly("b***@example.org");
    assertThat(take(store(), 9).messages())
        .map(it -> it.envelope().message().recipients())
        .containsExactly(List.of("bob@example.org"));
  }

  @Test
  default void theOthersOfAMessageKeepTheirEventsWhenOneAddressIsForgotten() {
    Ended.of(store()).observing = true;
    String id = addOne(store(), text("a").bcc("bob@example.org"));
    Claim.Window window = take(store(), 1);
    Messages.record(
        store(),
        window,
        List.of(new Settlement.Dead(window.messages().get(0), 1, "no", refusals(id))));

    storage().autoCommit().forget(Selector.ByAddress.of(Set.of("ann@example.org")));

    assertThat(store().events().take(9))
        .map(it -> it.event() instanceof NotifierEvent.RecipientRejected r ? r.recipient() : "dead")
        .containsExactly("bob@example.org", "dead");
  }

  @Test
  default void someoneWhoseAddressEndsLikeTheForgottenOneIsNotServedTwice() {
    add(store(), text("a").cc("joann@example.org").bcc("bob@example.org"));
    Claim.Window window = take(store(), 1);
    Progress served =
        Progress.NONE.with("ann@example.org", "sent").with("joann@example.org", "sent");
    Messages.record(
        store(),
        window,
        List.of(
            new Settlement.Postponed(
                window.messages().get(0), 1, 0, new AttemptReport(served, "451"))));

    storage().autoCommit().forget(Selector.ByAddress.of(Set.of("ann@example.org")));

    assertThat(take(store(), 1).messages().get(0).progress().steps())
        .containsOnlyKeys("joann@example.org");
  }

  @Test
  default void anAttemptUnderWayDoesNotBringAForgottenAddressBack() {
    Ended.of(store()).observing = true;
    String id = addOne(store(), text("a").bcc("bob@example.org"));
    Claim.Window window = take(store(), 1);
    window.starts().begin(window.messages().get(0));

    storage().autoCommit().forget(Selector.ByAddress.of(Set.of("ann@example.org")));
    Messages.record(
        store(),
        window,
        List.of(new Settlement.Postponed(window.messages().get(0), 1, 0, refusals(id))));

    assertThat(take(store(), 1).messages().get(0).progress().steps())
        .containsOnlyKeys("bob@example.org");
    assertThat(store().events().take(9))
        .map(it -> ((NotifierEvent.RecipientRejected) it.event()).recipient())
        .containsExactly("bob@example.org");
  }

  @Test
  default void eventsAreStoredOnlyIfObservedAndStayUntilDone() {
    Ended heard = Ended.of(store());
    fill(store(), 1);
    deliver(store(), take(store(), 1));
    assertThat(store().events().millisUntilDue()).isEqualTo(Long.MAX_VALUE);
    heard.observing = true;
    String id = addOne(store(), text("a").person("c-42").about("doc/7"));
    deliver(store(), take(store(), 1));

    assertThat(store().events().take(9))
        .map(StoredEvent::event)
        .containsExactly(new NotifierEvent.Delivered("mail", id, 1, "c-42", "doc/7"));
    advance(EventStore.LEASE);
    List<StoredEvent> again = otherNode().events().take(9);
    store().events().done(List.of(again.get(0).id()));

    assertThat(store().events().millisUntilDue()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  default void aReceiptFindsItsOneMessageOnAnyNode() {
    String id = addOne(store(), text("a").person("c-42"));
    deliverAs(store(), "7f");
    addOne(store(), text("b"));
    deliverAs(store(), "127");
    EventStore events = otherNode().events();
    Arrival arrival = Arrival.ofProviderId("127", Arrival.State.ARRIVED).status("DELIVRD");
    events.add(
        List.of(
            Messages.receipt(arrival, "7f", "127"), Messages.receipt(arrival, "7f", "nothing")));

    assertThat(events.match(events.take(9), any -> false))
        .containsExactly(EventStore.Match.NONE, EventStore.Match.FOUND);
    assertThat(storage().history().find(id).orElseThrow().receipts())
        .containsExactly(
            new HistoryEntry.Receipt(
                Instant.ofEpochMilli(5), Arrival.State.ARRIVED, "DELIVRD", 1, 2, null));
    assertThat(List.of(events.knows("7f"), storage().open("sms").events().knows("7f")))
        .containsExactly(true, false);
  }

  /** The ids on all pages. */
  default List<String> found(HistoryQuery query) {
    History.Page page =
        storage().history().search(query, query.to() == null ? Set.of() : Set.of(query.to()));
    assertThat(page.items()).hasSizeLessThanOrEqualTo(query.limit());
    Stream<String> rest =
        page.next() == null ? Stream.empty() : found(query.after(page.next())).stream();
    return Stream.concat(page.items().stream().map(HistoryEntry::id), rest).toList();
  }

  private Object forget(Selector selector, boolean inTransaction) {
    if (!inTransaction) {
      return storage().autoCommit().forget(selector);
    }
    Open open = begin(() -> Staged.in(storage(), it -> it.forget(selector)));
    open.commit();
    Chores.catchUp(storage());
    return open.staged().result();
  }

  private static AttemptReport refusals(String id) {
    return new AttemptReport(
        Progress.NONE.with("ann@example.org", "550").with("bob@example.org", "550"),
        "refused",
        null,
        List.of(),
        Stream.of("ann@example.org", "bob@example.org")
            .map(it -> new NotifierEvent.RecipientRejected("mail", id, it, true, "550"))
            .toList());
  }

  static void deliverAs(Store store, String providerId) {
    Claim.Window window = take(store, 1);
    AttemptReport report =
        new AttemptReport(
            Progress.NONE,
            "",
            providerId,
            List.of(new AttemptReport.Submission(providerId, 1, 2)),
            List.of());
    Messages.record(
        store, window, List.of(new Settlement.Delivered(window.messages().get(0), 1, report)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  default void aForgottenMessageKeepsItsTurnUntilItsCallEnds(boolean inTransaction) {
    String id = addOne(store(), text("x".repeat(5000)).person("c-42").about("a").inOrder());
    Claim.Window window = take(store(), 1);
    window.starts().begin(window.messages().get(0));
    String next = addOne(store(), text("next").person("c-43").about("a").inOrder());

    forget(new Selector.ByPerson("c-42"), inTransaction);

    assertThat(take(store(), 9).messages()).isEmpty();
    assertThat(found(HistoryQuery.all().to("ann@example.org"))).containsExactly(next);
    assertThat(store().status(id)).isEmpty();
    Messages.record(store(), window, List.of(CancelContract.failed(window.messages().get(0))));
    assertThat(texts(take(store(), 9))).containsExactly("next");
    assertThat(storage().held()).isEqualTo(Map.of("mail", 1));
    assertThat(found(HistoryQuery.all())).containsExactly(next);
  }
}
