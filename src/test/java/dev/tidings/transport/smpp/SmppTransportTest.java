package dev.tidings.transport.smpp;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.NotifierEvent.RecipientRejected;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.transport.common.TransportRig;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.jsmpp.bean.BindType;
import org.jsmpp.bean.SubmitSm;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is submitted, and what the SMSC's answers mean. */
class SmppTransportTest {
  private static final Message SHORT = Message.to("+1 (202) 555-0100").text("Code 4711").build();
  private static final Message THREE_PARTS = SHORT.toBuilder().text("a".repeat(400)).build();

  @AutoClose private final Smsc smsc = new Smsc();

  @Test
  void submitsAShortTextToTheNormalisedNumber() throws Exception {
    try (TransportRig rig = smsc.rig("SystemType", "OTP")) {
      assertThat(rig.send(SHORT)).isEqualTo(Outcome.delivered("id-1").with(step("test/1", "id-1")));
    }
    SubmitSm submit = smsc.submits.get(0);
    assertThat(submit.getDestAddress()).isEqualTo("12025550100");
    assertThat(new byte[] {submit.getDestAddrTon(), submit.getDestAddrNpi()}).containsExactly(1, 1);
    assertThat(submit.getShortMessage()).asString().isEqualTo("Code 4711");
    assertThat(submit.isUdhi()).isFalse();
    assertThat(submit.getValidityPeriod()).isNull();
    assertThat(submit.getRegisteredDelivery()).isOne();
    assertThat(smsc.binds.get(0).getBindType()).isEqualTo(BindType.BIND_TRX);
    assertThat(smsc.binds.get(0).getSystemType()).isEqualTo("OTP");
  }

  @ParameterizedTest
  @CsvSource({
    "My Bank, 5, 0, My Bank",
    "MY_BANK, 5, 0, MY_BANK",
    "+44 (0)20 7946 0000, 1, 1, 442079460000",
    "0044 20 7946 0000, 1, 1, 442079460000",
    "(202) 555-0100, 0, 1, 2025550100",
    "72345, 3, 0, 72345",
    "'', 0, 0,"
  })
  void tellsTheKindsOfSenderApart(String from, int type, int plan, String address)
      throws Exception {
    try (TransportRig rig = smsc.rig("From", from)) {
      rig.send(SHORT);
    }
    SubmitSm submit = smsc.submits.get(0);
    assertThat(
            new SourceAddress(
                submit.getSourceAddrTon(), submit.getSourceAddrNpi(), submit.getSourceAddr()))
        .isEqualTo(new SourceAddress(type, plan, address));
  }

  @ParameterizedTest
  @CsvSource({
    "PT5M30S, 0000000005[0-3]\\d000R",
    "PT0.001S, 000000000001000R",
    "P400D, 000030000000000R"
  })
  void expirySetsTheValidityPeriod(Duration expiresIn, String period) throws Exception {
    try (TransportRig rig = smsc.rig()) {
      rig.send(SHORT.toBuilder().expiresIn(expiresIn).build());
    }
    assertThat(smsc.submits.get(0).getValidityPeriod()).matches(period);
  }

  @ParameterizedTest
  @ValueSource(ints = {0x58, 0x14})
  void throttlingPausesAndTheRetryGoesOnFromThatPart(int status) throws Exception {
    smsc.script = (number, submit) -> number == 2 ? status : 0;
    Progress progress;
    try (TransportRig rig = smsc.rig()) {
      assertThat(cost(rig, Progress.NONE)).isEqualTo(3);
      Outcome outcome = rig.send(THREE_PARTS);
      progress = outcome.progress();
      assertThat(outcome).isEqualTo(Outcome.throttled(Duration.ofSeconds(1)).with(progress));
      assertThat(cost(rig, progress)).isEqualTo(2);
    }
    try (TransportRig restarted = smsc.rig()) {
      assertThat(restarted.send("msg_1", THREE_PARTS, 1, progress))
          .isInstanceOfSatisfying(
              Outcome.Delivered.class, it -> assertThat(it.providerId()).isEqualTo("id-1"));
    }
    assertThat(headerBytes(5)).containsExactly(1, 2, 2, 3);
    assertThat(headerBytes(3)).containsOnly(headerBytes(3).get(0));
    assertThat(smsc.submits).allMatch(SubmitSm::isUdhi);
  }

