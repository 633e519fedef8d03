package dev.tidings.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.InvalidMessageException;
import dev.tidings.transport.common.DataJson;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.httpclient.Request;
import dev.tidings.transport.httpclient.WebUrl;
import jakarta.json.JsonException;
import jakarta.json.stream.JsonParser;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A URL, a form or JSON with placeholders, each of which encodes its value for where it stands. */
final class RequestTemplate {
  private static final String NAME = "([A-Za-z][\\w.-]*)(?:\\?([\\w-]*):([\\w-]*))?";

  /** {@code {name}}, or {@code {name?yes:no}} to choose by a value that is true or false. */
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{" + NAME + "}");

  private static final Pattern DOUBLED = Pattern.compile("\\{\\{\\h*(" + NAME + ")\\h*}}");
  private static final Pattern FIXED_HOST = Pattern.compile("[^/]*//[^/?#{]*(?:[/?][^#]*)?");
  private static final Pattern JSON_START = Pattern.compile("\\[|\\{\\s*\"");
  private static final Pattern FORM = Pattern.compile("[^=&]+=.*");
  private static final Pattern NOT_IN_FORM = Pattern.compile("[^!-~]|[{}<>\"]|%(?!\\p{XDigit}{2})");
  private static final Pattern JSON_ESCAPE = Pattern.compile("\\\\.");

  private final String text;
  private final boolean json;

  private RequestTemplate(String text, boolean json) {
    this.text = DOUBLED.matcher(text).replaceAll("{$1}");
    this.json = json;
  }

  /** Reads a URL whose host no value can change, or throws {@link IllegalArgumentException}. */
  static RequestTemplate url(String text) {
    RequestTemplate url = new RequestTemplate(text, false);
    TextSetting.require(FIXED_HOST.matcher(url.text).matches() && !url.sampleUrl().climbs());
    return url;
  }

  /** Reads JSON or a form, or throws {@link IllegalArgumentException}. */
  static RequestTemplate body(String text) {
    RequestTemplate body = new RequestTemplate(text, JSON_START.matcher(text).lookingAt());
    for (String sample : List.of(body.sample(true), body.sample(false))) {
      TextSetting.require(body.json ? isJson(sample) : isForm(sample));
    }
    return body;
  }

  static String withoutPlaceholders(String text) {
    return new RequestTemplate(text, false).fill(name -> "", UTF_8);
  }

  WebUrl sampleUrl() {
    return WebUrl.parse(sample(true));
  }

  String contentType(Charset charset) {
    return (json ? Request.JSON : Request.FORM)
        + (charset.equals(UTF_8) ? "" : "; charset=" + charset.name());
  }

  boolean fits(Charset charset) {
    return charset.newEncoder().canEncode(text);
  }

  List<String> names() {
    return PLACEHOLDER.matcher(text).results().map(found -> found.group(1)).toList();
  }

  /** The names in its {@code {data.name}} placeholders. */
  Stream<String> dataNames() {
    return names().stream()
        .filter(name -> name.startsWith(Field.DATA_PREFIX))
        .map(name -> name.substring(Field.DATA_PREFIX.length()));
  }

  /**
   * The text with its values.
   *
   * @throws InvalidMessageException if one has a character that the charset lacks
   */
  String fill(Function<String, Object> values, Charset charset) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement(write(found, values.apply(found.group(1)), charset)));
  }

  private String sample(boolean value) {
    return fill(name -> value, UTF_8);
  }

  private String write(MatchResult placeholder, Object value, Charset charset) {
    if (placeholder.group(2) != null) {
      return placeholder.group(value.equals(true) ? 2 : 3);
    } else if (!charset.newEncoder().canEncode(DataJson.text(value))) {
      throw new InvalidMessageException(
          "%s has a character that the gateway's Charset, %s, lacks"
              .formatted(placeholder.group(), charset.name()));
    } else if (!json) {
      return WebUrl.encode(DataJson.text(value), charset);
    } else if (!isInString(placeholder.start())) {
      return DataJson.value(value).toString();
    }
    String quoted = DataJson.value(DataJson.text(value)).toString();
    return quoted.substring(1, quoted.length() - 1);
  }

  private boolean isInString(int position) {
    String before = JSON_ESCAPE.matcher(text.substring(0, position)).replaceAll("");
    return before.chars().filter(c -> c == '"').count() % 2 == 1;
  }

  private static boolean isForm(String text) {
    return FORM.matcher(text).matches() && !NOT_IN_FORM.matcher(text).find();
  }

  private static boolean isJson(String text) {
    try (JsonParser parser = DataJson.PROVIDER.createParser(new StringReader(text))) {
      while (parser.hasNext()) {
        parser.next();
      }
      return true;
    } catch (JsonException e) {
      return false;
    }
  }
}
