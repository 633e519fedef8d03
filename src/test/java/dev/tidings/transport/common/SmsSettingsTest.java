package dev.tidings.transport.common;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Message;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SmsSettingsTest {
  private static final SmsAlphabet LATIN_1 = SmsAlphabet.SETTING.parse("Charset", "latin1");

  @Test
  void plainPunctuationSavesPartsOnlyWhenAskedFor() {
    String text = "a".repeat(151) + "’";

    assertThat(SmsText.of(wording(text, false, SmsAlphabet.GSM)).parts()).isEqualTo(3);
    assertThat(SmsText.of(wording(text, true, SmsAlphabet.GSM)).parts()).isEqualTo(1);
    assertThat(wording("„Ja“ – it’s 5\u00A0€…\u200B", true, SmsAlphabet.GSM))
        .isEqualTo("\"Ja\" - it's 5 €...");
  }

  @Test
  void aTextThatNeedsUcs2AnywayKeepsItsPunctuation() {
    assertThat(wording("«Да» – 5", true, SmsAlphabet.GSM)).isEqualTo("«Да» – 5");
    assertThat(wording("it’s 5 €", true, LATIN_1)).isEqualTo("it’s 5 €");
  }

  @Test
  void aLatin1AccountGetsLatin1WithinTheLimitsOfGsm() {
    assertThat(SmsText.of("a@b_c Grüße", LATIN_1, 1).part(1, 0))
        .isEqualTo("a@b_c Grüße".getBytes(ISO_8859_1));
    assertThat(SmsText.of("[".repeat(80), LATIN_1, 2).parts()).isEqualTo(1);
    assertThat(SmsText.of("[".repeat(81), LATIN_1, 2).parts()).isEqualTo(2);
    assertThat(SmsText.of("€", LATIN_1, 1).isUnicode()).isTrue();
    assertThat(SmsText.of("á", LATIN_1, 1).isUnicode()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ISO-8859-1", "iso 8859-1", "ISO8859_1", "latin1", "Latin-1", "LATIN 1"})
  void readsACharsetAsPeopleNameIt(String name) {
    assertThat(SmsSettings.CHARSET.parse("Charset", name)).isEqualTo(ISO_8859_1);
  }

  @Test
  void refusesWhatAnAccountCannotHave() {
    assertThat(SmsAlphabet.SETTING.parse("Charset", "GSM 03.38")).isSameAs(SmsAlphabet.GSM);
    assertThat(SmsSettings.REGION.parse("Region", "uk")).isEqualTo("GB");
    assertThatThrownBy(() -> SmsAlphabet.SETTING.parse("Charset", "UTF-8"))
        .hasMessageContaining("one byte a character");
    assertThatThrownBy(() -> SmsSettings.CHARSET.parse("Charset", "klingon?"))
        .hasMessageContaining("a character set");
    assertThatThrownBy(() -> SmsSettings.REGION.parse("Region", "Germany"))
        .hasMessageContaining("two letters");
  }

  private static String wording(String text, boolean plain, SmsAlphabet alphabet) {
    return new SmsSettings(null, Set.of(), false, plain, alphabet, 255)
        .wording(Message.builder().text(text).build());
  }
}
