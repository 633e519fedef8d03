package dev.tidings.transport.common;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.text.Spelling;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How every SMS transport reads a number and a text, and whom it may text.
 *
 * @param countries empty for all
 */
public record SmsSettings(
    @Nullable String region,
    Set<String> countries,
    boolean premiumNumbers,
    boolean plainPunctuation,
    SmsAlphabet alphabet,
    int maxParts) {
  public static final Setting<String> REGION =
      Setting.of(
          "Region",
          "a country's two letters by ISO 3166, such as US, GB or DE",
          PhoneNumbers::region);
  public static final Setting<Set<String>> COUNTRIES =
      Setting.of(
          "Countries",
          "a list of countries' two letters by ISO 3166, such as DE, AT",
          SmsSettings::countries);
  public static final Setting<Boolean> PREMIUM_NUMBERS =
      Setting.flag("PremiumNumbers").orElse("false");

  public static final Setting<Boolean> PLAIN_PUNCTUATION =
      Setting.flag("PlainPunctuation").orElse("false");

  public static final Setting<Integer> MAX_PARTS =
      Setting.integer("MaxParts", 1, SmsText.MAX_PARTS).orElse(String.valueOf(SmsText.MAX_PARTS));

  /** For a gateway that takes text. An SMSC has {@link SmsAlphabet#SETTING} in its place. */
  public static final Setting<Charset> CHARSET =
      Setting.of(
              "Charset", "a character set, such as UTF-8 or ISO-8859-1", SmsSettings::charsetNamed)
          .orElse("UTF-8");

  private static final Map<Pattern, String> PLAIN_FORMS =
      Map.of(
          Pattern.compile("[\\u2018-\\u201B\\u2032\\u2039\\u203A\\u02BC\\u00B4`]"), "'",
          Pattern.compile("[\\u201C-\\u201F\\u2033\\u00AB\\u00BB]"), "\"",
          Pattern.compile("[\\p{Pd}\\u2212]"), "-",
          Pattern.compile("\\u2026"), "...",
          Pattern.compile("\\h"), " ",
          Pattern.compile("[\\u00AD\\u200B\\u2060\\uFEFF]"), "");

  public static SmsSettings of(Settings settings) {
    return new SmsSettings(
        settings.find(REGION).orElse(null),
        settings.find(COUNTRIES).orElse(Set.of()),
        settings.get(PREMIUM_NUMBERS),
        settings.get(PLAIN_PUNCTUATION),
        settings.find(SmsAlphabet.SETTING).orElse(SmsAlphabet.GSM),
        settings.find(MAX_PARTS).orElse(SmsText.MAX_PARTS));
  }

  /**
   * Gives a number the country code of a notifier's {@code Region}, if it has one, whether or not
   * the number may be texted.
   */
  public static UnaryOperator<String> withCountryCode(Settings settings) {
    String region = settings.find(REGION).orElse(null);
    return typed -> region == null ? typed : PhoneNumbers.normalise(typed, region);
  }

  /**
   * The message's number in E.164 form.
   *
   * @throws InvalidMessageException if it is none, or may not be texted
   */
  public String recipient(Message message) {
    String number =
        PhoneNumbers.normalise(MessageParts.soleRecipient(message, "phone number"), region);
    if (!premiumNumbers && PhoneNumbers.isPremium(number)) {
      throw new InvalidMessageException(
          "to is a premium-rate, shared-cost or global service number, and PremiumNumbers is false");
    } else if (!countries.isEmpty()
        && PhoneNumbers.countryOf(number).filter(countries::contains).isEmpty()) {
      throw new InvalidMessageException("to is a number outside this notifier's Countries");
    }
    return number;
  }

  /** The message's text in the parts that an SMSC takes. */
  public SmsText encode(Message message) {
    return SmsText.of(wording(message), alphabet, maxParts);
  }

  /** The text to send, or empty: with plain punctuation, if that is wanted and keeps it in GSM. */
  public String wording(Message message) {
    String text = Objects.requireNonNullElse(message.text(), "");
    if (!plainPunctuation) {
      return text;
    }
    String plain = text;
    for (Map.Entry<Pattern, String> form : PLAIN_FORMS.entrySet()) {
      plain = form.getKey().matcher(plain).replaceAll(form.getValue());
    }
    return alphabet.has(plain) ? plain : text;
  }

  /** Java knows {@code latin1} and {@code utf8}, but not {@code Latin-1} or {@code UTF 8}. */
  static Charset charsetNamed(String name) {
    return Stream.of(name.replaceAll("\\h+", "-"), Spelling.fold(name))
        .filter(Charset::isSupported)
        .map(Charset::forName)
        .filter(Charset::canEncode)
        .findFirst()
        .orElseThrow(IllegalArgumentException::new);
  }

  private static Set<String> countries(String text) {
    String[] codes = text.split("[\\h\\v,;]+", 0);
    TextSetting.require(codes.length > 0);
    return Stream.of(codes).map(PhoneNumbers::region).collect(Collectors.toUnmodifiableSet());
  }
}
