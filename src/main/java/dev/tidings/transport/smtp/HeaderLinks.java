package dev.tidings.transport.smtp;

import dev.tidings.InvalidMessageException;
import dev.tidings.text.Spelling;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a header whose value is a list of URLs. A program reads these, and RFC 2047 allows no
 * encoded word in one, so they are made ASCII as a browser would.
 */
final class HeaderLinks {
  /** RFC 2369 and RFC 5064, which want each URL in angle brackets. */
  private static final Pattern BRACKETED_HEADER =
      Pattern.compile(
          "List-(Unsubscribe|Subscribe|Help|Post|Owner|Archive)|Archived-At",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern LINK =
      Pattern.compile(
          "\\G[\\h,]*+(?:<\\h*+(?<inner>[a-z][a-z\\d+.-]*+:[^<>]*+)>"
              + "|(?<bare>(?:https?://|mailto:)(?:[^\\h<>,]++|,(?!\\h|$|<|https?:|mailto:))++))"
              + "(?:\\h*+\\((?<comment>[^()]*+)\\))?[\\h,]*+",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern HOST =
      Pattern.compile(
          "^(?:https?://(?:[^/?#@]*+@)?|mailto:[^?@]*+@)([^/?#:,]++)", Pattern.CASE_INSENSITIVE);

  private HeaderLinks() {}

  /** The value in ASCII if it is a list of URLs; else as it is. */
  static String encoded(String header, String value) {
    boolean brackets = BRACKETED_HEADER.matcher(header).matches();
    if (!brackets && HeaderText.isAscii(value)) {
      return value;
    }
    StringJoiner links = new StringJoiner(", ");
    int end = 0;
    for (Matcher link = LINK.matcher(value); link.find(); end = link.end()) {
      boolean bare = link.group("bare") != null;
      String url = url(header, Spelling.trim(link.group(bare ? "bare" : "inner")));
      links.add((bare && !brackets ? url : "<" + url + ">") + comment(link.group("comment")));
    }
    if (end == value.length()) {
      return links.toString();
    } else if (brackets && !HeaderText.isAscii(value)) {
      throw new InvalidMessageException(
          "header "
              + header
              + " must hold URLs, as in <https://example.org/a>, <mailto:b@example.org>");
    }
    return value;
  }

  private static String comment(@Nullable String text) {
    if (text == null) {
      return "";
    }
    return " (" + (HeaderText.isAscii(text) ? text : HeaderText.encodedWords(text, " ")) + ")";
  }

  private static String url(String header, String typed) {
    String text = typed;
    Matcher host = HOST.matcher(typed);
    if (host.find() && !HeaderText.isAscii(host.group(1))) {
      try {
        text =
            typed.substring(0, host.start(1))
                + Mailbox.domain(host.group(1))
                + typed.substring(host.end(1));
      } catch (IllegalArgumentException e) {
        throw new InvalidMessageException("header " + header + " has a bad URL: " + e.getMessage());
      }
    }
    StringBuilder url = new StringBuilder();
    for (byte b : text.getBytes(StandardCharsets.UTF_8)) {
      url.append(
          b > ' ' && b < 0x7F ? Character.toString(b) : String.format(Locale.ROOT, "%%%02X", b));
    }
    return url.toString();
  }
}
