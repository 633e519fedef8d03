package dev.tidings.transport.smpp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.Arrival;
import dev.tidings.Message;
import dev.tidings.NotifierEvent.Receipt;
import dev.tidings.NotifierEvent.Reply;
import dev.tidings.StoreUnavailableException;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.transport.common.TransportRig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.jsmpp.bean.BindType;
import org.jsmpp.bean.OptionalParameter;
import org.jsmpp.extra.NegativeResponseException;
import org.jsmpp.session.BindRequest;
import org.jsmpp.util.PDUByteBuffer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Receipts and handsets' replies, from the wire to the store. */
@Timeout(60)
class ReporterTest {
  private static final Message SMS = Message.to("+12025550100").text("Code 4711").build();
  private static final Receipt DELIVERED =
      new Receipt(
          "test", "msg_1", "id-1", Arrival.State.ARRIVED, "DELIVRD", 1, 1, null, null, null);

  @AutoClose private final Smsc smsc = new Smsc();

  @AutoClose("shutdownNow")
  private final ExecutorService peers = Executors.newCachedThreadPool();

  private final KeptReports reports = new KeptReports();

  @Test
  void aReceiptThatOvertakesItsResponseHasOurId() throws Exception {
    smsc.script =
        (number, submit) -> {
          smsc.deliver(0x04, "id:" + Smsc.id(number) + " stat:DELIVRD err:000 text:Code");
          return 0;
        };
    try (TransportRig rig = rig()) {
      assertThat(rig.send(SMS)).isInstanceOf(Outcome.Delivered.class);

      assertThat(reports.receipts()).containsExactly(DELIVERED);
    }
  }

  @Test
  void anUnmarkedReceiptCountsOnlyFromTheRecipientOfItsMessage() throws Exception {
    try (TransportRig rig = rig()) {
      rig.send(SMS);
      rig.send("msg_2", Message.to("+12025550101").text("Code").build(), 1, Progress.NONE);
    }
    try (TransportRig restarted = rig()) {
      restarted.send("msg_3", SMS, 1, Progress.NONE);
      for (String id : List.of("id-1", "id-2", "7")) {
        smsc.deliver(0x00, "id:" + id + " stat:DELIVRD");
      }
    }

    assertThat(reports.receipts()).containsExactly(DELIVERED);
    assertThat(reports.replies)
        .map(Reply::text)
        .containsExactly("id:id-2 stat:DELIVRD", "id:7 stat:DELIVRD");
  }

  @Test
  void aReceiptAfterARestartFindsItsPart() throws Exception {
    try (TransportRig rig = rig()) {
      rig.send(SMS.toBuilder().text("a".repeat(400)).build());
    }
    try (TransportRig restarted = rig()) {
      restarted.send("msg_2", SMS, 1, Progress.NONE);
      smsc.deliver(0x04, "id:id-2 stat:UNDELIV");
      smsc.deliver(0x20, "id:other stat:ENROUTE");
      smsc.deliver(0x04, "no fields");
    }
    assertThat(reports.receipts())
        .containsExactly(
            new Receipt(
                "test", "msg_1", "id-2", Arrival.State.FAILED, "UNDELIV", 2, 3, null, null, null),
            new Receipt(
                "test", null, "other", Arrival.State.UNKNOWN, "ENROUTE", 0, 0, null, null, null),
            new Receipt("test", null, "", Arrival.State.FAILED, "UNKNOWN", 0, 0, null, null, null));
  }

