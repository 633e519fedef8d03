package dev.tidings.transport.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.i18n.phonenumbers.PhoneNumberUtil;
import dev.tidings.InvalidMessageException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PhoneNumbersTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "+1 (202) 555-0100",
        " +1.202.555.0100 ",
        "001 202 555 0100",
        "tel:+1-202-555-0100",
        "+١ ٢٠٢ ٥٥٥ ٠١٠٠",
        "+۱ ۲۰۲ ۵۵۵ ۰۱۰۰",
        "+1 202ー555ー0100",
        "(+1) 202/555–0100",
        "＋１２０２５５５０１００"
      })
  void readsNumbersAsPeopleTypeThem(String typed) {
    assertThat(PhoneNumbers.normalise(typed)).isEqualTo("+12025550100");
  }

  @ParameterizedTest
  @CsvSource({
    "+44 (0)20 7946 0000, +442079460000",
    "+44 (07700) 900123, +447700900123",
    "0049 0171 3920000, +491713920000",
    "+39 06 6988 0000, +390669880000",
    "+38 (0)63 123 4567, +380631234567",
    "+39 (0)2 1234 5678, +390212345678",
    "+39 (0)347 123 4567, +393471234567",
    "+34 (0)612 345 678, +34612345678",
    "+212 0612345678, +212612345678",
    "+52 1 55 1234 5678, +525512345678",
    "0052 1 55 1234 5678, +525512345678",
    "+225 07 00 00 0000, +2250700000000"
  })
  void dropsATrunkZeroAndNoOther(String typed, String number) {
    assertThat(PhoneNumbers.normalise(typed)).isEqualTo(number);
  }

  @Test
  void refusesToGuessTheCountry() {
    assertThatThrownBy(() -> PhoneNumbers.normalise("(202) 555-0100"))
        .hasMessageContaining("country code");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "ann@example.org",
        "+1 202 555 0100 x12",
        "+123",
        "+1 555 0100",
        "+39 (0)312 345 6789",
        "+999 202 555 0100",
        "+1 800 FLOWERS",
        "ann+12025550100@example.org",
        "+1 202 555 0100 / +1 202 555 0101",
        "+1 202 555 0100²",
        "+1202555010012345"
      })
  void refusesWhatIsNoNumber(String typed) {
    assertThatThrownBy(() -> PhoneNumbers.normalise(typed))
        .isInstanceOf(InvalidMessageException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "US, (202) 555-0100, +12025550100",
    "US, 1 202 555 0100, +12025550100",
    "US, 011 44 7700 900123, +447700900123",
    "US, 0044 7700 900123, +447700900123",
    "JP, 0049 171 3920000, +491713920000",
    "AU, 0011 49 171 3920000, +491713920000",
    "GB, 07700 900123, +447700900123",
    "GB, +1 202 555 0100, +12025550100",
    "IT, 06 6988 0000, +390669880000",
    "DE, 491701234567, +491701234567",
    "DE, 170 1234567, +491701234567",
    "GB, 447700900123, +447700900123",
    "IN, 65912 34567, +916591234567",
    "MX, 5215512345678, +525512345678"
  })
  void readsANumberWithoutACountryInTheRegion(String region, String typed, String number) {
    assertThat(PhoneNumbers.normalise(typed, region)).isEqualTo(number);
  }

  @Test
  void readsEveryCountrysMobileNumberInEveryFormat() {
    PhoneNumberUtil plans = PhoneNumberUtil.getInstance();
    for (String region : plans.getSupportedRegions()) {
      var example = plans.getExampleNumberForType(region, PhoneNumberUtil.PhoneNumberType.MOBILE);
      if (example != null) {
        String number = plans.format(example, PhoneNumberUtil.PhoneNumberFormat.E164);
        for (var format : PhoneNumberUtil.PhoneNumberFormat.values()) {
          assertThat(PhoneNumbers.normalise(plans.format(example, format), region))
              .as("%s in %s", format, region)
              .isEqualTo(number);
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"SG, 12025550100", "DE, 447400123456", "DE, 17135550100", "AT, 491701234567"})
  void refusesDigitsThatMayStartWithAnotherCountrysCode(String region, String typed) {
    assertThatThrownBy(() -> PhoneNumbers.normalise(typed, region))
        .isInstanceOf(InvalidMessageException.class);
  }

  @Test
  void noExampleNumberWithOrWithoutItsCodeBecomesAnother() {
    PhoneNumberUtil plans = PhoneNumberUtil.getInstance();
    List<String> refused = new ArrayList<>();
    for (String region : plans.getSupportedRegions()) {
      for (var type :
          List.of(
              PhoneNumberUtil.PhoneNumberType.MOBILE, PhoneNumberUtil.PhoneNumberType.FIXED_LINE)) {
        var example = plans.getExampleNumberForType(region, type);
        if (example == null) {
          continue;
        }
        String number = plans.format(example, PhoneNumberUtil.PhoneNumberFormat.E164);
        for (String typed :
            List.of(number.substring(1), plans.getNationalSignificantNumber(example))) {
          try {
            assertThat(PhoneNumbers.normalise(typed, region))
                .as("%s in %s", typed, region)
                .isEqualTo(number);
          } catch (InvalidMessageException e) {
            refused.add(region + " " + typed);
          }
        }
      }
    }
    // A few, without their trunk prefix, are also valid numbers of another country.
    assertThat(refused).hasSizeLessThan(10);
  }

  @ParameterizedTest
  @CsvSource({"DE, 0151", "DE, 030 1", "DE, +49 0151", "AT, 0664"})
  void refusesANumberThatIsLongEnoughOnlyWithItsTrunkZero(String region, String typed) {
    assertThatThrownBy(() -> PhoneNumbers.normalise(typed, region)).hasMessageContaining("too few");
  }
}