  @Test
  void whateverIsRefusedOnTheWayEachPartIsAcceptedOnce() throws Exception {
    Random random = new Random(5);
    int[] statuses = {0, 0, 0, 0x58, 0x14, 0x08, 0x45};
    ByteArrayOutputStream accepted = new ByteArrayOutputStream();
    smsc.script =
        (number, submit) -> {
          int status = statuses[random.nextInt(statuses.length)];
          if (status == 0) {
            accepted.write(submit.getShortMessage(), 6, submit.getShortMessage().length - 6);
          }
          return status;
        };
    String text = random.ints(5000, 0, 10).mapToObj(String::valueOf).collect(Collectors.joining());
    try (TransportRig rig = smsc.rig()) {
      Outcome outcome = Outcome.retry("not tried yet");
      for (int tries = 0; tries < 500 && !(outcome instanceof Outcome.Delivered); tries++) {
        outcome = rig.send("msg_1", SHORT.toBuilder().text(text).build(), 1, outcome.progress());
      }
    }
    assertThat(accepted.toByteArray()).asString().isEqualTo(text);
    assertThat(headerBytes(3)).containsOnly(headerBytes(3).get(0));
  }

  @Test
  void aMessageWhoseQueueStaysFullLetsTheOthersPass() throws Exception {
    smsc.script = (number, submit) -> 0x14;
    try (TransportRig rig = smsc.rig()) {
      Progress progress = Progress.NONE;
      for (int pause = 1; pause <= 6; pause++) {
        Outcome.Deferred outcome = (Outcome.Deferred) rig.send("msg_1", SHORT, 1, progress);
        assertThat(outcome.scope())
            .isEqualTo(pause <= 5 ? Outcome.Scope.RECEIVER : Outcome.Scope.MESSAGE);
        progress = outcome.progress();
      }
    }
  }

  @Test
  void aFallbackSendsAllPartsAndEachMessageHasItsOwnReference() throws Exception {
    try (TransportRig rig = smsc.rig()) {
      Progress elsewhere = step("primary/1", "x").with("primary/reference", "9");
      assertThat(cost(rig, elsewhere)).isEqualTo(3);
      rig.send("msg_1", THREE_PARTS, 1, elsewhere);
      rig.send("msg_2", THREE_PARTS, 1, Progress.NONE);
    }
    assertThat(headerBytes(5)).containsExactly(1, 2, 3, 1, 2, 3);
    assertThat(headerBytes(3).get(0)).isNotEqualTo(headerBytes(3).get(3));
  }

  @ParameterizedTest
  @CsvSource({
    "0x01, permanent",
    "0x0A, RECEIVER",
    "0x48, RECEIVER",
    "0x49, RECEIVER",
    "0x07, RECEIVER",
    "0x62, permanent",
    "0x65, permanent",
    "0x04, RECEIVER",
    "0x08, RECEIVER",
    "0xFF, RECEIVER",
    "0x06, MESSAGE",
    "0x45, MESSAGE",
    "0x50, MESSAGE",
    "0x64, MESSAGE",
    "0x401, MESSAGE"
  })
  void sortsStatuses(String status, String kind) throws Exception {
    smsc.script = (number, submit) -> Integer.decode(status);
    try (TransportRig rig = smsc.rig()) {
      Outcome outcome = rig.send(SHORT);

      assertThat(outcome).isInstanceOfAny(Outcome.Transient.class, Outcome.Permanent.class);
      assertThat(
              outcome instanceof Outcome.Transient failure ? failure.scope().name() : "permanent")
          .isEqualTo(kind);
      assertThat(outcome.toString()).contains("status " + status).doesNotContain("4711", "5550100");
      assertThat(rig.events()).isEmpty();
    }
  }

  @Test
  void anInvalidNumberIsPermanentAndTheApplicationHearsOfIt() throws Exception {
    smsc.script = (number, submit) -> 0x0B;
    try (TransportRig rig = smsc.rig()) {
      String cause = ((Outcome.Permanent) rig.send(SHORT)).cause();

      assertThat(cause).endsWith("part 1 of 1 with status 0x0B (Invalid Destination Address)");
      assertThat(rig.events())
          .containsExactly(new RecipientRejected("test", "msg_1", "+12025550100", false, cause));
    }
  }

