package dev.tidings.transport.smpp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.LogLines;
import dev.tidings.Message;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Settings;
import dev.tidings.transport.common.SilentServer;
import dev.tidings.transport.common.TestAuthority;
import dev.tidings.transport.common.Tls;
import dev.tidings.transport.common.TransportRig;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jsmpp.extra.SessionState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The connection: sharing, keep-alive, reconnection, deadlines and TLS. */
@Timeout(60)
class KeptBindTest {
  private static final Message SMS = Message.to("+12025550100").text("Code 4711").build();

  @AutoClose private final Smsc smsc = new Smsc();

  @AutoClose("shutdownNow")
  private final ExecutorService handlers = Executors.newCachedThreadPool();

  @AfterEach
  void closeHasLeftNoThread() {
    assertThat(Thread.getAllStackTraces().keySet())
        .map(Thread::getName)
        .noneMatch(name -> name.startsWith("tidings-test-smpp"));
  }

  @Test
  void handlersSubmitAtOnceOnOneBindWhichCloseGivesUp() throws Exception {
    CountDownLatch together = new CountDownLatch(6);
    smsc.script =
        (number, submit) -> {
          together.countDown();
          return together.await(20, TimeUnit.SECONDS) ? 0 : 0x08;
        };
    try (TransportRig rig = smsc.rig()) {
      assertThat(sendAtOnce(rig, 6)).hasOnlyElementsOfType(Outcome.Delivered.class);
    }
    assertThat(smsc.binds).hasSize(1);
    await().until(() -> smsc.states.contains(SessionState.UNBOUND));
  }

  @Test
  void anIdleBindIsKeptAliveFromBothSides() throws Exception {
    try (TransportRig rig = smsc.rig("KeepAlive", "100ms")) {
      await().until(() -> smsc.enquiries.get() >= 3);
      assertThat(rig.send(SMS)).isInstanceOf(Outcome.Delivered.class);
    }
    assertThat(smsc.binds).hasSize(1);
  }

  @Test
  void afterADropRefusedBindsAreTransientAndComeOneAtATime() throws Exception {
    try (TransportRig rig = smsc.rig()) {
      long start = System.nanoTime();
      rig.send(SMS);
      smsc.bindStatus = 0x05;
      smsc.dropLinks();
      await().until(() -> smsc.binds.size() >= 2);

      assertThat(sendAtOnce(rig, 6)).allSatisfy(outcome -> assertFailed(outcome, "status 0x05"));
      smsc.bindStatus = 0;
      await().until(() -> rig.send(SMS) instanceof Outcome.Delivered);

      long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
      assertThat((long) smsc.binds.size()).isLessThanOrEqualTo(seconds + 2);
    }
  }

  @Test
  void itsLogLinesStartLikeThoseOfEveryNotifier() throws Exception {
    try (LogLines log = new LogLines();
        TransportRig rig = smsc.rig(Duration.ofHours(1))) {
      rig.send(SMS);

      await().until(() -> !log.containing("Notifier 'test': SMSC ").isEmpty());
    }
  }

  @Test
  void aDropBetweenPartsFailsAtOnceAndKeepsWhatWasSent() throws Exception {
    smsc.script =
        (number, submit) -> {
          if (number == 2) {
            smsc.dropLinks();
          }
          return 0;
        };
    Message twoParts = SMS.toBuilder().text("a".repeat(200)).build();
    try (TransportRig rig = smsc.rig(Duration.ofHours(1))) {
      Outcome first = rig.send(twoParts);
      assertFailed(first, "SMSC 127.0.0.1:");

      assertThat(rig.send("msg_1", twoParts, 2, first.progress()))
          .isInstanceOf(Outcome.Delivered.class);
    }
    assertThat(smsc.submits)
        .map(submit -> (int) submit.getShortMessage()[5])
        .containsExactly(1, 2, 2);
  }

  @Test
  void anUnbindIsAnsweredAndTheBindRenewed() throws Exception {
    try (TransportRig rig = smsc.rig()) {
      rig.send(SMS);
      smsc.session().unbindAndClose();

      assertThat(rig.send(SMS)).isInstanceOf(Outcome.Delivered.class);
    }
    assertThat(smsc.binds).hasSize(2);
  }

  @Test
  void aWrongPasswordIsNamedAndNotShown() throws Exception {
    try (TransportRig rig = smsc.rig("Password", "hunter2")) {
      Outcome outcome = rig.send(SMS);

      assertFailed(outcome, "0x0E (Invalid Password)");
      assertThat(outcome.toString()).doesNotContain("hunter2");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tls", "none"})
  void sendTimeoutHoldsWhenTheSmscNeverSpeaks(String security) throws Exception {
    try (SilentServer silent = new SilentServer();
        TransportRig rig =
            smsc.rig(Duration.ofMillis(200), "Port", silent.port(), "Security", security)) {
      assertFailed(rig.send(SMS), "within SendTimeout");
    }
  }

  @Test
  void aLinkThatStopsAnsweringIsReplaced() throws Exception {
    CountDownLatch never = new CountDownLatch(1);
    try (TransportRig rig = smsc.rig(Duration.ofSeconds(1))) {
      await().until(() -> rig.send(SMS) instanceof Outcome.Delivered);
      int binds = smsc.binds.size();
      smsc.script = (number, submit) -> never.await(30, TimeUnit.SECONDS) ? 0 : 0x08;

      assertFailed(rig.send(SMS), "within SendTimeout");

      never.countDown();
      await().until(() -> rig.send(SMS) instanceof Outcome.Delivered);
      assertThat(smsc.binds).hasSizeGreaterThan(binds);
    }
  }

  @Test
  void answersAnEnquiryNacksTheUnknownAndDropsALinkThatIgnoresItsOwn() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        TransportRig rig =
            smsc.rig(
                Duration.ofSeconds(2), "Port", "" + server.getLocalPort(), "KeepAlive", "100ms");
        Socket esme = server.accept()) {
      esme.getOutputStream().write(headers(0x80000009, 0, 1, 0x15, 0, 7, 0x7777, 0, 8));

      assertThat(HexFormat.of().formatHex(esme.getInputStream().readAllBytes()))
          .contains(HexFormat.of().formatHex(headers(0x80000015, 0, 7)))
          .contains(HexFormat.of().formatHex(headers(0x80000000, 3, 8)))
          .contains(HexFormat.of().formatHex(headers(0x15, 0, 2)));
      assertThat(rig.events()).isEmpty();
    }
  }

