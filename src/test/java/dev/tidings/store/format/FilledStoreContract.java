package dev.tidings.store.format;

import static dev.tidings.store.Messages.addOne;
import static dev.tidings.store.Messages.deliver;
import static dev.tidings.store.Messages.keyed;
import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.NotifierEvent;
import dev.tidings.engine.store.AttemptReport;
import dev.tidings.engine.store.AuditEntry;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Claimed;
import dev.tidings.engine.store.Settlement;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.store.StoredEvent;
import dev.tidings.engine.store.Submission;
import dev.tidings.servers.DatabaseServer;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Messages;
import dev.tidings.store.Node;
import dev.tidings.store.crypt.TestKeys;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.groups.Tuple;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the kept stores of each format from 2 on hold. Every release must read them, so they are
 * never made again. Two applications have filled them alike, one of them with a key.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FilledStoreContract {
  static final String PLAIN = "plain";
  static final String ENCRYPTED = "encrypted";

  static final Progress HALF_SENT = Progress.NONE.with("ann@example.org", "250");

  static final Message LARGE =
      Message.to("ann@example.org")
          .cc("cc@example.org")
          .bcc("bcc@example.org")
          .replyTo("help@example.org")
          .subject("Код 😀")
          .text("large")
          .html("<p>Signed</p>")
          .data("all", Arrays.asList(null, true, 7, new BigDecimal("1.50"), "text"))
          .payload("screen", "documents")
          .header("X-Order", "17")
          .attach("large.bin", "application/octet-stream", new byte[5000])
          .locale(Locale.forLanguageTag("de-CH"))
          .person("c-44")
          .about("doc/9")
          .expiresIn(Duration.ofDays(9))
          .build();

  @AutoClose @Nullable DatabaseServer server;

  /** The latest copy. */
  StoreCopy copy;

  private Path folder;

  abstract int format();

  /** Null for the embedded store. */
  @Nullable DatabaseServer startServer() {
    return null;
  }

  /** Whether there is a dead letter in doubt. */
  boolean holdsDoubt() {
    return true;
  }

  @BeforeAll
  void start(@TempDir Path folder) {
    this.folder = folder;
    server = startServer();
  }

  @AfterEach
  void closeCopy() {
    if (copy != null) {
      copy.close();
      copy = null;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void whatIsDueGoesByPriorityAndInOrder(String app) throws Exception {
    MessageStore opened = open(app, Duration.ZERO);
    Store mail = opened.open("mail");
    assertThat(opened.held()).containsAllEntriesOf(Map.of("mail", heldMail(), "push", 1, "sms", 1));

    Claim.Window due = take(mail, 20);
    assertThat(texts(due)).containsExactly("urgent", "waiting", "large", "first", "bulk");
    assertThat(due.messages().get(2).envelope().message()).isEqualTo(LARGE);
    assertThat(Duration.ofMillis(due.messages().get(2).expiresAt() - due.now()))
        .isBetween(Duration.ofDays(8), Duration.ofDays(9));
    assertThat(deliver(mail, due)).hasSize(5);
    assertThat(texts(take(mail, 20))).containsExactly("second");
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void aRetryADelayAndALaterStepGoAtTheirTimes(String app) throws Exception {
    assertThat(take(open(app, Duration.ofMinutes(90)).open("mail"), 20).messages())
        .filteredOn(it -> it.attempts() > 0)
        .extracting(it -> it.envelope().message().text(), Claimed::attempts, Claimed::progress)
        .containsExactly(tuple("retrying", 1, HALF_SENT));
    assertThat(texts(take(open(app, Duration.ofMinutes(150)).open("mail"), 20)))
        .contains("delayed")
        .doesNotContain("Signed");
    assertThat(texts(take(open(app, Duration.ofMinutes(210)).open("mail"), 20))).contains("Signed");
  }

  /** Its route is {@code push else sms, mail after 3h}. */
  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void aNoticeGoesOnAlongItsRouteAndKeepsItsKey(String app) throws Exception {
    MessageStore opened = open(app, Duration.ZERO);
    Store push = opened.open("push");
    Store sms = opened.open("sms");
    assertThat(take(sms, 9).messages()).isEmpty();

    Claim.Window first = take(push, 9);
    Messages.record(
        push,
        first,
        List.of(new Settlement.Dead(first.messages().get(0), 1, "gone", AttemptReport.NONE)));
    assertThat(take(sms, 9).messages())
        .map(it -> it.envelope().message().to())
        .containsExactly(List.of("+12025550100"));
    assertThat(push.deadLetters().count()).isZero();

    String id =
        Messages.tell(opened, new Submission("signed", "told", List.of()), true).ids().get(0);
    assertThat(found(opened, HistoryQuery.all().noticeId(id)))
        .extracting(
            HistoryEntry::notifier, HistoryEntry::notice, HistoryEntry::person, HistoryEntry::about)
        .containsExactly(
            tuple("mail", "signed", "c-43", "doc/8"),
            tuple("sms", "signed", "c-43", "doc/8"),
            tuple("push", "signed", "c-43", "doc/8"));
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void theDeadLettersCanBeReplayed(String app) throws Exception {
    Store mail = open(app, Duration.ZERO).open("mail");
    take(mail, 20);
    List<DeadLetter> letters = mail.deadLetters().page("", 9);

    assertThat(letters)
        .extracting(DeadLetter::attempts, DeadLetter::inDoubt, it -> it.cause().equals("550 Нет"))
        .containsExactlyInAnyOrderElementsOf(
            withDoubt(tuple(0, true, false), tuple(1, false, true), tuple(1, false, true)));
    assertThat(mail.deadLetters().replay(letters.stream().map(DeadLetter::id).toList(), "a test"))
        .isEqualTo(letters.size());
    assertThat(take(mail, 9).messages())
        .extracting(it -> it.envelope().message().text(), Claimed::progress)
        .containsExactlyInAnyOrderElementsOf(
            withDoubt(
                tuple("in doubt", Progress.NONE),
                tuple("dead", HALF_SENT),
                tuple("large dead ".repeat(300), HALF_SENT)));
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void theHistoryItsReceiptsAndTheKeysHold(String app) throws Exception {
    MessageStore opened = open(app, Duration.ZERO);
    Store mail = opened.open("mail");
    List<HistoryEntry> hers = found(opened, HistoryQuery.all().person("c-42"));
    assertThat(hers)
        .map(HistoryEntry::state)
        .containsExactly(MessageState.CANCELLED, MessageState.EXPIRED, MessageState.DELIVERED);

    HistoryEntry delivered = hers.get(2);
    assertThat(delivered)
        .extracting(HistoryEntry::to, HistoryEntry::providerId, it -> it.attempts().size())
        .containsExactly(List.of("a***@example.org"), "7f", 1);
    assertThat(delivered.receipts())
        .extracting(
            HistoryEntry.Receipt::status, HistoryEntry.Receipt::part, HistoryEntry.Receipt::parts)
        .containsExactly(tuple("DELIVRD", 1, 2));
    assertThat(mail.events().knows("80")).as("the part whose receipt is still to come").isTrue();
    assertThat(found(opened, HistoryQuery.all().about("doc/7").to("Ann@Example.org")))
        .containsExactly(delivered);

    assertThat(addOne(mail, keyed("delivered"))).isEqualTo(delivered.id());
    addOne(mail, keyed("waiting"));
    assertThat(opened.held()).containsEntry("mail", heldMail());
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void aLiveChangeAPauseTheAuditLogAndAnUnheardEventHold(String app) throws Exception {
    MessageStore opened = open(app, Duration.ofHours(1));
    try (Node node = new Node(opened.open("mail"), Map.of(), delivery -> Outcome.delivered())) {
      assertThat(node.engine.tuning().threadCount()).isEqualTo(4);
      assertThat(node.engine.reading().paused()).isTrue();
    }
    assertThat(opened.audit().before(null, 9))
        .extracting(AuditEntry::actor, AuditEntry::action)
        .containsExactly(tuple("ann", "pause"));
    assertThat(opened.open("sms").events().take(9))
        .map(StoredEvent::event)
        .containsExactly(new NotifierEvent.Reply("sms", "+12025550100", "Bank", "STOP"));
  }

  @Test
  void theEncryptedRowsNeedTheirKey() throws Exception {
    Store mail = copy(ENCRYPTED, Duration.ZERO).open(TestKeys.ring()).open("mail");
    assertThatThrownBy(() -> take(mail, 9)).hasMessageContaining(TestKeys.OLD_FINGERPRINT);
  }

  static List<HistoryEntry> found(MessageStore opened, HistoryQuery query) {
    return opened
        .history()
        .search(query, query.to() == null ? Set.of() : Set.of(query.to()))
        .items();
  }

  /**
   * Makes a new copy of an application's store, as if this time had passed since it was written.
   */
  StoreCopy copy(String app, Duration later) throws Exception {
    closeCopy();
    copy =
        new StoreCopy(
            server,
            Files.createTempDirectory(folder, "data"),
            app,
            StoreCopy.writtenAt(format()).plus(later));
    copy.load(format());
    return copy;
  }

  MessageStore open(String app, Duration later) throws Exception {
    return copy(app, later)
        .open(app.equals(ENCRYPTED) ? TestKeys.ring(TestKeys.OLD) : TestKeys.ring());
  }

  private int heldMail() {
    return holdsDoubt() ? 12 : 11;
  }

  private List<Tuple> withDoubt(Tuple doubt, Tuple... others) {
    return Stream.concat(Stream.of(others), holdsDoubt() ? Stream.of(doubt) : Stream.empty())
        .toList();
  }
}