  @Test
  void followsTheAccountsRegionCharsetAndPunctuation() throws Exception {
    try (TransportRig rig =
        smsc.rig("Region", "gb", "Charset", "Latin-1", "PlainPunctuation", "true")) {
      rig.send(Message.to("07700 900123").text("a@b_c’" + "ü".repeat(146)).build());
    }
    assertThat(smsc.submits).hasSize(1);
    SubmitSm submit = smsc.submits.get(0);
    assertThat(submit.getDestAddress()).isEqualTo("447700900123");
    assertThat(submit.getDataCoding()).isZero();
    assertThat(submit.getShortMessage())
        .asString(StandardCharsets.ISO_8859_1)
        .isEqualTo("a@b_c'" + "ü".repeat(146));
  }

  @Test
  void aTextThatNewSettingsCutOtherwiseIsSentWhole() throws Exception {
    smsc.script = (number, submit) -> number == 2 ? 0x08 : 0;
    Message curly = SHORT.toBuilder().text("a".repeat(151) + "’").build();
    Progress progress;
    try (TransportRig rig = smsc.rig()) {
      progress = rig.send(curly).progress();
    }
    try (TransportRig rig = smsc.rig("PlainPunctuation", "true")) {
      rig.send("msg_1", curly, 2, progress);
    }
    assertThat(smsc.submits.get(2).getShortMessage()).asString().isEqualTo("a".repeat(151) + "'");
  }

  @Test
  void withoutReceiptsItBindsAsATransmitter() throws Exception {
    try (TransportRig rig = smsc.rig("Receipts", "off")) {
      rig.send(SHORT);
    }
    assertThat(smsc.binds.get(0).getBindType()).isEqualTo(BindType.BIND_TX);
    assertThat(smsc.submits.get(0).getRegisteredDelivery()).isZero();
  }

  @Test
  void refusesWhatNoAttemptCouldSend() {
    Map<String, Message.Builder> refused =
        Map.of(
            "not a phone number", Message.to("ann@example.org").text("x"),
            "one phone number", Message.to("+12025550100", "+12025550101").text("x"),
            "no cc", SHORT.toBuilder().cc("+12025550101"),
            "attachments", SHORT.toBuilder().attach("a.txt", "text/plain", new byte[1]),
            "needs text", SHORT.toBuilder().text(null).html("<p>x"),
            "2 SMS parts", THREE_PARTS.toBuilder());
    try (TransportRig rig = smsc.rig("MaxParts", "2")) {
      refused.forEach(
          (cause, message) ->
              assertThatThrownBy(() -> rig.transport().prepare(message.build()))
                  .isInstanceOf(InvalidMessageException.class)
                  .hasMessageContaining(cause));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "From, Twelve chars",
    "From, Банк",
    "From, +1",
    "Host, smsc.test:2775",
    "Password, пароль",
    "CaFile, ca.pem",
    "KeyStore, bank.p12",
    "Charset, UTF-8",
    "Region, XX"
  })
  void refusesABadSettingByName(String name, String value) {
    assertThatThrownBy(() -> smsc.rig(name, value))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageStartingWith("notifier.test." + name)
        .hasMessageNotContaining("пароль");
  }

  @Test
  void usesNoneOfTheJsmppClassesThatLogWholePdus() {
    noClasses()
        .that()
        .haveNameNotMatching(".*(Test|Smsc).*")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("org\\.jsmpp\\.(session\\..*|.*PDUSender)")
        .check(new ClassFileImporter().importPackagesOf(Link.class));
  }

  private static Progress step(String name, String note) {
    return Progress.NONE.with(name, note);
  }

  private static int cost(TransportRig rig, Progress progress) {
    return rig.transport()
        .cost(new Delivery("msg_1", THREE_PARTS, 1, null, progress, Map.of(), null, "msg_1"));
  }

  private List<Integer> headerBytes(int index) {
    return smsc.submits.stream().map(submit -> submit.getShortMessage()[index] & 0xFF).toList();
  }
}
