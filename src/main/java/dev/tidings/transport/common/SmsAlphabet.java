package dev.tidings.transport.common;

import dev.tidings.spi.Setting;
import dev.tidings.text.Spelling;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The bytes in which an SMSC takes the characters of the GSM 7-bit alphabet (3GPP TS 23.038).
 * Whatever they are, handsets get GSM, so that decides which characters fit and how many.
 */
public final class SmsAlphabet {
  /** The codes of the standard itself, one septet a byte. */
  public static final SmsAlphabet GSM = new SmsAlphabet(null);

  /** {@code Charset}, for an account with an SMSC. */
  public static final Setting<SmsAlphabet> SETTING =
      Setting.of(
              SmsSettings.CHARSET.name(),
              "gsm, or a character set of one byte a character, such as ISO-8859-1 or US-ASCII",
              SmsAlphabet::named)
          .orElse("gsm");

  private static final Set<String> NAMES_OF_GSM = Set.of("gsm", "gsm7", "gsm7bit", "gsm0338");
  private static final char ESCAPE = 0x1B;

  /** In the order of its codes. */
  private static final String BASIC =
      "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞ"
          + ESCAPE
          + "ÆæßÉ"
          + " !\"#¤%&'()*+,-./0123456789:;<=>?"
          + "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§"
          + "¿abcdefghijklmnopqrstuvwxyzäöñüà";

  private static final String EXTENDED = "\f^{}\\[~]|€";
  private static final byte[] EXTENDED_CODES = {
    0x0A, 0x14, 0x28, 0x29, 0x2F, 0x3C, 0x3D, 0x3E, 0x40, 0x65
  };

  private static final short ABSENT = -1;
  private static final int ESCAPED = 0x100;

  /** By character: its code, plus {@link #ESCAPED} if an escape goes before that. */
  private static final short[] CODES = codes();

  private final @Nullable Charset charset;

  private SmsAlphabet(@Nullable Charset charset) {
    this.charset = charset;
  }

  /** Reads a text that an SMSC has sent in this alphabet. A byte that it lacks becomes U+FFFD. */
  public String decode(byte[] bytes) {
    if (charset != null) {
      return new String(bytes, charset);
    }
    StringBuilder text = new StringBuilder();
    boolean escaped = false;
    for (byte code : bytes) {
      if (code != ESCAPE) {
        text.append(character(code, escaped));
      }
      escaped = code == ESCAPE;
    }
    return text.toString();
  }

  boolean has(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (codeOf(text.charAt(i)) == ABSENT) {
        return false;
      }
    }
    return charset == null || charset.newEncoder().canEncode(text);
  }

  /** The room that a character of this alphabet takes in an SMS. */
  static int septets(int character) {
    return codeOf(character) >= ESCAPED ? 2 : 1;
  }

  /** Writes a text that this alphabet {@link #has}. */
  byte[] encode(String text) {
    if (charset != null) {
      return text.getBytes(charset);
    }
    ByteBuffer septets = ByteBuffer.allocate(2 * text.length());
    for (int i = 0; i < text.length(); i++) {
      int code = codeOf(text.charAt(i));
      if (code >= ESCAPED) {
        septets.put((byte) ESCAPE);
      }
      septets.put((byte) code);
    }
    return Arrays.copyOf(septets.array(), septets.position());
  }

  private static int codeOf(int character) {
    return character < CODES.length ? CODES[character] : ABSENT;
  }

  private static short[] codes() {
    short[] codes = new short[(BASIC + EXTENDED).chars().max().orElseThrow() + 1];
    Arrays.fill(codes, ABSENT);
    for (short code = 0; code < BASIC.length(); code++) {
      codes[BASIC.charAt(code)] = code == ESCAPE ? ABSENT : code;
    }
    for (int i = 0; i < EXTENDED.length(); i++) {
      codes[EXTENDED.charAt(i)] = (short) (ESCAPED + EXTENDED_CODES[i]);
    }
    return codes;
  }

  /** The standard has an unknown escape shown as the basic character of its code. */
  private static char character(byte code, boolean escaped) {
    for (int i = 0; escaped && i < EXTENDED_CODES.length; i++) {
      if (EXTENDED_CODES[i] == code) {
        return EXTENDED.charAt(i);
      }
    }
    return code < 0 ? '\uFFFD' : BASIC.charAt(code);
  }

  private static SmsAlphabet named(String name) {
    if (NAMES_OF_GSM.contains(Spelling.fold(name))) {
      return GSM;
    }
    Charset charset = SmsSettings.charsetNamed(name);
    TextSetting.require(charset.newEncoder().maxBytesPerChar() <= 1);
    return new SmsAlphabet(charset);
  }
}
