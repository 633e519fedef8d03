package dev.tidings.transport.smpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.Arrival;
import dev.tidings.Message;
import dev.tidings.NotifierEvent.Receipt;
import dev.tidings.Programs;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.transport.common.SmsText;
import dev.tidings.transport.common.TransportRig;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Against Perl's Net::SMPP, which shares no code with jSMPP. */
@Tag("slow")
class NetSmppTest {

  @Test
  void anotherImplementationReadsOurTextsAndWeReadItsReceipts() throws Exception {
    String everyGsmCharacter =
        IntStream.range(0, 0x2100)
            .mapToObj(Character::toString)
            .filter(character -> SmsText.of(character).dataCoding() == 0)
            .collect(Collectors.joining());
    assertThat(everyGsmCharacter).hasSize(127 + 10);
    String gsm = everyGsmCharacter.repeat(2);
    String unicode = "A".repeat(66) + "😀 Ваш код";

    Process smsc = start();
    try (BufferedReader lines = smsc.inputReader(UTF_8)) {
      Map<String, String> settings =
          Map.of(
              "Host",
              "127.0.0.1",
              "Port",
              lines.readLine(),
              "Security",
              "none",
              "Username",
              "bank",
              "Password",
              "longer-than-eight",
              "From",
              "Bank");
      KeptReports reports = new KeptReports();
      try (TransportRig rig = new TransportRig(reports.smpp(), settings)) {
        assertThat(rig.send("m1", sms(gsm), 1, Progress.NONE))
            .isInstanceOf(Outcome.Delivered.class);
        assertThat(rig.send("m2", sms(unicode), 1, Progress.NONE))
            .isInstanceOf(Outcome.Delivered.class);

        await().until(() -> reports.receipts().size() == 4);
        assertThat(reports.receipts())
            .containsExactly(
                arrived("m1", "1509949695", 1, 2),
                arrived("m1", "1509949696", 2, 2),
                arrived("m2", "1509949697", 1, 2),
                arrived("m2", "1509949698", 2, 2));
      }
      assertThat(lines.lines())
          .containsExactly(
              "bind bank longer-than-eight 34",
              "text Bank 12025550100 0 " + HexFormat.of().formatHex(gsm.getBytes(UTF_8)),
              "text Bank 12025550100 8 " + HexFormat.of().formatHex(unicode.getBytes(UTF_8)),
              "unbind");
    } finally {
      smsc.destroy();
    }
  }

  private static Message sms(String text) {
    return Message.to("+1 (202) 555-0100").text(text).build();
  }

  private static Process start() throws Exception {
    String perl = Programs.find("perl", "perl").toString();
    if (new ProcessBuilder(perl, "-MNet::SMPP", "-e1").start().waitFor() != 0) {
      Programs.missing("Net::SMPP", "libnet-smpp-perl");
    }
    Path script = Path.of(NetSmppTest.class.getResource("smsc.pl").toURI());
    return new ProcessBuilder(perl, script.toString())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private static Receipt arrived(String id, String providerId, int part, int parts) {
    return new Receipt(
        "test", id, providerId, Arrival.State.ARRIVED, "DELIVRD", part, parts, null, null, null);
  }
}