  @Test
  void readsAReceiptHoweverTheSmscWritesIt() throws Exception {
    String text = "id:id-1 sub:001 dlvrd:001 submit date:2601011200 stat:DELIVRD err:000 text:";
    OptionalParameter payload = new OptionalParameter.Message_payload(text.getBytes(US_ASCII));
    OptionalParameter id = new OptionalParameter.Receipted_message_id("id-1");
    OptionalParameter state = new OptionalParameter.Message_state((byte) 2);
    try (TransportRig rig = rig()) {
      rig.send(SMS);
      smsc.deliver(0x04, "", payload);
      smsc.deliverAsData(0x04, payload);
      smsc.deliverAsData(0x04, id, state);
      smsc.deliver(0x00, "", id, state);
      smsc.deliver(0x00, text);
      smsc.deliver(0x04, 8, (text + "Ваш код").getBytes(UTF_16BE));
      smsc.deliver(0x00, 8, text.getBytes(UTF_16BE));
      smsc.deliver(0x04, 8, text.getBytes(US_ASCII));
      smsc.deliver(0x04, "stat:DELIVRD id:id-1\0");
      smsc.deliver(0x04, "id:id-1 stat:DELIVRD text:" + "x".repeat(200));
    }
    assertThat(reports.receipts()).hasSize(10).containsOnly(DELIVERED);
    assertThat(reports.replies).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "'', 0, Stat:undeliv ID:a-7, a-7, UNDELIV",
    "'', 0, id:7 err:1 Text:stat:DELIVRD id:8, 7, UNKNOWN",
    "'', 2, id: sub:001 stat:DELIVRD, '', DELIVRD",
    "1F, 3, id:31 stat:DELIVRD, 1F, EXPIRED",
    "1F, 2, '', 1F, DELIVRD"
  })
  void readsVendorsFields(String id, int state, String text, String providerId, String status) {
    assertThat(ReceiptText.of(id, state, text))
        .isEqualTo(new ReceiptText(providerId, !id.isEmpty(), status));
  }

  @ParameterizedTest
  @CsvSource({
    "gsm, 0x00, 0x00, 53544F50, STOP",
    "gsm, 0x00, 0x00, 6100621163201B657E, a@b_c €ü",
    "latin1, 0x00, 0x00, 6140625F63FC, a@b_cü",
    "gsm, 0x00, 0x03, 4772FCDF65, Grüße",
    "gsm, 0x00, 0x08, 04210422041E041F, СТОП",
    "gsm, 0x00, 0x18, 04210422041E041F, СТОП",
    "gsm, 0x00, 0xF1, 53544F50, STOP",
    "gsm, 0x40, 0x00, 05000307020153544F50, STOP",
    "gsm, 0x00, 0x00, 69643A37, id:7",
    "gsm, 0x00, 0x00, '', ''"
  })
  void aHandsetsTextArrivesAsItWasWritten(
      String charset, String esmClass, String coding, String bytes, String text) throws Exception {
    try (TransportRig rig = rig("Charset", charset)) {
      rig.send(SMS);
      smsc.deliver(
          Integer.decode(esmClass), Integer.decode(coding), HexFormat.of().parseHex(bytes));
    }
    assertThat(reports.replies).containsExactly(new Reply("test", "+12025550100", "Bank", text));
  }

  @Test
  void aReplyIsAcknowledgedOnlyOnceItIsStoredAndSendingGoesOnMeanwhile() throws Exception {
    Semaphore store = new Semaphore(0);
    reports.beforeStoring = store::acquireUninterruptibly;
    try (TransportRig rig = rig("KeepAlive", "100ms")) {
      rig.send(SMS);
      Future<?> acknowledged =
          peers.submit(
              () -> {
                smsc.deliver(0x00, "STOP");
                return null;
              });
      await().until(store::hasQueuedThreads);

      assertThat(rig.send(SMS)).isInstanceOf(Outcome.Delivered.class);
      int enquiries = smsc.enquiries.get();
      await().until(() -> smsc.enquiries.get() > enquiries);
      assertThat(acknowledged).isNotDone();

      store.release();
      acknowledged.get();
      assertThat(reports.replies).map(Reply::text).containsExactly("STOP");
    }
  }

  @Test
  void whatCannotBeStoredIsAskedForAgain() throws Exception {
    reports.beforeStoring =
        () -> {
          throw new StoreUnavailableException("down", new IOException());
        };
    try (TransportRig rig = rig()) {
      rig.send(SMS);
      for (String text : List.of("STOP", "id:id-1 stat:DELIVRD")) {
        assertThatThrownBy(() -> smsc.deliver(0x00, text))
            .isInstanceOfSatisfying(
                NegativeResponseException.class,
                refusal -> assertThat(refusal.getCommandStatus()).isEqualTo(0x64));
      }
      reports.beforeStoring = () -> {};
      smsc.deliver(0x04, "id:id-1 stat:DELIVRD");
    }
    assertThat(reports.receipts()).containsExactly(DELIVERED);
    assertThat(smsc.binds).hasSize(1);
  }

  @Test
  void aFieldOverTheStandardsLengthLosesNothingAndACutMessageHarmsNothing() throws Exception {
    PDUByteBuffer pdu = new PDUByteBuffer(0x05, 0, 77);
    pdu.append("a-service-type-of-too-many-letters");
    pdu.append(new byte[] {2, 1});
    pdu.append("07700900123");
    pdu.append(new byte[2]);
    pdu.append("72345");
    pdu.append(HexFormat.of().parseHex("0000000000000000000453544F50"));
    byte[] whole = pdu.toBytes();
    try (TransportRig rig = rig("Region", "GB")) {
      rig.send(SMS);
      for (int length = 16; length <= whole.length; length++) {
        smsc.writeRaw(ByteBuffer.wrap(Arrays.copyOf(whole, length)).putInt(length).array());
      }
      await().until(() -> !reports.replies.isEmpty());
    }
    assertThat(reports.replies)
        .containsExactly(new Reply("test", "+447700900123", "72345", "STOP"));
  }

  @ParameterizedTest
  @CsvSource({
    "4, ENROUTE, UNKNOWN",
    "4, acceptd, UNKNOWN",
    "4, BUFFRED, UNKNOWN",
    "32, UNDELIV, UNKNOWN",
    "4, UNDELIV, FAILED",
    "4, EXPIRED, FAILED",
    "4, DELIVRD, ARRIVED"
  })
  void anInterimReceiptIsNoFailure(int esmClass, String status, Arrival.State state)
      throws Exception {
    try (TransportRig rig = rig()) {
      rig.send(SMS);
      smsc.deliver(esmClass, "id:id-1 stat:" + status);
    }
    assertThat(reports.receipts()).map(Receipt::arrival).containsExactly(state);
  }

  @Test
  void receiptsThatWaitShareOneCommit() throws Exception {
    Semaphore store = new Semaphore(0);
    reports.beforeStoring = store::acquireUninterruptibly;
    PDUByteBuffer receipt = new PDUByteBuffer(0x05, 0, 77);
    receipt.append(HexFormat.of().parseHex("0000000000000004000000000000000014"));
    receipt.append("id:id-1 stat:DELIVRD".getBytes(US_ASCII));
    try (TransportRig rig = rig()) {
      rig.send(SMS);
      smsc.writeRaw(receipt.toBytes());
      await().until(store::hasQueuedThreads);
      for (int i = 0; i < 50; i++) {
        smsc.writeRaw(receipt.toBytes());
      }
      rig.send(SMS); // Its response comes behind them.
      store.release(100);

      await().until(() -> reports.receipts().size() == 51);
    }
    assertThat(reports.batches).containsExactly(1, 50);
  }

  @Test
  void aStartBindsOnceWhenReportsAreWanted() {
    reports.wanted = false;
    try (TransportRig unused = rig()) {
      await().until(() -> reports.asked.get() > 1);
      reports.wanted = true;

      await().until(() -> !smsc.binds.isEmpty());
    }
    assertThat(smsc.binds).map(BindRequest::getBindType).containsExactly(BindType.BIND_TRX);
  }

  @Test
  void aCopyOnlyTransmitsUntilItIsAdopted() throws Exception {
    reports.wanted = false;
    try (TransportRig rig = rig()) {
      assertThat(rig.send(SMS)).isInstanceOf(Outcome.Delivered.class);
      reports.wanted = true;
      assertThat(rig.send(SMS)).isInstanceOf(Outcome.Delivered.class);
      smsc.deliver(0x04, "id:id-2 stat:DELIVRD");
      reports.wanted = false;

      await().until(() -> !smsc.session().getSessionState().isBound());
    }
    assertThat(smsc.binds)
        .map(BindRequest::getBindType)
        .containsExactly(BindType.BIND_TX, BindType.BIND_TRX);
    assertThat(smsc.submits).map(it -> (int) it.getRegisteredDelivery()).containsExactly(0, 1);
    assertThat(reports.receipts()).hasSize(1);
  }

  private TransportRig rig(String... more) {
    return new TransportRig(reports.smpp(), smsc.settings(more));
  }
}
