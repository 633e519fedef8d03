package dev.tidings.store.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.Arrival;
import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.Notifier;
import dev.tidings.NotifierEvent;
import dev.tidings.Priority;
import dev.tidings.engine.store.StoredEvent;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Endpoints;
import dev.tidings.store.crypt.TestKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the stores in {@code format-3/} hold beyond those of format 2, on notifiers of its own. */
abstract class FormatThreeContract extends FilledStoreContract {
  static final String PRODUCTION = "tidings.Environment=production";
  static final String NEWS = "Large news. ".repeat(500);
  static final Message KEPT =
      Message.to("ann@example.org")
          .cc("cc@example.org")
          .subject("Код 😀")
          .text("kept")
          .person("c-50")
          .build();
  static final NotifierEvent FAILED_EVENT =
      new NotifierEvent.Reply("observed", "+12025550100", "Bank", "HELP");

  /** The configuration of the application that has filled them. */
  private static final String SETTINGS =
      """
      tidings.PublicUrl=https://bank.example
      notifier.defaults.TimerInterval=500
      notifier.codes.Transport=gateway
      notifier.codes.AwaitReceipt=1h
      notifier.codes.KeepContent=1d
      notifier.limited.Transport=gateway
      notifier.limited.RecipientLimit=1/d
      notifier.limited.DailyLimit=3
      notifier.letters.Transport=gateway
      notifier.letters.MaxQueueSize=4
      notifier.clients.Transport=webhook
      notifier.news.Transport=gateway
      notifier.left.Transport=gateway
      notice.sure.Route=news
      """;

  private final List<String> endpointsAskedFor = new ArrayList<>();

  @Override
  int format() {
    return 3;
  }

