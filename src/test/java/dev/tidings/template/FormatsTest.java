package dev.tidings.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.transport.common.SmsText;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.NumberFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
  private static final ZoneId MOSCOW = ZoneId.of("Europe/Moscow");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "ru-RU; {{amount}} {{order}}; 1234567.80 20300001",
        "ru-RU; {{amount | number}}; 1 234 567,80",
        "de-DE; {{order|Number}}; 20.300.001",
        "en-US; {{amount | number 0}} {{half | number: 2}} {{tiny | number 1}}; 1,234,568 0.13 0.0",
        "en-US; {{typed | number}}; -1,234.5",
        "en-US; {{half | percent}} {{half | percent 0}}; 12.5% 13%",
        "ru-RU; {{amount | money RUB}}; 1 234 567,80 ₽",
        "de-DE; {{amount | money currency}}; 1.234.567,80 €",
        "ja-JP; {{amount | money EUR}}; €1,234,567.80",
        "en-US; {{amount | money JPY}}; ¥1,234,568",
        "en-US; {{#lines}}{{price | money currency}} {{/lines}}.; $2.00 €3.00 .",
        "en-US; {{lines.0.price | money currency}}; $2.00",
        "en-US; {{#sizes}}{{. | number}} {{/sizes}}.; 1,000 2,000 .",
        "de-DE; {{moment | date}} {{moment | time}}; 01.01.2031 01:30",
        "de-DE; {{zoned | datetime}}; 01.01.2031, 01:30",
        "de-DE; {{moment | time long}}; 01:30:00 MSK",
        "de-DE; {{day | date LONG}}; 31. Dezember 2030",
        "de-DE; {{local | time}} {{clock | time}}; 22:30 09:05",
        "ru-RU; {{day | date \"d MMMM\"}}; 31 декабря",
        "de-DE; {{moment | time \"dd.MM. HH:mm\"}}; 01.01. 01:30",
        "und; {{day | date long}} {{amount | number}}; December 31, 2030 1,234,567.80"
      })
  void writesForTheReadersLocaleAndZone(String locale, String source, String expected)
      throws IOException {
    String text = render(source, withData().locale(Locale.forLanguageTag(locale)));

    assertThat(text.replaceAll("\\h", " ")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{{#absent}}{{amount | mony}}{{/absent}}; the nearest is money",
        "{{amount | money}}; lacks a currency",
        "{{amount | money EUX}}; ISO 4217",
        "{{amount | money word}}; ISO 4217",
        "{{amount | money absent}}; currency is not in the data",
        "{{amount | number two}}; decimals",
        "{{word | number}}; not a number",
        "{{lines | number}}; not a number",
        "{{absent | number}}; no value 'absent'",
        "{{word | date}}; not a date or time",
        "{{day | time}}; lacks the date or the time",
        "{{day | date tiny}}; style",
        "{{day | date \"jj\"}}; style"
      })
  void faultNamesTheFileAndTheTagButNoValue(String source, String error) {
    assertThatThrownBy(() -> render(source, withData()))
        .isInstanceOf(InvalidMessageException.class)
        .hasMessageContainingAll("t.txt", error)
        .hasMessageNotContainingAny("private", "1234567", "2030-12-31 ");
  }

  @ParameterizedTest
  @CsvSource({
    "dd/MM/YYYY, write yyyy",
    "DD.MM, write dd",
    "DD, write dd",
    "YYYY-MM-DD, write yyyy. It has D",
    "dd.mm.yyyy, write MM",
    "yyyy-mm-dd HH:mm, write MM",
    "HH:MM, write mm",
    "HH:mm:SS, write ss",
    "hh:mm, write HH",
    "h:mm A, write a",
    "yyyy-ww, write YYYY",
    "%d.%m.%y, strftime"
  })
  void aPatternThatWouldWriteSomethingElseIsRefusedWithTheRightLetters(
      String pattern, String advice) {
    assertThatThrownBy(() -> render("{{local | date \"" + pattern + "\"}}", withData()))
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "dd/MM/yyyy; 31/12/2030",
        "HH:mm dd.MM.yy; 22:30 31.12.30",
        "YYYY-'W'ww; 2031-W01",
        "yyyy-DDD; 2030-365",
        "h:mm a; 10:30 PM",
        "'Day' d, H'h'mm; Day 31, 22h30",
        "yyyyMMddHHmmss.SSS; 20301231223000.000",
        "mm:ss; 30:00"
      })
  void aPatternThatMeansWhatItSaysIsTaken(String pattern, String expected) throws IOException {
    assertThat(render("{{local | date \"" + pattern + "\"}}", withData())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "2030-07-01T18:30:00.000+0000",
        "2030-07-01 20:30:00 +02",
        "2030-07-01 18:30:00 UTC",
        "2030-07-01t18:30z",
        "Mon, 1 Jul 2030 18:30:00 GMT",
        "1909161000",
        "1909161000000",
        "2030-07-01 21:30:00.0",
        "21:30:00.5",
        "9:30 pm"
      })
  void aTimeIsTakenInEveryFormThatNotBeforeTakes(String time) throws IOException {
    assertThat(render("{{at | time \"HH:mm\"}}", withData().data("at", time))).isEqualTo("21:30");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "ru; en; {{day | date long}}; December 31, 2030",
        "ru; en; {{day | date \"d MMMM\"}}; 31 December",
        "de; en; {{day | date}} {{local | time}} {{amount | number}}; 31.12.2030 22:30 1.234.567,80",
        "ar-EG; en; {{day | date short}} {{amount | money EUR}}; Dec 31, 2030 €1,234,567.80",
        "en-GB; en; {{day | date long}}; 31 December 2030",
        "fr; de; {{day | date long}}; 31. Dezember 2030",
        "und; de; {{day | date long}}; 31. Dezember 2030"
      })
  void aTextStaysInOneLanguage(String reader, String base, String source, String expected)
      throws IOException {
    Message message = withData().locale(Locale.forLanguageTag(reader)).build();

    assertThat(render(source, message, Locale.forLanguageTag(base), false)).isEqualTo(expected);
  }

  @Test
  void eachPartHasTheLanguageOfItsOwnFileOrPartials() throws IOException {
    Files.writeString(folder.resolve("t.subject"), "By {{day | date \"MMMM\"}}");
    Files.writeString(folder.resolve("t.txt"), "{{> body}}");
    Files.writeString(folder.resolve("body_de.txt"), "Bis {{day | date \"MMMM\"}}");

    Message filled =
        TemplatesTest.render(
            new Templates(getClass().getClassLoader(), folder, Locale.ENGLISH),
            withData().locale(Locale.GERMANY).build());

    assertThat(List.of(filled.subject(), filled.text()))
        .containsExactly("By December", "Bis Dezember");
  }

  @ParameterizedTest
  @CsvSource({
    "de-DE", "fr-FR", "de-CH", "sv-SE", "fi-FI", "nb-NO", "nl-NL", "en-US", "he-IL", "ar-EG"
  })
  void ourOwnFormatsKeepAnSmsInItsAlphabet(String locale) throws IOException {
    String source =
        "{{amount | money EUR}} {{typed | number}} {{half | percent}} {{moment | datetime}}";
    Message message = withData().locale(Locale.forLanguageTag(locale)).build();

    assertThat(SmsText.of(render(source, message, Locale.ENGLISH, true)).isUnicode()).isFalse();
  }

  @Test
  void numberLosesNoDigitInAnyLocale() throws Exception {
    Random random = new Random(14);
    List<String> locales = List.of("ru-RU", "de-CH", "fr-FR", "en-IN", "ar-EG", "sv-SE", "pt-BR");
    for (int i = 0; i < 100; i++) {
      Locale locale = Locale.forLanguageTag(locales.get(i % locales.size()));
      BigDecimal number = BigDecimal.valueOf(random.nextLong(), random.nextInt(12));
      DecimalFormat reader = (DecimalFormat) NumberFormat.getNumberInstance(locale);
      reader.setParseBigDecimal(true);

      String text = render("{{n | number}}", withData().locale(locale).data("n", number));

      assertThat(reader.parse(text)).isEqualTo(number);
    }
  }

  private static Message.Builder withData() {
    Instant moment = Instant.parse("2030-12-31T22:30:00Z");
    return Message.to("ann@example.org")
        .template("t")
        .data("amount", new BigDecimal("1234567.80"))
        .data("order", 20_300_001)
        .data("half", 0.125)
        .data("tiny", -0.01)
        .data("typed", " -1234.5")
        .data("currency", "eur")
        .data("word", "private")
        .data("lines", List.of(Map.of("price", 2, "currency", "USD"), Map.of("price", 3)))
        .data("sizes", List.of(1000, 2000))
        .data("moment", moment)
        .data("zoned", ZonedDateTime.ofInstant(moment, ZoneId.of("America/New_York")))
        .data("local", LocalDateTime.parse("2030-12-31T22:30"))
        .data("day", LocalDate.parse("2030-12-31"))
        .data("clock", LocalTime.of(9, 5));
  }

  /** With a file in the reader's own language. */
  private String render(String source, Message.Builder builder) throws IOException {
    Message message = builder.build();
    return render(
        source, message, Objects.requireNonNullElse(message.locale(), Locale.ENGLISH), false);
  }

  private String render(String source, Message message, Locale base, boolean sms)
      throws IOException {
    Files.writeString(folder.resolve("t.txt"), source);
    return new Templates(getClass().getClassLoader(), folder, base)
        .render(message, MOSCOW, sms, length -> {})
        .text();
  }
}
