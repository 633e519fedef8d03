package dev.tidings.transport.smtp;

import dev.tidings.Attachment;
import dev.tidings.transport.httpclient.WebUrl;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Sorts a mail's attachments into those that its HTML shows, by a {@code cid:} link to their name,
 * and the others.
 *
 * @param html with each such link leading to its attachment's Content-ID
 * @param shown by Content-ID
 */
record InlineImages(String html, Map<String, Attachment> shown, List<Attachment> others) {
  /** In an attribute, with or without quotes, or in a style's {@code url()}. */
  private static final Pattern LINK =
      Pattern.compile(
          "cid:(?:(?<=\"cid:)[^\"<>]++|(?<='cid:)[^'<>]++|(?<=\\(cid:)[^)<>]++|(?<==cid:)[^\\s<>]++)",
          Pattern.CASE_INSENSITIVE);

  /** A Content-ID has the form of a Message-ID, and is as unique (RFC 2045, 7). */
  static InlineImages of(String html, List<Attachment> attachments, String messageId) {
    Map<String, Attachment> shown = new LinkedHashMap<>();
    Map<Integer, Attachment> others = new TreeMap<>();
    attachments.forEach(it -> others.put(others.size(), it));
    Function<MatchResult, String> relink =
        link -> {
          int index = indexOf(link.group().substring("cid:".length()), attachments);
          if (index < 0) {
            return "$0";
          }
          String id = index + "." + messageId + "@tidings.invalid";
          shown.put(id, attachments.get(index));
          others.remove(index);
          return "cid:" + id;
        };
    String linked = attachments.isEmpty() ? html : LINK.matcher(html).replaceAll(relink);
    return new InlineImages(linked, shown, List.copyOf(others.values()));
  }

  /** The name as it is written, else as HTML and URLs escape it, in any letter case. */
  private static int indexOf(String written, List<Attachment> attachments) {
    String decoded = decoded(written.strip().replace("&#39;", "'").replace("&amp;", "&"));
    int loose = -1;
    for (int i = 0; i < attachments.size(); i++) {
      String name = attachments.get(i).name();
      if (name.equals(written)) {
        return i;
      } else if (loose < 0 && name.equalsIgnoreCase(decoded)) {
        loose = i;
      }
    }
    return loose;
  }

  private static String decoded(String url) {
    try {
      return WebUrl.decode(url);
    } catch (IllegalArgumentException e) {
      return url;
    }
  }
}
