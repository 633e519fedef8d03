package dev.tidings.transport.smtp;

import static dev.tidings.transport.smtp.BounceReportTest.UNKNOWN_USER;
import static dev.tidings.transport.smtp.BounceReportTest.report;
import static dev.tidings.transport.smtp.SmtpFixture.AUTHORITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.tidings.Arrival;
import dev.tidings.HistoryEntry;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.NotifierEvent.Receipt;
import dev.tidings.NotifierEvent.RecipientRejected;
import dev.tidings.engine.Heard;
import dev.tidings.engine.event.EventObservers;
import dev.tidings.runtime.Deployments;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.PlainHost;
import dev.tidings.servers.Ports;
import dev.tidings.transport.common.SilentServer;
import dev.tidings.transport.httpclient.Receiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Postfix has a mailbox for Ann alone, and bounces the rest into one that Dovecot serves. */
@Tag("slow")
class BounceTest {
  private static final AtomicInteger NUMBERS = new AtomicInteger();
  private static final int NOBODY = 65_534;

  @AutoClose private static Postfix postfix;
  @AutoClose private static Dovecot dovecot;
  private static Path mail;
  private static int smtpPort;

  private final Heard heard = new Heard();
  private final String user = "bounces" + NUMBERS.incrementAndGet();
  @TempDir private Path folder;
  private Deployments deployments;
  private NotifierRegistry app;

  @BeforeAll
  static void startServers(@TempDir Path home) throws Exception {
    mail = home.resolve("mail");
    smtpPort = Ports.free();
    postfix = new Postfix(home);
    postfix.start(
        """
        smtpd_reject_unlisted_recipient = no
        virtual_mailbox_domains = example.org, bank.test
        virtual_mailbox_base = %s
        virtual_mailbox_maps = inline:{ ann@example.org=ann/, bounces@bank.test=bounces/ }
        virtual_uid_maps = static:%2$s
        virtual_gid_maps = static:%2$s
        """
            .formatted(mail, NOBODY),
        "127.0.0.1:" + smtpPort + " inet n - n - - smtpd\n");
    give(Files.createDirectory(mail));
    dovecot = new Dovecot(home);
    dovecot.start(AUTHORITY.issue("127.0.0.1").toPem());
  }

  @BeforeEach
  void makeMailbox() throws IOException {
    deployments = new Deployments(folder.resolve("data"));
    for (String part : List.of("", "new", "cur", "tmp")) {
      give(Files.createDirectory(mail.resolve(user).resolve(part)));
    }
  }

  @AfterEach
  void stopLeavesNoThreadAndTheLogNoSecret() {
    deployments.close();
    assertThat(Thread.getAllStackTraces().keySet())
        .map(Thread::getName)
        .doesNotContain("tidings-mail-bounces", "tidings-mail-imap");
    assertThat(deployments.log).noneMatch(line -> line.contains(Dovecot.SECRET));
  }

  @Test
  void postfixsBounceRejectsItsOneRecipientAndStaysUnreadInTheMailbox() throws Exception {
    start(
        "BounceUrl=imaps://bounces@bank.test@127.0.0.1:" + dovecot.tlsPort + "/INBOX",
        "CaFile=" + AUTHORITY.writeTo(folder),
        "BounceAddress=bounces@bank.test");

    // The bounce returns it all, which is more than is read of a mail.
    String id =
        sent(
            Message.to("ann@example.org", "bob@example.org")
                .attach("a.bin", "application/pdf", new byte[600_000]));

    await().until(() -> !heard.of(RecipientRejected.class).isEmpty());
    assertThat(heard.of(RecipientRejected.class))
        .extracting(RecipientRejected::id, RecipientRejected::recipient, RecipientRejected::gone)
        .containsExactly(tuple(id, "bob@example.org", true));
    assertThat(entry(id).receipts())
        .extracting(HistoryEntry.Receipt::status, HistoryEntry.Receipt::to)
        .containsExactly(tuple("5.1.1", "b***@example.org"));
    try (Stream<Path> files = Files.walk(mail.resolve("bounces"))) {
      List<Path> bounces =
          files
              .filter(it -> it.getParent().endsWith("new") || it.getParent().endsWith("cur"))
              .toList();
      assertThat(bounces)
          .singleElement()
          .satisfies(it -> assertThat(it.toString()).doesNotContainPattern(":2,[A-Z]"));
      assertThat(bounces.get(0)).content().contains("Original-Envelope-Id: " + signed(id));
    }
  }

