package dev.tidings.transport.common;

import dev.tidings.InvalidMessageException;
import dev.tidings.text.Spelling;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A text, encoded by 3GPP TS 23.038 and cut into the parts of a concatenated SMS. */
public final class SmsText {

  /** The concatenation header counts parts in one byte. */
  public static final int MAX_PARTS = 255;

  /** The room in an SMS: septets in GSM, and 16-bit units in UCS-2. */
  private enum Coding {
    GSM(0x00, 160, 153),
    UCS2(0x08, 70, 67);

    final byte dataCoding;
    final int roomAlone;
    final int roomInPart;

    Coding(int dataCoding, int roomAlone, int roomInPart) {
      this.dataCoding = (byte) dataCoding;
      this.roomAlone = roomAlone;
      this.roomInPart = roomInPart;
    }

    int size(int character) {
      return this == GSM ? SmsAlphabet.septets(character) : Character.charCount(character);
    }

    /** Cuts between characters, so never inside an escape or a surrogate pair. */
    List<String> split(String text) {
      return text.length() <= roomAlone && split(text, roomAlone).size() == 1
          ? List.of(text)
          : split(text, roomInPart);
    }

    private List<String> split(String text, int room) {
      List<String> pieces = new ArrayList<>();
      int start = 0;
      int used = 0;
      for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
        int size = size(text.codePointAt(at));
        if (used + size > room) {
          pieces.add(text.substring(start, at));
          start = at;
          used = 0;
        }
        used += size;
      }
      pieces.add(text.substring(start));
      return pieces;
    }
  }

  private final Coding coding;
  private final List<byte[]> parts;

  private SmsText(String text, SmsAlphabet alphabet) {
    coding = alphabet.has(text) ? Coding.GSM : Coding.UCS2;
    parts =
        coding.split(text).stream()
            .map(it -> isUnicode() ? it.getBytes(StandardCharsets.UTF_16BE) : alphabet.encode(it))
            .toList();
  }

  /**
   * Encodes a text in GSM 7-bit if that has all its characters, and else in UCS-2.
   *
   * @throws InvalidMessageException if it is empty or malformed
   */
  public static SmsText of(@Nullable String text) {
    return new SmsText(checked(text), SmsAlphabet.GSM);
  }

  /** Returns the text, or throws {@link InvalidMessageException} if it is empty or malformed. */
  public static String checked(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      throw new InvalidMessageException("An SMS needs text");
    } else if (Spelling.hasLoneSurrogate(text)) {
      throw new InvalidMessageException("text holds half of a surrogate pair");
    }
    return text;
  }

  /** Encodes a text for an account, and refuses one that needs over {@code maxParts}. */
  public static SmsText of(@Nullable String text, SmsAlphabet alphabet, int maxParts) {
    String whole = checked(text);
    if (whole.length() > maxParts * Coding.GSM.roomAlone) {
      throw tooLong(whole, maxParts);
    }
    SmsText encoded = new SmsText(whole, alphabet);
    if (encoded.parts() > maxParts) {
      throw tooLong(whole, maxParts);
    }
    return encoded;
  }

  /** Whether it has a character that the GSM 7-bit alphabet lacks. */
  public boolean isUnicode() {
    return coding == Coding.UCS2;
  }

  public byte dataCoding() {
    return coding.dataCoding;
  }

  public int parts() {
    return parts.size();
  }

  /** Whether each part starts with a concatenation header. */
  public boolean isSplit() {
    return parts() > 1;
  }

  /**
   * The bytes of one part, counted from 1.
   *
   * @param reference what tells a handset that parts belong together, 0 to 255
   */
  public byte[] part(int number, int reference) {
    byte[] content = parts.get(number - 1);
    byte[] header =
        isSplit()
            ? new byte[] {5, 0, 3, (byte) reference, (byte) parts(), (byte) number}
            : new byte[0];
    return ByteBuffer.allocate(header.length + content.length).put(header).put(content).array();
  }

  private static InvalidMessageException tooLong(String text, int maxParts) {
    return new InvalidMessageException(
        "text has %s characters, which need more than the limit of %s SMS parts (MaxParts)"
            .formatted(text.length(), maxParts));
  }
}
