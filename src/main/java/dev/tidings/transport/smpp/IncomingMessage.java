package dev.tidings.transport.smpp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;

import dev.tidings.InvalidMessageException;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.PhoneNumbers;
import dev.tidings.transport.common.SmsAlphabet;
import dev.tidings.transport.common.SmsSettings;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jsmpp.SMPPConstant;

/**
 * A deliver_sm or a data_sm: a receipt, or a text from a handset (SMPP 3.4, 4.6.1 and 4.7.1).
 *
 * <p>It is not read with jSMPP, which refuses a whole message for any field that is over the
 * standard's length. SMSCs do send such fields, and the message would be lost.
 */
final class IncomingMessage {
  private static final int MESSAGE_TYPE = 0x3C;
  private static final int FINAL_RECEIPT = 0x04;
  private static final int INTERMEDIATE_RECEIPT = 0x20;
  private static final int HAS_HEADER = 0x40;
  private static final int NATIONAL = 2;

  private static final short RECEIPTED_MESSAGE_ID = 0x001E;
  private static final short MESSAGE_PAYLOAD = 0x0424;
  private static final short MESSAGE_STATE = 0x0427;
  private static final byte[] NONE = {};

  private final Address from;
  private final Address to;
  private final int esmClass;
  private final int dataCoding;
  private final byte[] content;
  private final Map<Short, byte[]> parameters = new HashMap<>();

  private record Address(int type, String text) {
    /** In E.164 form, where the SMSC says what kind of number it is. */
    String written(SmsSettings sms) {
      if (type == SourceAddress.INTERNATIONAL && text.matches("[1-9]\\d{6,14}")) {
        return "+" + text;
      }
      try {
        return type == NATIONAL ? PhoneNumbers.normalise(text, sms.region()) : text;
      } catch (InvalidMessageException e) {
        return text;
      }
    }
  }

  private IncomingMessage(ByteBuffer body, boolean isData) {
    text(body); // service_type
    from = address(body);
    to = address(body);
    esmClass = body.get();
    if (!isData) {
      take(body, 2); // protocol_id, priority_flag
      text(body); // schedule_delivery_time
      text(body); // validity_period
      take(body, 1); // registered_delivery
    }
    take(body, 1); // replace_if_present_flag, or a data_sm's registered_delivery
    dataCoding = body.get() & 0xFF;
    // The high byte is sm_default_msg_id, and the low one sm_length.
    byte[] shortMessage = isData ? NONE : take(body, body.getShort() & 0xFF);
    while (body.remaining() >= 2 * Short.BYTES) {
      short tag = body.getShort();
      parameters.put(tag, take(body, body.getShort() & 0xFFFF));
    }
    byte[] payload = parameters.getOrDefault(MESSAGE_PAYLOAD, NONE);
    byte[] whole = payload.length > 0 ? payload : shortMessage;
    int header = (esmClass & HAS_HEADER) == 0 || whole.length == 0 ? 0 : 1 + (whole[0] & 0xFF);
    content = header > whole.length ? whole : Arrays.copyOfRange(whole, header, whole.length);
  }

  /** Empty if it ends before its fields do. */
  static Optional<IncomingMessage> of(Pdu pdu) {
    try {
      return Optional.of(
          new IncomingMessage(pdu.body(), pdu.command() == SMPPConstant.CID_DATA_SM));
    } catch (BufferUnderflowException e) {
      return Optional.empty();
    }
  }

  /** Whether the SMSC says that it is a receipt, in fields that no handset can set. */
  boolean isMarkedAsReceipt() {
    int type = esmClass & MESSAGE_TYPE;
    return type == FINAL_RECEIPT || type == INTERMEDIATE_RECEIPT || !receiptedId().isEmpty();
  }

  /** Whether it is an intermediate notification, whose status may be that of one try among more. */
  boolean isInterim() {
    return (esmClass & MESSAGE_TYPE) == INTERMEDIATE_RECEIPT;
  }

  boolean readsLikeReceipt() {
    return ReceiptText.isReceipt(receiptText());
  }

  ReceiptText receipt() {
    byte[] state = parameters.getOrDefault(MESSAGE_STATE, NONE);
    return ReceiptText.of(receiptedId(), state.length == 1 ? state[0] : 0, receiptText());
  }

  String from(SmsSettings sms) {
    return from.written(sms);
  }

  String to(SmsSettings sms) {
    return to.written(sms);
  }

  /** By data_coding (5.2.19); from 0x10 its values are those of 3GPP TS 23.038. */
  String text(SmsAlphabet alphabet) {
    return switch (dataCoding) {
      case 1, 2, 3, 4 -> new String(content, ISO_8859_1);
      case 6 -> new String(content, Charset.forName("ISO-8859-5"));
      case 7 -> new String(content, Charset.forName("ISO-8859-8"));
      default ->
          (dataCoding & 0x8C) == 0x08 || (dataCoding & 0xF0) == 0xE0
              ? new String(content, UTF_16)
              : alphabet.decode(content);
    };
  }

  private String receiptedId() {
    return new String(parameters.getOrDefault(RECEIPTED_MESSAGE_ID, NONE), ISO_8859_1).trim();
  }

  /** A receipt may carry the data_coding of the SMS that it is about, so its first byte decides. */
  private String receiptText() {
    boolean wide = content.length > 0 && (content[0] == 0 || (content[0] & 0xFE) == 0xFE);
    return new String(content, wide ? UTF_16 : ISO_8859_1);
  }

  private static Address address(ByteBuffer body) {
    int type = take(body, 2)[0];
    return new Address(type, Spelling.oneLine(text(body), 64));
  }

  private static String text(ByteBuffer body) {
    StringBuilder text = new StringBuilder();
    for (byte next = body.get(); next != 0; next = body.get()) {
      text.append((char) (next & 0xFF));
    }
    return text.toString();
  }

  private static byte[] take(ByteBuffer body, int length) {
    byte[] bytes = new byte[length];
    body.get(bytes);
    return bytes;
  }
}