  @Test
  void onlyFinalReportsOnOurMailCountAndEachOnceAlsoWhenTheFolderIsRenumbered() throws Exception {
    start();
    String bounced = sent(Message.to("ann@example.org"));
    String named = sent(Message.to("ann@example.org").header("Message-ID", "<order-7@bank.test>"));
    String delayed = sent(Message.to("ann@example.org"));
    put(report("delivery-status", UNKNOWN_USER, delayed + "@bank.test"));
    put(
        report(
            "delivery-status",
            UNKNOWN_USER.replace("failed", "delayed"),
            signed(delayed) + "@bank.test"));
    put(
        "Auto-Submitted: auto-replied\nIn-Reply-To: <"
            + signed(delayed)
            + "@bank.test>\n\nI am away.\n");
    put(report("delivery-status", UNKNOWN_USER, entry(bounced).providerId() + "@provider.test"));
    await().until(() -> entry(bounced).arrival() == Arrival.State.FAILED);
    await().until(() -> checkpoint().endsWith(" 4"));
    String before = checkpoint();

    app.close();
    try (Stream<Path> files = Files.list(mail.resolve(user))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.delete(file);
      }
    }
    // Its UIDs start anew under another UIDVALIDITY, and the complaint gets one below the
    // checkpoint.
    String complaint = put(report("feedback-report", "Feedback-Type: abuse", "order-7@bank.test"));
    give(
        Files.writeString(
            mail.resolve(user).resolve("dovecot-uidlist"), "3 V7 N2\n1 :" + complaint + "\n"));
    start();