  @Test
  void aGenericNackIsNeverASuccess() throws Exception {
    smsc.script =
        (number, submit) -> {
          smsc.writeRaw(headers(0x80000000, 0, submit.getSequenceNumber()));
          return 0;
        };
    try (TransportRig rig = smsc.rig()) {
      assertFailed(rig.send(SMS), "status 0xFF");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"7fffffff", "ffffffff", "00000004", "48545450"})
  void anImpossibleLengthEndsTheLink(String length) throws Exception {
    smsc.script =
        (number, submit) -> {
          smsc.writeRaw(HexFormat.of().parseHex(length));
          return 0;
        };
    try (TransportRig rig = smsc.rig()) {
      assertFailed(rig.send(SMS), "not SMPP");
    }
  }

  @ParameterizedTest
  @CsvSource({"127.0.0.1, true, true", "other.test, true, false", "127.0.0.1, false, false"})
  void tlsIsTheDefaultAndChecksTheChainAndTheName(
      String certified, boolean trusted, boolean sent, @TempDir Path folder) throws Exception {
    TestAuthority authority = new TestAuthority();
    String caFile = trusted ? authority.writeTo(folder) : "";
    try (Smsc secure = new Smsc(authority.issue(certified).serverContext(), false);
        TransportRig rig = secure.rig("Security", "", "CaFile", caFile)) {
      Outcome outcome = rig.send(SMS);

      if (sent) {
        assertThat(outcome).isInstanceOf(Outcome.Delivered.class);
      } else {
        assertFailed(outcome, "TLS failed");
        assertThat(secure.binds).isEmpty();
      }
    }
  }

  @Test
  void aRefusedLoginDoublesThePauseHoweverManyMessagesWait() throws Exception {
    smsc.bindStatus = 0x0E;
    long start = System.nanoTime();
    try (TransportRig rig = smsc.rig()) {
      assertFailed(rig.send(SMS), "0x0E");
      smsc.bindStatus = 0;
      await()
          .atMost(Duration.ofSeconds(40))
          .until(() -> rig.send(SMS) instanceof Outcome.Delivered);
    }
    assertThat(smsc.binds).hasSize(2);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(2));
  }

  @Test
  void showsItsCertificateToAnSmscThatAsksForOne(@TempDir Path folder) throws Exception {
    TestAuthority authority = new TestAuthority();
    String caFile = authority.writeTo(folder);
    String password = TestAuthority.Identity.PASSWORD;
    SSLContext server =
        Tls.context(
            Settings.parse(
                "",
                Tls.SETTINGS,
                Map.of(
                    "CaFile", caFile,
                    "KeyStore", write(authority.issue("127.0.0.1"), folder.resolve("smsc.p12")),
                    "KeyStorePassword", password)));
    String ours = write(authority.issue("bank.test"), folder.resolve("bank.p12"));
    try (Smsc secure = new Smsc(server, true)) {
      try (TransportRig anonymous = secure.rig("Security", "tls", "CaFile", caFile)) {
        assertFailed(anonymous.send(SMS), "SMSC 127.0.0.1");
        assertThat(secure.binds).isEmpty();
      }
      try (TransportRig rig =
          secure.rig(
              "Security",
              "tls",
              "CaFile",
              caFile,
              "KeyStore",
              ours,
              "KeyStorePassword",
              password)) {
        assertThat(rig.send(SMS)).isInstanceOf(Outcome.Delivered.class);
      }
      assertThatThrownBy(() -> secure.rig("Security", "tls", "KeyStore", ours))
          .hasMessageContaining("KeyStorePassword does not open");
    }
  }

  private static String write(TestAuthority.Identity identity, Path file) throws Exception {
    try (OutputStream out = Files.newOutputStream(file)) {
      identity.keyStore().store(out, TestAuthority.Identity.PASSWORD.toCharArray());
    }
    return file.toString();
  }

  private List<Outcome> sendAtOnce(TransportRig rig, int count) throws Exception {
    List<Outcome> outcomes = new ArrayList<>();
    Callable<Outcome> send = () -> rig.send(SMS);
    for (Future<Outcome> outcome : handlers.invokeAll(Collections.nCopies(count, send))) {
      outcomes.add(outcome.get());
    }
    return outcomes;
  }

  /** PDUs with no body, from a command, a status and a sequence number each. */
  private static byte[] headers(int... fields) {
    ByteBuffer bytes = ByteBuffer.allocate(fields.length / 3 * 16);
    for (int i = 0; i < fields.length; i += 3) {
      bytes.putInt(16).putInt(fields[i]).putInt(fields[i + 1]).putInt(fields[i + 2]);
    }
    return bytes.array();
  }

  private static void assertFailed(Outcome outcome, String cause) {
    assertThat(outcome)
        .isInstanceOfSatisfying(
            Outcome.Transient.class,
            failure -> {
              assertThat(failure.scope()).isEqualTo(Outcome.Scope.RECEIVER);
              assertThat(failure.cause()).contains(cause);
            });
  }
}
