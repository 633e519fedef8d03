package dev.tidings.transport.webhook;

import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.httpclient.PublicAddresses;
import dev.tidings.transport.httpclient.UrlPrefix;
import dev.tidings.transport.httpclient.WebUrl;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The URLs that a message or an endpoint may name.
 *
 * @param anyPublic whether any {@code https} URL may be named whose host has only public addresses
 */
record AllowedUrls(List<UrlPrefix> listed, boolean anyPublic) {
  static final AllowedUrls NONE = new AllowedUrls(List.of(), false);
  static final Setting<AllowedUrls> SETTING =
      Setting.of(
              "AllowedUrls",
              "public, or a list such as https://example.org/hooks, https://*.example.net, with no user info or query",
              AllowedUrls::parse)
          .shownAs(
              text ->
                  entries(text)
                      .map(it -> isPublic(it) ? it : UrlPrefix.show(it))
                      .collect(Collectors.joining(", ")));

  private static final Pattern SEPARATOR = Pattern.compile("[\\h\\v,;]+");

  static AllowedUrls of(Settings settings) {
    return settings.find(SETTING).orElse(NONE);
  }

  /** What is permitted and not {@link #lists listed} must still prove public when it is called. */
  boolean permits(WebUrl url) {
    return lists(url)
        || (anyPublic && url.scheme().equals("https") && PublicAddresses.mayHold(url));
  }

  boolean lists(WebUrl url) {
    return listed.stream().anyMatch(prefix -> prefix.holds(url));
  }

  /** The origin of all that it lists, if that is just one. */
  Optional<String> soleOrigin() {
    List<String> origins = listed.stream().map(it -> it.base().origin()).distinct().toList();
    return origins.size() == 1 && listed.stream().noneMatch(UrlPrefix::subdomains)
        ? Optional.of(origins.get(0))
        : Optional.empty();
  }

  private static AllowedUrls parse(String text) {
    AllowedUrls allowed =
        new AllowedUrls(
            entries(text).filter(it -> !isPublic(it)).map(UrlPrefix::parse).toList(),
            entries(text).anyMatch(AllowedUrls::isPublic));
    TextSetting.require(!allowed.equals(NONE));
    return allowed;
  }

  private static boolean isPublic(String entry) {
    return entry.equalsIgnoreCase("public");
  }

  private static Stream<String> entries(String text) {
    return SEPARATOR.splitAsStream(text).filter(entry -> !entry.isEmpty());
  }
}