    await().until(() -> heard.of(Receipt.class).size() > 1 && checkpoint().endsWith(" 7 5"));
    assertThat(before).doesNotContain(" 7 ");
    assertThat(heard.of(Receipt.class))
        .extracting(Receipt::id, Receipt::arrival)
        .containsExactly(
            tuple(bounced, Arrival.State.FAILED), tuple(named, Arrival.State.COMPLAINED));
    assertThat(entry(bounced).receipts()).hasSize(1);
    assertThat(entry(delayed).receipts()).isEmpty();
  }

  @Test
  void eachBounceCountsOnceWhenTheReaderStopsBeforeItsCheckpointMoves() throws Exception {
    start();
    List<String> ids =
        List.of(sent(Message.to("ann@example.org")), sent(Message.to("ann@example.org")));
    List<String> names = ids.stream().map(id -> signed(id) + "@bank.test").toList();
    app.close();
    put(report("delivery-status", UNKNOWN_USER, names.get(0)));
    // The reader pauses to look this one up again, after it has stored the other.
    put(report("delivery-status", UNKNOWN_USER, "stranger@example.org"));
    start();
    await().until(() -> !heard.of(RecipientRejected.class).isEmpty());
    app.close();

    put(report("delivery-status", UNKNOWN_USER, names.get(1)));
    start();
    await().until(() -> checkpoint().endsWith(" 3"));
    // As a crash leaves it: every receipt is stored, and the checkpoint has not moved.
    await().until(() -> app.running("mail").engine().receipts().readInTurn(at -> ""));
    await().until(() -> checkpoint().endsWith(" 3"));

    assertThat(ids).allSatisfy(id -> assertThat(entry(id).receipts()).hasSize(1));
    app.close();
    assertThat(heard.of(Receipt.class)).map(Receipt::id).isEqualTo(ids);
    assertThat(heard.of(RecipientRejected.class)).map(RecipientRejected::id).isEqualTo(ids);
  }

  @Test
  void aHugeMailboxShowsUntilItIsRead() throws Exception {
    start();
    String id = sent(Message.to("ann@example.org"));
    String bounce = report("delivery-status", UNKNOWN_USER, signed(id) + "@bank.test");
    app.close();
    for (int i = 0; i < 1300; i++) {
      put("Subject: Offer\n\nBuy.\n");
    }
    put(bounce);

    // A look at the checkpoint could take the reader's turn, and its next is in an hour.
    start("BounceInterval=1h");

    await().until(() -> entry(id).arrival() == Arrival.State.FAILED);
    assertThat(deployments.log).filteredOn(line -> line.contains("has over 1000 mails")).hasSize(1);
  }

  @Test
  void theNotifiersTokenLogsIn() throws Exception {
    try (Receiver identity = new Receiver()) {
      identity.answer(call -> call.reply(200, "{\"access_token\":\"" + Dovecot.SECRET + "\"}"));
      put("Subject: Offer\n\nBuy.\n");
      start(
          "BouncePassword=", "TokenUrl=" + identity.url(), "ClientId=bank", "ClientSecret=secret");

      await().until(() -> checkpoint().endsWith(" 1"));
      await()
          .untilAsserted(
              () -> assertThat(dovecot.log()).contains("user=<" + user + ">, method=XOAUTH2"));
    }
  }

  @Test
  void aMailboxThatCannotBeReadShowsInTheAdviceAndHoldsUpNoMail() throws Exception {
    assertAdvises("refused the login", "BouncePassword=wrong");
    assertAdvises(
        "does not exist", "BounceUrl=imap://" + user + "@127.0.0.1:" + dovecot.port + "/Other");
    assertAdvises(
        "no trusted certificate", "BounceUrl=imaps://" + user + "@127.0.0.1:" + dovecot.tlsPort);
    assertAdvises(
        "no trusted certificate",
        "BounceUrl=imaps://" + user + "@localhost:" + dovecot.tlsPort,
        "CaFile=" + AUTHORITY.writeTo(folder));
    try (SilentServer silent = new SilentServer()) {
      start("BounceUrl=imap://b@127.0.0.1:" + silent.port(), "SendTimeout=1h");
      await()
          .until(
              () ->
                  Thread.getAllStackTraces().keySet().stream()
                      .anyMatch(it -> it.getName().equals("tidings-mail-imap")));
      sent(Message.to("ann@example.org"));
      app.close();
    }
  }

  private void assertAdvises(String text, String... settings) {
    start(settings);
    await()
        .untilAsserted(
            () -> assertThat(app.running("mail").engine().advice().text()).contains(text));
    app.close();
  }

  private void start(String... more) {
    Stream<String> usual =
        Stream.of(
            "Transport=smtp",
            "Host=127.0.0.1",
            "Port=" + smtpPort,
            "Security=none",
            "From=no-reply@bank.test",
            "BounceUrl=imap://" + user + "@127.0.0.1:" + dovecot.port,
            "BouncePassword=" + Dovecot.SECRET,
            "BounceInterval=100ms");
    PlainHost host =
        new PlainHost() {
          @Override
          public EventObservers observers() {
            return heard;
          }
        };
    app =
        deployments.start(
            host,
            Stream.concat(usual, Stream.of(more))
                .map("notifier.mail."::concat)
                .toArray(String[]::new));
  }

  private String sent(Message.Builder message) {
    String id = app.get("mail").send(message.subject("Signed").build());
    await().until(() -> entry(id).state() == MessageState.DELIVERED);
    return id;
  }

  private String signed(String id) {
    return app.running("mail").engine().receipts().signed(id);
  }

  private HistoryEntry entry(String id) {
    return app.history().find(id).orElseThrow();
  }

  /** Takes the reader's turn to look, and is empty while the reader has it. */
  private String checkpoint() {
    StringBuilder seen = new StringBuilder();
    app.running("mail").engine().receipts().readInTurn(at -> seen.append(at).toString());
    return seen.toString();
  }

  /** Delivers a mail as Maildir has it done, and returns its file's name. */
  private String put(String text) throws IOException {
    String name = NUMBERS.incrementAndGet() + ".test";
    Path file = give(Files.writeString(mail.resolve(user).resolve("tmp").resolve(name), text));
    Files.move(file, mail.resolve(user).resolve("new").resolve(name));
    return name;
  }

  private static Path give(Path file) throws IOException {
    Files.setAttribute(file, "unix:uid", NOBODY);
    return Files.setAttribute(file, "unix:gid", NOBODY);
  }
}
