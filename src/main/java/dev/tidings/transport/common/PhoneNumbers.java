package dev.tidings.transport.common;

import static com.google.i18n.phonenumbers.Phonenumber.PhoneNumber.CountryCodeSource.FROM_NUMBER_WITH_IDD;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.PhoneNumberUtil.PhoneNumberFormat;
import com.google.i18n.phonenumbers.PhoneNumberUtil.PhoneNumberType;
import com.google.i18n.phonenumbers.PhoneNumberUtil.ValidationResult;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import dev.tidings.InvalidMessageException;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings a phone number, as a person types it, into E.164 form. Libphonenumber has the rules. */
public final class PhoneNumbers {
  private static final PhoneNumberUtil PLANS = PhoneNumberUtil.getInstance();
  private static final int MAX_TYPED = 250;
  private static final Pattern SCHEME = Pattern.compile("(?i)^\\s*(?:tel|sms):");

  /** Japanese keyboards give U+30FC for a hyphen. */
  private static final Pattern PUNCTUATION =
      Pattern.compile("[\\h\\p{Pd}\\p{Cf}\\u2212\\u30FC()./]");

  /** The library would also dial letters, drop an extension, and pick a number out of any text. */
  private static final Pattern DIGITS = Pattern.compile("\\+?\\p{Nd}+");

  /** A footnote's mark or a fraction, which normalising would turn into digits. */
  private static final Pattern NOT_A_DIGIT = Pattern.compile("\\p{No}");

  /** People write "(0)" after the country code even where no zero is ever dialled. */
  private static final Pattern BRACKETED_ZERO =
      Pattern.compile("\\h*(?:\\+|00)\\h*(\\d{1,3})\\h*\\(0\\)(.*)");

  private static final int MEXICO = 52;

  /** Mexico's mobile numbers had a 1 before them until 2019. Libphonenumber no longer knows it. */
  private static final long MEXICAN_MOBILE_PREFIX = 10_000_000_000L;

  private PhoneNumbers() {}

  /** Like {@link #normalise(String, String)}, for a number that must name its country. */
  public static String normalise(String typed) {
    return normalise(typed, null);
  }

  /**
   * Returns a plus sign and digits, for any number of a length that its country has, whether or not
   * it is assigned. An error does not quote the number.
   *
   * @param region the ISO 3166 code of the country of a number that names none
   * @throws InvalidMessageException if it is not a number, or does not say which country it is in
   */
  public static String normalise(String typed, @Nullable String region) {
    if (typed.length() > MAX_TYPED || NOT_A_DIGIT.matcher(typed).find()) {
      throw notANumber();
    }
    String text = SCHEME.matcher(Normalizer.normalize(typed, Normalizer.Form.NFKC)).replaceAll("");
    String digits = dialled(text).orElseThrow(PhoneNumbers::notANumber);
    if (region == null && !digits.startsWith("+") && !digits.startsWith("00")) {
      throw new InvalidMessageException(
          "to does not say which country the number is in; start it with + and the country code,"
              + " or set Region");
    }
    List<PhoneNumber> readings =
        Stream.concat(readings(digits, region), withoutBracketedZero(text).stream())
            .filter(number -> isPossible(number, digits))
            .toList();
    if (readings.size() == 1) {
      return e164(readings.get(0));
    }
    List<String> assigned =
        readings.stream().filter(PLANS::isValidNumber).map(PhoneNumbers::e164).distinct().toList();
    if (assigned.size() > 1) {
      throw new InvalidMessageException(
          "to could be either of two numbers; write it with +, and with no (0)");
    }
    return assigned.stream()
        .findFirst()
        .or(() -> readings.stream().findFirst().map(PhoneNumbers::e164))
        .orElseThrow(
            () ->
                new InvalidMessageException(
                    "to is not a phone number: its country code is unknown, or it has too few or"
                        + " too many digits for that country"));
  }

  /** Reads a country's two letters, or throws {@link IllegalArgumentException}. */
  static String region(String typed) {
    String code = typed.equalsIgnoreCase("UK") ? "GB" : typed.toUpperCase(Locale.ROOT);
    TextSetting.require(PLANS.getSupportedRegions().contains(code));
    return code;
  }

  /**
   * The country of a number in E.164 form. One that is not assigned belongs to its code's main
   * country, except under +1, where only the area code tells some 25 countries apart.
   */
  static Optional<String> countryOf(String e164) {
    PhoneNumber number = parse(e164, null).orElseThrow();
    String main = PLANS.getRegionCodeForCountryCode(number.getCountryCode());
    return Optional.ofNullable(PLANS.getRegionCodeForNumber(number))
        .or(() -> PLANS.isNANPACountry(main) ? Optional.empty() : Optional.of(main));
  }

