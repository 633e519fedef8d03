package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.tidings.Attachment;
import dev.tidings.Cancellation;
import dev.tidings.History;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.Notice;
import dev.tidings.Notices;
import dev.tidings.Person;
import dev.tidings.QueueFullException;
import dev.tidings.Telling;
import dev.tidings.engine.store.AuditEntry;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Outcome;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NoticesTest {
  private static final Person ANN =
      Person.of("c-42")
          .at("push", List.of("phone", "tablet"))
          .at("sms", "+12025550100")
          .at("mail", "ann@example.org")
          .build();
  private static final Signed SIGNED =
      new Signed(
          "Lease",
          new BigDecimal("1234567.8"),
          new Attachment("lease.pdf", "application/pdf", new byte[3]));

  @TempDir Path folder;
  @AutoClose private Deployments apps;

  @Notice("signed")
  record Signed(String title, BigDecimal amount, Attachment copy) {}

  @BeforeEach
  void writeTemplates() throws IOException {
    apps = new Deployments(folder.resolve("data"));
    Files.writeString(folder.resolve("signed.txt"), "{{title}} is signed");
    Files.writeString(folder.resolve("signed.mail.txt"), "{{title}}: {{amount | number 2}}");
    Files.writeString(
        folder.resolve("signed.mail_de.txt"), "Vertrag {{title}}: {{amount | number 2}}");
  }

  @Test
  void aPersonGetsEachStepInTheirLanguageAndOneBadAddressCostsNothingElse() {
    NotifierRegistry app =
        start("Route=sms, mail", "Unsubscribe=https://example.org/off/{{person}}?t={{title}}");
    Person bob =
        Person.of("c 43")
            .at("sms", "two\nlines")
            .at("mail", "bob@example.org")
            .locale(Locale.GERMANY)
            .build();
    Person nobody = Person.of("c-44").at("sms", "+12025550101").muting("signed.sms").build();

    Notices.Told told = app.notices().tell(Telling.of(SIGNED).to(bob, nobody));

    assertThat(told.unreached()).containsExactly("c-44");
    await().until(() -> apps.gateway.attempts.size() == 1);
    Message mail = apps.gateway.attempts.get(0).message();
    assertThat(mail.text()).isEqualTo("Vertrag Lease: 1.234.567,80");
    assertThat(mail.data()).isEmpty();
    assertThat(mail.attachments()).containsExactly(SIGNED.copy());
    assertThat(mail.headers())
        .isEqualTo(
            Map.of(
                "List-Unsubscribe",
                "<https://example.org/off/c%2043?t=Lease>",
                "List-Unsubscribe-Post",
                "List-Unsubscribe=One-Click"));
    assertThat(
            app.history()
                .search(HistoryQuery.all().noticeId(told.id()).state(MessageState.SKIPPED))
                .items())
        .extracting(HistoryEntry::person, HistoryEntry::notifier, HistoryEntry::reason)
        .containsExactly(
            tuple("c-44", "mail", "no-address"),
            tuple("c-44", "sms", "muted"),
            tuple("c 43", "sms", "bad-address"));
  }

  @Test
  void smsTakesOverFromPushAndEverySlotComesFree() {
    apps.gateway.answer =
        it ->
            it.message().to().get(0).startsWith("+")
                ? Outcome.delivered()
                : Outcome.permanent("gone");
    NotifierRegistry app = start("Route=push else sms else mail");

    app.notices().tell(ANN, SIGNED);

    await()
        .until(() -> app.running().stream().allMatch(it -> it.engine().reading().queueSize() == 0));
    assertThat(apps.gateway.attempts)
        .map(it -> it.message().to().get(0))
        .containsExactly("phone", "tablet", "+12025550100");
    assertThat(app.running()).allMatch(it -> it.engine().deadLetterCount() == 0);
  }

  @Test
  void aFullQueueOnAnyStepRefusesTheWholeNoticeButNotARepeatedKey() {
    NotifierRegistry app = start("Route=mail after 1h, sms after 2h");
    app.running("sms").engine().set(Map.of("MaxQueueSize", "1"), "a test");
    Telling telling = Telling.of(SIGNED).to(ANN).key("k");
    String id = app.notices().tell(telling).id();

    assertThatThrownBy(() -> app.notices().tell(ANN, SIGNED))
        .isInstanceOf(QueueFullException.class)
        .hasMessageContaining("'sms'");
    assertThat(app.notices().tell(telling).id()).isEqualTo(id);
    assertThat(app.running("mail").engine().reading().queueSize()).isOne();
    assertThat(app.notices().cancel(id)).isEqualTo(new Cancellation(2, 0));
    assertThat(app.running("sms").engine().reading().queueSize()).isZero();
  }

  @Test
  void aTellingReplacesTheEarlierNoticesOfItsMatterAndSetsOffNoFallback() {
    NotifierRegistry app = start("Route=push after 1h else sms");
    String old = app.notices().tell(Telling.of(SIGNED).to(ANN).about("doc/7")).id();
    app.notices().tell(Telling.of(SIGNED).to(ANN).about("doc/8"));

    app.notices().tell(Telling.of(SIGNED).to(ANN).about("doc/7").replaces());

    assertThat(app.history().search(HistoryQuery.all().state(MessageState.CANCELLED)).items())
        .map(HistoryEntry::noticeId)
        .containsExactly(old, old, old);
    assertThat(app.running("push").engine().reading().queueSize()).isEqualTo(4);
    assertThat(apps.gateway.attempts).isEmpty();
    assertThatThrownBy(() -> app.notices().tell(Telling.of(SIGNED).to(ANN).replaces()))
        .hasMessageContaining("about");
  }

  @Test
  void aChangedRouteIsCheckedAppliesAtOnceAndOutlastsARestartUntilItsReset() {
    NotifierRegistry first = start("Route=sms");
    assertThatThrownBy(() -> first.noticeCatalog().set("signed", Map.of("route", "fax"), "ann"))
        .hasMessageContaining("'fax' is no notifier");
    first.noticeCatalog().set("signed", Map.of("route", "sms else mail"), "ann");
    first.close();

    NotifierRegistry second = start("Route=sms");

    assertThat(second.notices().preview(Telling.of(SIGNED).to(ANN)))
        .extracting(Notices.Step::notifier, Notices.Step::onlyIfUndelivered)
        .containsExactly(tuple("sms", List.of()), tuple("mail", List.of("sms")));
    assertThat(second.history().search(HistoryQuery.all()).items()).isEmpty();
    second.noticeCatalog().reset("signed", "ann");
    assertThat(second.noticeCatalog().get("signed").settings().route()).hasToString("sms");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Route=push or sms|notice.signed.Route is 'push or sms'",
        "Route=psuh|the nearest is push",
        "Route=sms, spare|must share one Store",
        "Priority=urgent|notice.signed.Route is not set"
      })
  void aWrongRouteFailsTheStartByName(String setting, String error) {
    assertThatThrownBy(() -> start(setting))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining(error);
  }

  @Test
  void aMissingTemplateAndATagThatTheRecordLacksFailTheStartByName() throws IOException {
    Files.writeString(folder.resolve("signed.mail_de.txt"), "{{titel}}");
    assertThatThrownBy(() -> start("Route=mail"))
        .hasMessageContainingAll("signed.mail_de.txt", "titel");

    Files.delete(folder.resolve("signed.txt"));
    assertThatThrownBy(() -> start("Route=sms"))
        .hasMessageContaining("signed.sms.txt or signed.txt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{{#a}}open", "{{#a}}{{b | date \"DD.MM\"}}{{/a}}", "{{> missing}}"})
  void aBrokenTranslationFailsTheStartOfANoticeWithNoRecord(String source) throws IOException {
    Files.writeString(
        folder.resolve("news.txt"), "{{#a}}{{b.c | money d}}{{^-last}},{{/-last}}{{/a}}");
    String[] lines = {
      "tidings.TemplateDir=" + folder, "notifier.sms.Transport=gateway", "notice.news.Route=sms"
    };
    apps.start(lines).close();
    Files.writeString(folder.resolve("news_fr.txt"), source);

    assertThatThrownBy(() -> apps.start(lines))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContainingAll("notice 'news'", "news_fr.txt");
  }

  @Test
  void theHistoryAndTheAuditLogSpanAllStores() {
    NotifierRegistry app = start("Route=sms");
    List<String> ids =
        Stream.of("sms", "spare", "sms")
            .map(it -> app.get(it).send(Message.to("+12025550100").text("a").build()))
            .toList();
    app.audit().record("ann", "replay", "sms", ids.get(0));
    app.audit().record("bob", "pause", "spare", "");

    History.Page first = app.history().search(HistoryQuery.all().to("+1 202 555 0100").limit(2));
    History.Page second = app.history().search(HistoryQuery.all().after(first.next()));

    assertThat(Stream.concat(first.items().stream(), second.items().stream()))
        .map(HistoryEntry::id)
        .containsExactlyInAnyOrderElementsOf(ids);
    assertThat(app.audit().page(app.audit().page(null, 1).next(), 9).items())
        .extracting(AuditEntry::actor)
        .containsExactly("ann");
    app.history().forget(History.Who.address("001 202 5550100"));
    assertThat(app.history().search(HistoryQuery.all()).items()).isEmpty();
  }

  @Test
  void contentThatATransportRefusesIsAnErrorAndNoBadAddress() {
    NotifierRegistry app =
        apps.start(
            "tidings.TemplateDir=" + folder,
            "notifier.sms.Transport=http",
            "notifier.sms.Url=http://127.0.0.1:9/?to={to}&text={text}&code={data.code}",
            "notice.signed.Route=sms");
    Telling lacksTheCode = Telling.of(SIGNED);

    assertThatThrownBy(() -> app.notices().preview(lacksTheCode.to(ANN)))
        .hasMessageContainingAll("'signed' for 'sms'", "data has no 'code'");
    assertThat(app.notices().preview(lacksTheCode.to(Person.of("c-43").at("sms", "none").build())))
        .extracting(Notices.Step::skipped)
        .containsExactly("bad-address");
  }

  @Test
  void aNotifierCannotBeRemovedWhileARouteNamesIt() {
    NotifierRegistry app = start("Route=sms");
    app.add("extra", Map.of("Transport", "gateway"), "ann");
    app.noticeCatalog().set("signed", Map.of("Route", "sms else extra"), "ann");

    assertThatThrownBy(() -> app.remove("extra", "ann"))
        .hasMessageContaining("notice.signed.Route");

    app.noticeCatalog().reset("signed", "ann");
    app.remove("extra", "ann");
    assertThat(app.running()).noneMatch(it -> it.name().equals("extra"));
  }

  @Test
  void aNameThatTheStoreCouldNotKeepFailsTheStart() {
    assertThatThrownBy(() -> apps.start("notice." + "n".repeat(64) + ".Route=sms"))
        .hasMessageContaining("up to 63 lower-case letters");
  }

  @Test
  void aTellingToNobodyIsLogged() {
    start("Route=sms").notices().tell(Telling.of(SIGNED));

    assertThat(apps.log)
        .anyMatch(it -> it.startsWith("WARNING Notice 'signed' was told to nobody"));
  }

  @Test
  void aTagForAnAttachmentFailsTheStart() throws IOException {
    Files.writeString(folder.resolve("signed.txt"), "{{copy}}");

    assertThatThrownBy(() -> start("Route=sms")).hasMessageContainingAll("signed.txt", "copy");
  }

  private NotifierRegistry start(String... settings) {
    Stream<String> notifiers =
        Stream.of("push", "sms", "mail", "spare")
            .map(it -> "notifier." + it + ".Transport=gateway");
    Stream<String> others =
        Stream.of("tidings.TemplateDir=" + folder, "notifier.spare.Store=memory");
    String[] lines =
        Stream.of(notifiers, others, Stream.of(settings).map("notice.signed."::concat))
            .flatMap(it -> it)
            .toArray(String[]::new);
    NotifierRegistry app = apps.make(new PlainHost(), lines);
    app.noticeCatalog().declare(Signed.class);
    app.start();
    return app;
  }
}
