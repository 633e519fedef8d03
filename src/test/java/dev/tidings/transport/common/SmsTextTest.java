package dev.tidings.transport.common;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.InvalidMessageException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SmsTextTest {

  @ParameterizedTest
  @CsvSource({
    "a, 160, '', 0, 160",
    "a, 161, '', 0, 153 8",
    "a, 158, €, 0, 160",
    "a, 159, €, 0, 153 8",
    "a, 152, €aaaaaaa, 0, 152 9",
    "я, 70, '', 8, 140",
    "я, 71, '', 8, 134 8",
    "A, 69, 😀, 8, 134 8",
    "A, 66, 😀AAA, 8, 132 10"
  })
  void splitsAtTheLimits(String unit, int count, String tail, byte coding, String bytes) {
    SmsText text = SmsText.of(unit.repeat(count) + tail, SmsAlphabet.GSM, 255);

    assertThat(text.dataCoding()).isEqualTo(coding);
    assertThat(contents(text).stream().map(part -> "" + part.length))
        .containsExactly(bytes.split(" "));
  }

  @Test
  void writesTheHeaderAndOneSeptetAByte() {
    assertThat(SmsText.of("a".repeat(159) + "€", SmsAlphabet.GSM, 255).part(2, 0xAB))
        .asHexString()
        .isEqualTo("050003AB02026161616161611B65");
    assertThat(SmsText.of("@_ü", SmsAlphabet.GSM, 1).part(1, 0)).asHexString().isEqualTo("00117E");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\u001Bb", "`", "ç", "\t", "’"})
  void usesUcs2ForWhatGsmLacks(String text) {
    assertThat(SmsText.of(text, SmsAlphabet.GSM, 1).part(1, 0)).isEqualTo(text.getBytes(UTF_16BE));
  }

  @Test
  void refusesWhatCannotBeSent() {
    assertThat(SmsText.of("a".repeat(153 * 255), SmsAlphabet.GSM, 255).parts()).isEqualTo(255);
    for (String text : List.of("a".repeat(153 * 255 + 1), "я".repeat(67 * 255 + 1))) {
      assertThatThrownBy(() -> SmsText.of(text, SmsAlphabet.GSM, 255))
          .hasMessageContaining("255 SMS parts");
    }
    for (String text : List.of("", "a\uD83D", "a".repeat(161))) {
      assertThatThrownBy(() -> SmsText.of(text, SmsAlphabet.GSM, 1))
          .isInstanceOf(InvalidMessageException.class);
    }
  }

  /** The code table itself is checked against Perl's, in {@code NetSmppTest}. */
  @Test
  void anyTextSplitsWithinTheLimitsAndJoinsToItself() {
    String gsm = "@£\naZ0 Δü§€{}[]~|^\\\f";
    Map<String, Character> characters = new HashMap<>();
    for (int i = 0; i < gsm.length(); i++) {
      char c = gsm.charAt(i);
      characters.put(
          HexFormat.of().formatHex(SmsText.of("" + c, SmsAlphabet.GSM, 1).part(1, 0)), c);
    }
    Random random = new Random(5);
    for (int round = 0; round < 3000; round++) {
      boolean fitsGsm = round % 2 == 0;
      int[] alphabet = (fitsGsm ? gsm : gsm + "я漢😀😀𝄞\u001B\u0000").codePoints().toArray();
      StringBuilder original = new StringBuilder(fitsGsm ? "a" : "я");
      random
          .ints(random.nextInt(700), 0, alphabet.length)
          .forEach(i -> original.appendCodePoint(alphabet[i]));

      SmsText text = SmsText.of(original.toString(), SmsAlphabet.GSM, 255);

      int room = text.isSplit() ? (fitsGsm ? 153 : 134) : (fitsGsm ? 160 : 140);
      List<byte[]> parts = contents(text);
      StringBuilder joined = new StringBuilder();
      for (byte[] part : parts) {
        boolean last = part == parts.get(parts.size() - 1);
        assertThat(part.length).isBetween(last ? 1 : room - 2, room);
        // Each part is decoded alone, so a pair that was cut would not survive.
        joined.append(fitsGsm ? fromSeptets(part, characters) : new String(part, UTF_16BE));
      }
      assertThat(joined.toString()).isEqualTo(original.toString());
    }
  }

  private static String fromSeptets(byte[] septets, Map<String, Character> characters) {
    StringBuilder text = new StringBuilder();
    int start = 0;
    while (start < septets.length) {
      int end = start + (septets[start] == 0x1B ? 2 : 1);
      text.append(characters.get(HexFormat.of().formatHex(septets, start, end)));
      start = end;
    }
    return text.toString();
  }

  private static List<byte[]> contents(SmsText text) {
    return IntStream.rangeClosed(1, text.parts())
        .mapToObj(number -> text.part(number, 7))
        .map(part -> Arrays.copyOfRange(part, text.isSplit() ? 6 : 0, part.length))
        .toList();
  }
}