  /** Whether a number in E.164 form is premium-rate, shared-cost or of a global service. */
  static boolean isPremium(String e164) {
    PhoneNumber number = parse(e164, null).orElseThrow();
    PhoneNumberType type = PLANS.getNumberType(number);
    return type == PhoneNumberType.PREMIUM_RATE
        || type == PhoneNumberType.SHARED_COST
        || PLANS.getSupportedGlobalNetworkCallingCodes().contains(number.getCountryCode());
  }

  private static Optional<String> dialled(String text) {
    return Optional.of(PUNCTUATION.matcher(text).replaceAll(""))
        .filter(DIGITS.asMatchPredicate())
        .map(it -> (it.startsWith("+") ? "+" : "") + PhoneNumberUtil.normalizeDigitsOnly(it));
  }

  /** 00 stands for a plus sign everywhere, unless it starts the region's own prefix, like 0011. */
  private static Stream<PhoneNumber> readings(String digits, @Nullable String region) {
    Optional<PhoneNumber> asDialled = parse(digits, region);
    if (!digits.startsWith("00")) {
      return digits.startsWith("+") || region == null
          ? asDialled.stream()
          : asDialled.map(it -> nationalOrInternational(it, digits, region)).stream();
    }
    return Stream.concat(
        asDialled.filter(it -> it.getCountryCodeSource() == FROM_NUMBER_WITH_IDD).stream(),
        parse("+" + digits.substring(2), null).stream());
  }

  /** Many systems leave the plus sign out, so bare digits may also start with a country code. */
  private static PhoneNumber nationalOrInternational(
      PhoneNumber national, String digits, String region) {
    PhoneNumber international =
        parse("+" + digits, null).filter(it -> isPossible(it, "+" + digits)).orElse(null);
    if (international == null || e164(international).equals(e164(national))) {
      return national;
    }
    boolean ownCode = international.getCountryCode() == national.getCountryCode();
    boolean assigned = PLANS.isValidNumber(international);
    // This also asks for the trunk prefix, where the country's people never leave it out.
    boolean writtenAsAtHome = PLANS.findNumbers(digits, region).iterator().hasNext();
    if (writtenAsAtHome ? !(ownCode && assigned) : !ownCode && !assigned) {
      return national;
    } else if (!writtenAsAtHome && ownCode && assigned) {
      return international;
    }
    throw new InvalidMessageException(
        "to may or may not start with a country code; write it with + and the country code");
  }

  /** In "+38 (0)63" the zero is the last digit of the country code, and has to stay. */
  private static Optional<PhoneNumber> withoutBracketedZero(String text) {
    Matcher parts = BRACKETED_ZERO.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return dialled("+" + parts.group(1) + parts.group(2))
        .flatMap(digits -> parse(digits, null))
        .filter(number -> number.getCountryCode() == Integer.parseInt(parts.group(1)));
  }

  /** A number is read again at each attempt, so one that would then lose a digit is refused. */
  private static boolean isPossible(PhoneNumber number, String readFrom) {
    String written = e164(number);
    return PLANS.isPossibleNumberWithReason(number) == ValidationResult.IS_POSSIBLE
        && !keepsTrunkZero(number)
        && (written.equals(readFrom)
            || parse(written, null).map(PhoneNumbers::e164).equals(Optional.of(written)));
  }

  /** Libphonenumber leaves the trunk prefix on a number that would be too short without it. */
  private static boolean keepsTrunkZero(PhoneNumber number) {
    String region = PLANS.getRegionCodeForCountryCode(number.getCountryCode());
    return number.isItalianLeadingZero()
        && "0".equals(PLANS.getNddPrefixForRegion(region, true))
        && !PLANS.isValidNumber(number);
  }

  private static Optional<PhoneNumber> parse(String digits, @Nullable String region) {
    try {
      PhoneNumber number = PLANS.parseAndKeepRawInput(digits, region).clearRawInput();
      long national = number.getNationalNumber();
      if (number.getCountryCode() == MEXICO && national / MEXICAN_MOBILE_PREFIX == 1) {
        number.setNationalNumber(national - MEXICAN_MOBILE_PREFIX);
      }
      return Optional.of(number);
    } catch (NumberParseException e) {
      return Optional.empty();
    }
  }

  private static String e164(PhoneNumber number) {
    return PLANS.format(number, PhoneNumberFormat.E164);
  }

  private static InvalidMessageException notANumber() {
    return new InvalidMessageException(
        "to is not a phone number; it must be digits with no letters or extension, like +1 202 555"
            + " 0100");
  }
}
