package dev.tidings.transport.webhook;

import dev.tidings.InvalidMessageException;
import dev.tidings.spi.Endpoint;
import dev.tidings.spi.Setting;
import dev.tidings.text.Causes;
import dev.tidings.transport.httpclient.ExtraHeaders;
import dev.tidings.transport.httpclient.Login;
import dev.tidings.transport.httpclient.WebUrl;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one attempt goes.
 *
 * @param endpoint null unless the message names one by its key
 */
record Target(WebUrl url, Access access, @Nullable Endpoint endpoint) {

  /** What the configuration says of a URL. */
  enum Access {
    /** The notifier's {@code Headers} and token are meant for it. */
    CREDENTIALS,
    PERMITTED,
    /** It may be called only at a public address. */
    IF_PUBLIC
  }

  /** Throws {@link InvalidMessageException} if the endpoint's secrets are malformed. */
  Signer signer(Signer configured) {
    if (endpoint == null || endpoint.secrets().isEmpty()) {
      return configured;
    }
    try {
      return Signer.parse(String.join(",", endpoint.secrets()).strip());
    } catch (IllegalArgumentException e) {
      throw new InvalidMessageException(
          "Each secret of its endpoint must be whsec_ and a key of at least 16 bytes in Base64");
    }
  }

  /** The endpoint's. Throws {@link InvalidMessageException} if one cannot be sent. */
  Map<String, String> headers() {
    Map<String, String> headers = endpoint == null ? Map.of() : endpoint.headers();
    if (!ExtraHeaders.areSound(headers)) {
      throw new InvalidMessageException(
          "A header of its endpoint has a malformed name, is not printable ASCII, or is one that the transport sets");
    }
    return headers;
  }

  boolean hasOwnCredentials() {
    return endpoint != null && (url.userInfo() != null || !endpoint.headers().isEmpty());
  }

  /** A part of an answer, without what it echoes of the endpoint. */
  String redact(String text) {
    if (endpoint == null) {
      return text;
    }
    Stream<String> words =
        Stream.of(
                Stream.of(url.userInfo(), url.path(), url.query()).filter(Objects::nonNull),
                url.login().map(Login::basic).stream(),
                endpoint.secrets().stream(),
                endpoint.headers().values().stream())
            .flatMap(parts -> parts)
            .flatMap(part -> Stream.of(part.split("[\\s/&=:,;]+")));
    return Causes.masked(text, words, Setting.MASK);
  }

  @Override
  public String toString() {
    return url.toString();
  }
}
