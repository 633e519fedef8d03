package dev.tidings.transport.httpclient;

import static dev.tidings.transport.common.TextSetting.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.Setting;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.HostLookup;
import java.net.IDN;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An http or https URL, parsed once, so that the parts that are checked are the parts that are
 * sent. Any part after the port may hold a token, so {@link #toString()} leaves them out.
 *
 * @param host in lower case and ASCII
 * @param path still percent-encoded, as are {@code userInfo} and {@code query}
 */
public record WebUrl(
    String scheme,
    @Nullable String userInfo,
    String host,
    int port,
    String path,
    @Nullable String query) {

  /** Not left to {@link URI}, which finds no host in {@code my_service} or {@code пример.test}. */
  private static final Pattern AUTHORITY =
      Pattern.compile("(?:([^@]*)@)?(\\[[\\p{XDigit}:.]+]|[^:@]+)(?::(\\d{1,5})?)?");

  private static final Pattern HOST = Pattern.compile("\\[.+]|[a-z0-9_][a-z0-9_.-]*");

  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[[0:]+:0*1]");

  /** Two dots as a segment, in the spellings that some server decodes or trims to that. */
  private static final Pattern PARENT_SEGMENT =
      Pattern.compile("(?i)(?:/|%(?:25)*+(?:2f|5c))(?:\\.|%(?:25)*+2e){2}(?:$|[/;%])");

  /** A setting whose value is a URL, of which only the scheme, host and port are ever shown. */
  public static Setting<WebUrl> setting(String name) {
    return Setting.of(
            name, "an http:// or https:// URL, with any space percent-encoded", WebUrl::parse)
        .shownAs(WebUrl::show);
  }

  /**
   * Reads a URL, and drops its fragment.
   *
   * @throws IllegalArgumentException if it is not one; the text may quote it, and is not to be
   *     shown
   */
  public static WebUrl parse(String text) {
    require(!Spelling.hasLoneSurrogate(text));
    URI uri = URI.create(text);
    String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
    require((scheme.equals("http") || scheme.equals("https")) && uri.getRawAuthority() != null);
    Matcher authority = AUTHORITY.matcher(uri.getRawAuthority());
    require(authority.matches() && !HostLookup.isAmbiguous(authority.group(2)));
    String host = IDN.toASCII(authority.group(2)).toLowerCase(Locale.ROOT);
    int port =
        authority.group(3) == null ? usualPort(scheme) : Integer.parseInt(authority.group(3));
    require(HOST.matcher(host).matches() && port >= 1 && port <= 65_535);
    URI ascii = URI.create(uri.toASCIIString());
    String path = ascii.getRawPath().isEmpty() ? "/" : ascii.getRawPath();
    return new WebUrl(scheme, authority.group(1), host, port, path, ascii.getRawQuery());
  }

  /** What may be shown of a text that was meant as a URL. */
  public static String show(String text) {
    try {
      return parse(Spelling.trim(text)).toString();
    } catch (IllegalArgumentException e) {
      return Setting.MASK;
    }
  }

  /** A value as it must be written to stay one value in a path, a query or a form. */
  public static String encode(String value) {
    return encode(value, UTF_8);
  }

  /** Like {@link #encode(String)}, for a receiver that decodes another charset. */
  public static String encode(String value, Charset charset) {
    return URLEncoder.encode(value, charset).replace("+", "%20");
  }

  /** Undoes percent-encoding. A plus sign stays, as it does in a URL outside a form. */
  public static String decode(String part) {
    return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
  }

  /** The scheme, the host and any unusual port. */
  public String origin() {
    return scheme + "://" + host + (port == usualPort(scheme) ? "" : ":" + port);
  }

  /** This URL with the plain {@code .} and {@code ..} segments of its path resolved. */
  public WebUrl resolved() {
    boolean dotted = (path + "/").contains("/./") || (path + "/").contains("/../");
    return dotted ? withPath(uri().normalize().getRawPath()) : this;
  }

  /** Whether a server might read part of the path as a step up. */
  public boolean climbs() {
    return PARENT_SEGMENT.matcher(path).find();
  }

  public WebUrl withPath(String path) {
    return new WebUrl(scheme, userInfo, host, port, path, query);
  }

  /** Whether the host is this machine, whatever DNS says. */
  public boolean isLoopback() {
    return LOOPBACK.matcher(host).matches();
  }

  /** The decoded user info, if there is any. */
  public Optional<Login> login() {
    return Optional.ofNullable(userInfo)
        .map(info -> info.split(":", 2))
        .map(parts -> new Login(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : ""));
  }

  /** All but the user info. */
  public URI uri() {
    return URI.create(origin() + path + (query == null ? "" : "?" + query));
  }

  @Override
  public String toString() {
    return origin() + (path.equals("/") && query == null ? "" : "/...");
  }

  private static int usualPort(String scheme) {
    return scheme.equals("https") ? 443 : 80;
  }
}
