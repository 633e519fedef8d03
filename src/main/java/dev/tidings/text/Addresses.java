package dev.tidings.text;

import java.net.IDN;
import java.net.URI;
import java.net.URL;
import java.text.Normalizer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recipients of any kind, as they are compared and as they may be shown. */
public final class Addresses {
  /** What ends either half of a mail address. The first half may hold apostrophes, though. */
  private static final String DELIMITERS = " \t\n\013\f\r<>()'\",;:@";

  private static final Pattern MAIL =
      Pattern.compile("(?:%1$s(?:'%1$s)*+|\"[^\"@]++\")@%1$s".formatted("[^" + DELIMITERS + "]++"));
  private static final Pattern PHONE =
      Pattern.compile("(?:tel:)?[+(\\d][\\d\\p{Pd}\\p{Zs}\\p{Cf}\\s+()./]{3,60}");
  private static final Pattern URL =
      Pattern.compile("(?i)(https?://)([^/?#]*@|)([^/?#]*)([^#]*).*");
  private static final Pattern PORT = Pattern.compile(":0*+(\\d*+)$");
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");
  private static final int SHOWN_DIGITS = 4;

  private Addresses() {}

  /** The form in which {@code +1 (202) 555-0100} and {@code +12025550100} are equal, and so on. */
  public static String normalise(String typed) {
    String text = Normalizer.normalize(Spelling.trim(typed), Normalizer.Form.NFKC);
    MatchResult url = asUrl(text);
    if (url != null) {
      return normaliseUrl(url);
    }
    String lower = text.toLowerCase(Locale.ROOT);
    if (lower.indexOf('@') < 0) {
      return PHONE.matcher(lower).matches() ? digits(lower) : lower;
    } else if (isBareMail(lower)) {
      return lower;
    }
    // The last one, since a display name may look like an address too.
    return MAIL.matcher(lower).results().reduce((a, b) -> b).map(MatchResult::group).orElse(lower);
  }

  /** Enough for someone who knows the address to recognise it. */
  public static String mask(String typed) {
    String address = normalise(typed);
    MatchResult url = asUrl(address);
    int at = address.indexOf('@');
    if (url != null) {
      return url.group(1) + url.group(3) + "/***";
    } else if (at > 0 && (isBareMail(address) || MAIL.matcher(address).matches())) {
      return Character.toString(address.codePointAt(0)) + "***" + address.substring(at);
    }
    int shown = Math.min(SHOWN_DIGITS, address.length() / 2);
    return Spelling.oneLine("***" + address.substring(address.length() - shown), 20);
  }

  /** The text with these recipients masked, as they are typed and in their plain form. */
  public static String maskIn(String text, Collection<String> recipients) {
    String masked = text;
    for (String recipient : recipients) {
      for (String form : List.of(Spelling.trim(recipient), normalise(recipient))) {
        // Masking anything shorter would garble the text.
        if (form.length() > SHOWN_DIGITS
            && masked.toLowerCase(Locale.ROOT).contains(form.toLowerCase(Locale.ROOT))) {
          masked =
              Pattern.compile(
                      form, Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
                  .matcher(masked)
                  .replaceAll(Matcher.quoteReplacement(mask(recipient)));
        }
      }
    }
    return masked;
  }

  private static @Nullable MatchResult asUrl(String text) {
    if (!text.regionMatches(true, 0, "http", 0, 4)) {
      return null;
    }
    Matcher url = URL.matcher(text);
    return url.matches() ? url : null;
  }

  /** By RFC 3986, 6.2.2 and 6.2.3, and without the fragment, which is never sent. */
  private static String normaliseUrl(MatchResult url) {
    String scheme = url.group(1).toLowerCase(Locale.ROOT);
    String host = url.group(3).toLowerCase(Locale.ROOT);
    String port = "";
    Matcher typedPort = PORT.matcher(host);
    if (typedPort.find()) {
      host = host.substring(0, typedPort.start());
      boolean usual = typedPort.group(1).matches(scheme.equals("https://") ? "|443" : "|80");
      port = usual ? "" : ":" + typedPort.group(1);
    }
    String target = ESCAPE.matcher(url.group(4)).replaceAll(Addresses::normaliseEscape);
    target = target.startsWith("/") ? target : "/" + target;
    try {
      host = IDN.toASCII(host);
      target = URI.create("//h" + target).normalize().toASCIIString().substring("//h".length());
    } catch (IllegalArgumentException e) {
      // No webhook takes a malformed URL, so the rest of it can stay as it is typed.
    }
    return scheme + url.group(2) + host + port + target;
  }

  private static String normaliseEscape(MatchResult escape) {
    String character = Character.toString(Integer.parseInt(escape.group(1), 16));
    return character.matches("[\\w.~-]") ? character : escape.group().toUpperCase(Locale.ROOT);
  }

  /** Nearly every address of a send is one, and this takes a fraction of the pattern's time. */
  private static boolean isBareMail(String text) {
    int at = text.indexOf('@');
    for (int i = 0; i < text.length(); i++) {
      if (i != at && text.charAt(i) <= '@' && DELIMITERS.indexOf(text.charAt(i)) >= 0) {
        return false;
      }
    }
    return at > 0 && at < text.length() - 1;
  }

  private static String digits(String phone) {
    StringBuilder digits = new StringBuilder();
    for (char c : phone.replace("(0)", "").toCharArray()) {
      if (c >= '0' && c <= '9') {
        digits.append(c);
      }
    }
    return digits.substring(digits.indexOf("00") == 0 ? 2 : 0);
  }
}
