package dev.tidings.transport.httpclient;

import dev.tidings.InvalidMessageException;
import dev.tidings.spi.Setting;
import dev.tidings.transport.common.TextSetting;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The request headers that an administrator or a sender may add. */
public final class ExtraHeaders {

  /** Secret, since this is where API keys go. */
  public static final Setting<Map<String, String>> SETTING =
      Setting.of(
              "Headers",
              "'Name: value' pairs in ASCII, separated by semicolons or line breaks, each name"
                  + " once, and none that the connection sets, such as Host or Content-Length",
              ExtraHeaders::parse)
          .secret();

  private static final Pattern LINE_BREAK = Pattern.compile("\\s*\\R\\s*");
  private static final Pattern BEFORE_NAME = Pattern.compile("\\h*[;,]\\h*(?=[\\w-]+:(?!//)|$)");
  private static final Pattern HEADER = Pattern.compile("([\\w.-]+)\\h*:\\h*(.*)");
  private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Pattern PRINTABLE = Pattern.compile("[\\t -~]*");
  private static final Pattern RESERVED =
      Pattern.compile(
          "(?i)host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|te"
              + "|trailer|proxy-.*|webhook-(id|timestamp|signature)");

  private ExtraHeaders() {}

  /**
   * Checks a message's own headers.
   *
   * @throws InvalidMessageException naming the first that cannot be sent
   */
  public static void check(Map<String, String> headers) {
    headers.forEach(
        (name, value) -> {
          if (RESERVED.matcher(name).matches()) {
            throw new InvalidMessageException("header " + name + " is set by the transport alone");
          }
          if (!PRINTABLE.matcher(value).matches()) {
            throw new InvalidMessageException(
                "header " + name + " must be printable ASCII in HTTP; percent-encode other text");
          }
        });
  }

  /** Whether headers can be sent of which nothing has been checked, and nothing may be quoted. */
  public static boolean areSound(Map<String, String> headers) {
    return headers.entrySet().stream()
        .allMatch(
            it ->
                NAME.matcher(it.getKey()).matches()
                    && !RESERVED.matcher(it.getKey()).matches()
                    && PRINTABLE.matcher(it.getValue()).matches());
  }

  private static Map<String, String> parse(String text) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line :
        (LINE_BREAK.matcher(text).find() ? LINE_BREAK : BEFORE_NAME).split(text, 0)) {
      Matcher header = HEADER.matcher(line);
      TextSetting.require(header.matches() && !headers.containsKey(header.group(1)));
      headers.put(header.group(1), header.group(2));
    }
    check(headers);
    return headers;
  }
}
