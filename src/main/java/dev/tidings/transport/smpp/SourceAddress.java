package dev.tidings.transport.smpp;

import dev.tidings.transport.common.PhoneNumbers;
import java.util.regex.Pattern;

/** Whom an SMS is from: an address with SMPP's type of number and numbering plan. */
record SourceAddress(int type, int plan, String address) {
  static final String ALLOWED =
      "a phone number, a short code, or a name of up to 11 ASCII characters";

  static final int INTERNATIONAL = 1;
  static final int E164 = 1;
  private static final int UNKNOWN = 0;
  private static final int NETWORK_SPECIFIC = 3;
  private static final int ALPHANUMERIC = 5;

  /** An empty address makes the SMSC use the account's own. */
  static final SourceAddress ACCOUNT_DEFAULT = new SourceAddress(UNKNOWN, UNKNOWN, "");

  private static final Pattern NAME = Pattern.compile("(?=.*[A-Za-z])[ -~]{1,11}");

  static SourceAddress parse(String typed) {
    if (NAME.matcher(typed).matches()) {
      return new SourceAddress(ALPHANUMERIC, UNKNOWN, typed);
    }
    String digits = typed.replaceAll("[\\h().-]", "");
    if (digits.matches("\\d{3,8}")) {
      return new SourceAddress(NETWORK_SPECIFIC, UNKNOWN, digits);
    } else if (digits.matches("(?!00)\\d{9,15}")) {
      // It may or may not start with a country code. The SMSC knows the account's numbers.
      return new SourceAddress(UNKNOWN, E164, digits);
    }
    return new SourceAddress(INTERNATIONAL, E164, PhoneNumbers.normalise(typed).substring(1));
  }
}
