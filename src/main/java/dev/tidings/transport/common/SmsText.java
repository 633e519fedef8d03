package dev.tidings.transport.common;

import static java.nio.charset.StandardCharsets.UTF_16BE;

import dev.tidings.InvalidMessageException;
import dev.tidings.text.Spelling;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A text, encoded by 3GPP TS 23.038 and cut into the parts of a concatenated SMS. */
public final class SmsText {
  /** The concatenation header counts parts in one byte. */
  static final int MAX_PARTS = 255;

  // The room in an SMS that stands alone, and in a part: septets in GSM, 16-bit units in UCS-2.
  private static final int GSM_ALONE = 160;
  private static final int GSM_PART = 153;
  private static final int UCS2_ALONE = 70;
  private static final int UCS2_PART = 67;

  private final boolean unicode;
  private final List<byte[]> parts;

  private SmsText(String text, SmsAlphabet alphabet) {
    unicode = !alphabet.has(text);
    List<String> pieces = split(text, unicode ? UCS2_ALONE : GSM_ALONE);
    if (pieces.size() > 1) {
      pieces = split(text, unicode ? UCS2_PART : GSM_PART);
    }
    parts =
        pieces.stream().map(it -> unicode ? it.getBytes(UTF_16BE) : alphabet.encode(it)).toList();
  }

  /**
   * Encodes a text in GSM 7-bit if that has all its characters, and else in UCS-2.
   *
   * @throws InvalidMessageException if it is empty or malformed
   */
  public static SmsText of(String text) {
    return new SmsText(checked(text), SmsAlphabet.GSM);
  }

  /** Encodes a text for an account, and refuses one that needs over {@code maxParts}. */
  static SmsText of(String text, SmsAlphabet alphabet, int maxParts) {
    boolean mayFit = checked(text).length() <= maxParts * GSM_ALONE;
    SmsText encoded = mayFit ? new SmsText(text, alphabet) : null;
    if (encoded == null || encoded.parts() > maxParts) {
      throw new InvalidMessageException(
          "text has %s characters, which need more than the limit of %s SMS parts (MaxParts)"
              .formatted(text.length(), maxParts));
    }
    return encoded;
  }

  /** Returns the text, or throws {@link InvalidMessageException} if it is empty or malformed. */
  public static String checked(String text) {
    if (text.isEmpty()) {
      throw new InvalidMessageException("An SMS needs text");
    } else if (Spelling.hasLoneSurrogate(text)) {
      throw new InvalidMessageException("text holds half of a surrogate pair");
    }
    return text;
  }

  /** Whether it has a character that the GSM 7-bit alphabet lacks. */
  public boolean isUnicode() {
    return unicode;
  }

  public byte dataCoding() {
    return (byte) (unicode ? 0x08 : 0x00);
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
    byte[] header = {5, 0, 3, (byte) reference, (byte) parts(), (byte) number};
    return isSplit()
        ? ByteBuffer.allocate(header.length + content.length).put(header).put(content).array()
        : content;
  }

  /** Cuts between characters, so never inside an escape or a surrogate pair. */
  private List<String> split(String text, int room) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    int used = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int character = text.codePointAt(at);
      int size = unicode ? Character.charCount(character) : SmsAlphabet.septets(character);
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
