package dev.tidings.manage.jmx;

import dev.tidings.text.Spelling;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads {@code ThreadCount=4; MessageWindow=10}. A value runs up to the next name that follows a
 * semicolon, a comma or a space, so {@code DelayedSend=20;60} needs no quotes. An error quotes no
 * value, since any could be a secret.
 */
final class Assignments {
  private static final Pattern NAME =
      Pattern.compile("[;,\\h\\v]*+([A-Za-z][\\w .-]{0,80}?)\\h*+=\\h*+");
  private static final Pattern NEXT =
      Pattern.compile(
          "[;,\\v]\\h{0,40}[A-Za-z][\\w .-]{0,80}=|[\\h\\v][A-Za-z][\\w.-]{0,80}\\h{0,40}=");
  private static final String FORM = "write pairs, as in ThreadCount=4; MessageWindow=10";

  /** What stands around the pairs in the advice's last sentence. */
  private static final Pattern SENTENCE = Pattern.compile("(?i)^set\\h+|(?<=\\d)\\.$");

  private Assignments() {}

  /**
   * The values by name, in their order.
   *
   * @throws IllegalArgumentException if there is none, or the text has another form
   */
  static Map<String, String> parse(String typed) {
    String text = withoutTrailingSeparators(typed);
    Map<String, String> values = new LinkedHashMap<>();
    Matcher name = NAME.matcher(text);
    Matcher next = NEXT.matcher(text);
    int at = 0;
    do {
      if (!name.region(at, text.length()).lookingAt()) {
        throw new IllegalArgumentException("No setting at character " + (at + 1) + "; " + FORM);
      }
      int start = name.end();
      String value;
      if (text.startsWith("\"", start) && isQuoted(text, start, next)) {
        at = text.indexOf('"', start + 1) + 1;
        value = text.substring(start + 1, at - 1);
      } else {
        at = next.find(start) ? next.start() : text.length();
        value = withoutTrailingSeparators(text.substring(start, at));
      }
      String other = values.put(name.group(1), value);
      if (other != null && !other.equals(value)) {
        throw new IllegalArgumentException(name.group(1) + " is set twice, to different values");
      }
    } while (at < text.length());
    return values;
  }

  /** Like {@link #parse}, but also reads {@code Set ThreadCount=4.}, as pasted from the advice. */
  static Map<String, String> parseChange(String typed) {
    return parse(SENTENCE.matcher(Spelling.trim(typed)).replaceAll(""));
  }

  /** Not so for {@code "Bank, Inc." <a@example.org>}, whose quotes are part of it. */
  private static boolean isQuoted(String text, int start, Matcher next) {
    int after = text.indexOf('"', start + 1) + 1;
    if (after == 0) {
      return false;
    }
    int end = next.find(after) ? next.start() : text.length();
    return withoutTrailingSeparators(text.substring(after, end)).isEmpty();
  }

  /** Space counts as a separator, since it is trimmed to nothing. */
  private static String withoutTrailingSeparators(String text) {
    int end = text.length();
    while (end > 0 && ";,".contains(Spelling.trim(text.substring(end - 1, end)))) {
      end--;
    }
    return text.substring(0, end);
  }
}