  /** A shared store's messages follow the caller's own transaction. */
  @Override
  boolean holdsDoubt() {
    return server == null;
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void aReceiptUrlStillEndsAWaitAndSilenceEndsAnother(String name) throws Exception {
    NotifierRegistry app = start(name, Duration.ofMinutes(30), PRODUCTION);
    assertThat(Stream.of("c-51", "c-52"))
        .map(it -> entry(app, it).state())
        .containsOnly(MessageState.AWAITING_RECEIPT);

    // The URL that the first was given is the text of the second.
    String url = app.history().content(entry(app, "c-52").id()).orElseThrow().text();
    copy.apps
        .gateway
        .contexts
        .get("codes")
        .reports()
        .receiptUrls((id, request) -> Optional.of(Arrival.of(id, Arrival.State.ARRIVED)));
    assertThat(app.calledBack(url.substring(url.lastIndexOf('/') + 1), "")).isTrue();
    copy.time.freeze(Duration.ofMinutes(30).toMillis());
    copy.time.advance(1000);

    assertThat(Stream.of("c-51", "c-52").map(it -> entry(app, it)))
        .extracting(HistoryEntry::state, HistoryEntry::arrival, HistoryEntry::reason)
        .containsExactly(
            tuple(MessageState.DELIVERED, Arrival.State.ARRIVED, null),
            tuple(MessageState.DELIVERED, Arrival.State.UNKNOWN, "no-receipt"));
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void anArrivalIsFoundAndKeptContentIsSentAgainAsWasAsked(String name) throws Exception {
    NotifierRegistry app = start(name, Duration.ZERO, PRODUCTION);
    HistoryQuery complaints =
        HistoryQuery.all().notifier("codes").arrival(Arrival.State.COMPLAINED);
    List<HistoryEntry> found = app.history().search(complaints).items();
    assertThat(found).map(HistoryEntry::person).containsExactly("c-50");
    String id = found.get(0).id();
    assertThat(app.history().content(id)).contains(KEPT);

    copy.time.advance(2000);

    assertThat(copy.apps.gateway.attempts)
        .filteredOn(it -> id.equals(it.firstId()))
        .map(it -> it.message().text())
        .containsExactly("kept");
    assertThat(open(name, Duration.ofHours(25)).history().content(id)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void bothLimitsCountWhatWasAcceptedBefore(String name) throws Exception {
    Notifier limited = start(name, Duration.ofHours(1), PRODUCTION).get("limited");
    copy.time.settle();

    assertThatThrownBy(() -> limited.send(Message.to("ann").text("2").build()))
        .hasMessageContaining("RecipientLimit");
    limited.send(Message.to("eve").text("3").build());
    assertThatThrownBy(() -> limited.send(Message.to("joe").text("4").build()))
        .hasMessageContaining("DailyLimit");
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void theStoreKnowsItsEnvironment(String name) throws Exception {
    NotifierRegistry app = start(name, Duration.ZERO, "tidings.Environment=staging");
    copy.time.advance(1000);

    assertThat(app.foreignEnvironments()).containsExactly("production");
    assertThat(copy.apps.gateway.attempts).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void endpointKeysKeepTheirLetterCase(String name) throws Exception {
    NotifierRegistry app = start(name, Duration.ZERO, PRODUCTION);
    assertThat(app.history().search(HistoryQuery.all().to("Acme@EU")).items())
        .map(HistoryEntry::about)
        .containsExactly("order/1");

    resume(app, "clients");

    assertThat(endpointsAskedFor).containsExactly("Acme@EU", "acme@eu");
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void aJobGoesOnWhereItWas(String name) throws Exception {
    NotifierRegistry app = start(name, Duration.ZERO, PRODUCTION);
    DeadLetters letters = app.get("letters").deadLetters();
    assertThat(letters.job().orElseThrow())
        .extracting(DeadLetters.Job::state, DeadLetters.Job::done)
        .containsExactly(DeadLetters.Job.State.RUNNING, 2L);

    resume(app, "letters");

    assertThat(letters.job().orElseThrow())
        .extracting(DeadLetters.Job::state, DeadLetters.Job::done)
        .containsExactly(DeadLetters.Job.State.FINISHED, 4L);
    assertThat(sent())
        .filteredOn(it -> it.startsWith("letter"))
        .containsExactlyInAnyOrder("letter 0", "letter 1", "letter 2", "letter 4");
    assertThat(letters.list(null, 9).items())
        .map(DeadLetter::cause)
        .containsExactly("another cause");
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void anAddedNotifierANoticesLiveSettingAndItsSharedContentHold(String name) throws Exception {
    NotifierRegistry app = start(name, Duration.ZERO, PRODUCTION);
    assertThat(app.running("added").engine().tuning().threadCount()).isEqualTo(2);
    assertThat(app.noticeCatalog().get("sure").settings().texts())
        .containsEntry("Priority", "urgent");

    resume(app, "news");

    assertThat(copy.apps.gateway.attempts)
        .map(Delivery::message)
        .filteredOn(it -> NEWS.equals(it.text()))
        .extracting(Message::to, Message::priority)
        .containsExactly(
            tuple(List.of("kim"), Priority.URGENT), tuple(List.of("lee"), Priority.URGENT));
  }

  /**
   * It had claimed a message, replaced one and cancelled one. On the embedded store, that cancel
   * and a send were still in open transactions.
   */
  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void whatAKilledProcessLeftIsFinished(String name) throws Exception {
    NotifierRegistry app = start(name, Duration.ZERO, PRODUCTION);

    copy.time.advance(3000);

    assertThat(sent())
        .filteredOn(it -> it.startsWith("left"))
        .containsExactlyInAnyOrder("left claimed", "left newer");
    assertThat(app.get("left").deadLetters().list(null, 9).items())
        .hasSize(holdsDoubt() ? 2 : 0)
        .allMatch(DeadLetter::inDoubt);
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void aFailedEventAndAReceiptWithNoMessageStillWait(String name) throws Exception {
    assertThat(open(name, Duration.ZERO).open("observed").events().take(9))
        .satisfiesExactly(
            failed ->
                assertThat(failed)
                    .extracting(StoredEvent::event, StoredEvent::observers, StoredEvent::failures)
                    .containsExactly(FAILED_EVENT, List.of("org.example.Orders"), 2),
            receipt -> assertThat(receipt.receipt().keys()).containsExactly("early"));
  }

  static NotifierRegistry start(
      StoreCopy copy, String name, String environment, Endpoints clients) {
    String key = name.equals(ENCRYPTED) ? Base64.getEncoder().encodeToString(TestKeys.OLD) : "";
    return copy.start(
        Map.of("clients", clients),
        Stream.concat(SETTINGS.lines(), Stream.of(environment, "tidings.EncryptionKey=" + key))
            .toArray(String[]::new));
  }

  private NotifierRegistry start(String name, Duration later, String environment) throws Exception {
    endpointsAskedFor.clear();
    return start(
        copy(name, later),
        name,
        environment,
        key -> {
          endpointsAskedFor.add(key);
          return Optional.empty();
        });
  }

  private void resume(NotifierRegistry app, String notifier) {
    app.running(notifier).engine().resume("a test");
    copy.time.advance(3000);
  }

  private List<String> sent() {
    return copy.apps.gateway.texts();
  }

  private static HistoryEntry entry(NotifierRegistry app, String person) {
    return app.history().search(HistoryQuery.all().person(person)).items().get(0);
  }
}
