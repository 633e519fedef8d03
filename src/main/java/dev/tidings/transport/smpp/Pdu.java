package dev.tidings.transport.smpp;

import dev.tidings.text.Spelling;
import dev.tidings.transport.common.SmsText;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Locale;
import org.jsmpp.PDUStringException;
import org.jsmpp.SMPPConstant;
import org.jsmpp.extra.NegativeResponseException;
import org.jsmpp.util.DefaultComposer;
import org.jsmpp.util.DefaultDecomposer;
import org.jsmpp.util.PDUByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One SMPP protocol data unit, written and read with jSMPP's codec. The codec's exceptions quote
 * the field that they refuse, so none is passed on.
 */
final class Pdu {
  private static final DefaultComposer COMPOSER = new DefaultComposer();
  private static final DefaultDecomposer DECOMPOSER = new DefaultDecomposer();

  /** Room for the largest message_payload, 64 KiB, and all other fields. */
  private static final int MAX_LENGTH = 70_000;

  private static final byte ZERO = 0;
  private static final byte HAS_HEADER = 0x40;
  private static final byte WANTS_RECEIPT = 0x01;

  private static final long MAX_VALIDITY_SECONDS = Duration.ofDays(30).toSeconds();

  private final ByteBuffer bytes;

  private Pdu(byte[] bytes) {
    this.bytes = ByteBuffer.wrap(bytes);
  }

  static Pdu read(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length < SMPPConstant.PDU_HEADER_LENGTH || length > MAX_LENGTH) {
      throw new ProtocolException("its answer is not SMPP; check Port and Security");
    }
    byte[] bytes = ByteBuffer.allocate(length).putInt(length).array();
    in.readFully(bytes, Integer.BYTES, length - Integer.BYTES);
    return new Pdu(bytes);
  }

  /** A request that has no body. */
  static Pdu request(int command) {
    return new Pdu(COMPOSER.composeHeader(command, 0, 0));
  }

  /** The composer would refuse a password over 8 characters, which many providers hand out. */
  static Pdu bind(SmppSettings account, boolean receives) {
    int command = receives ? SMPPConstant.CID_BIND_TRANSCEIVER : SMPPConstant.CID_BIND_TRANSMITTER;
    PDUByteBuffer pdu = new PDUByteBuffer(command, 0, 0);
    pdu.append(account.username());
    pdu.append(account.password());
    pdu.append(account.systemType());
    pdu.append(SMPPConstant.IF_VERSION_34);
    pdu.append(new byte[3]); // No address range, of no type and no plan.
    return new Pdu(pdu.toBytes());
  }

  /** A submit_sm of one part to a number in E.164 form. */
  static Pdu submit(
      SmppSettings account,
      String to,
      SmsText text,
      int part,
      int reference,
      @Nullable Duration validity,
      boolean wantsReceipt) {
    SourceAddress from = account.from();
    try {
      return new Pdu(
          COMPOSER.submitSm(
              0,
              /* serviceType= */ null,
              (byte) from.type(),
              (byte) from.plan(),
              from.address(),
              (byte) SourceAddress.INTERNATIONAL,
              (byte) SourceAddress.E164,
              to.substring(1),
              text.isSplit() ? HAS_HEADER : ZERO,
              /* protocolId= */ ZERO,
              /* priorityFlag= */ ZERO,
              /* scheduleDeliveryTime= */ null,
              validity == null ? null : relativeTime(validity),
              wantsReceipt ? WANTS_RECEIPT : ZERO,
              /* replaceIfPresentFlag= */ ZERO,
              text.dataCoding(),
              /* smDefaultMsgId= */ ZERO,
              text.part(part, reference)));
    } catch (PDUStringException e) {
      throw new IllegalArgumentException(e.getParameter() + " is too long for SMPP");
    }
  }

  int command() {
    return bytes.getInt(4);
  }

  /** The outcome that a response reports. A generic_nack is never a success. */
  int status() {
    int status = bytes.getInt(8);
    boolean nack = command() == SMPPConstant.CID_GENERIC_NACK;
    return nack && status == 0 ? SMPPConstant.STAT_ESME_RUNKNOWNERR : status;
  }

  /** The status as providers list it, with its meaning if it has a standard one. */
  String describeStatus() {
    // jSMPP's table of meanings can be reached only through this exception's text.
    String text = String.valueOf(new NegativeResponseException(status()).getMessage());
    int start = text.indexOf(" (");
    String meaning = start < 0 ? "" : text.substring(start, text.lastIndexOf(')') + 1);
    return String.format(Locale.ROOT, "status 0x%02X%s", status(), meaning);
  }

  int sequence() {
    return bytes.getInt(12);
  }

  boolean isResponse() {
    return (command() & SMPPConstant.MASK_CID_RESP) != 0;
  }

  byte[] bytes() {
    return bytes.array();
  }

  Pdu numbered(int sequence) {
    return new Pdu(ByteBuffer.wrap(bytes().clone()).putInt(12, sequence).array());
  }

  /** What follows the header. */
  ByteBuffer body() {
    return bytes.duplicate().position(SMPPConstant.PDU_HEADER_LENGTH);
  }

  /** The response to this request, where a status of 0 accepts it. */
  Pdu response(int status) {
    PDUByteBuffer pdu =
        new PDUByteBuffer(command() | SMPPConstant.MASK_CID_RESP, status, sequence());
    if (command() == SMPPConstant.CID_DELIVER_SM || command() == SMPPConstant.CID_DATA_SM) {
      pdu.append(""); // The message_id, which is unused.
    }
    return new Pdu(pdu.toBytes());
  }

  /** The response to a request of an unknown kind. */
  Pdu nack() {
    return new Pdu(COMPOSER.genericNack(SMPPConstant.STAT_ESME_RINVCMDID, sequence()));
  }

  /** The id in a submit_sm_resp. Empty if it has none that can be read: the part is still sent. */
  String providerId() {
    try {
      String id = DECOMPOSER.submitSmResp(bytes()).getMessageId();
      return id == null ? "" : Spelling.oneLine(id.trim(), 64);
    } catch (PDUStringException | RuntimeException e) {
      return "";
    }
  }

  /** The relative form does not depend on the SMSC's clock or time zone. */
  private static String relativeTime(Duration time) {
    long seconds = time.plusMillis(999).toSeconds();
    Duration whole = Duration.ofSeconds(Math.max(1, Math.min(seconds, MAX_VALIDITY_SECONDS)));
    return String.format(
        Locale.ROOT,
        "0000%02d%02d%02d%02d000R",
        whole.toDays(),
        whole.toHoursPart(),
        whole.toMinutesPart(),
        whole.toSecondsPart());
  }
}
