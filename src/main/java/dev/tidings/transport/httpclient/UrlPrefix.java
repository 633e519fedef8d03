package dev.tidings.transport.httpclient;

import static dev.tidings.transport.common.TextSetting.require;

/** A URL and all below its path, at its host or else at the hosts under it. */
public record UrlPrefix(WebUrl base, boolean subdomains) {
  private static final String ANY_SUBDOMAIN = "://*.";

  /**
   * Reads one such as {@code https://example.org/hooks} or {@code https://*.example.net}.
   *
   * @throws IllegalArgumentException if it is none; the text may quote it, and is not to be shown
   */
  public static UrlPrefix parse(String entry) {
    // "/hooks/*" is how many would write what "/hooks/" means.
    String plain = entry.replace(ANY_SUBDOMAIN, "://").replaceFirst("/\\*+$", "/");
    WebUrl base = WebUrl.parse(plain).resolved();
    require(base.userInfo() == null && base.query() == null);
    require(!base.climbs() && !plain.contains("*"));
    return new UrlPrefix(base, entry.contains(ANY_SUBDOMAIN));
  }

  /** What may be shown of a text that was meant as one. */
  public static String show(String entry) {
    String shown = WebUrl.show(entry.replace(ANY_SUBDOMAIN, "://"));
    return entry.contains(ANY_SUBDOMAIN) ? shown.replace("://", ANY_SUBDOMAIN) : shown;
  }

  /** False for a path in which a server might read a step up. */
  public boolean holds(WebUrl url) {
    String folder = base.path().endsWith("/") ? base.path() : base.path() + "/";
    return url.scheme().equals(base.scheme())
        && url.port() == base.port()
        && (subdomains ? url.host().endsWith("." + base.host()) : url.host().equals(base.host()))
        && !url.climbs()
        && (url.path() + "/").startsWith(folder);
  }
}
