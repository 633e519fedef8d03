package dev.tidings.transport.httpclient;

import dev.tidings.spi.Deadline;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.ReceiverFailedException;
import dev.tidings.transport.common.Tls;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An HTTP client with a notifier's client certificate and bearer token, if it has them. */
public final class AuthorizedClient implements AutoCloseable {
  private static final Setting<Boolean> CREDENTIALS_IN_CLEAR =
      Setting.flag("CredentialsInClear").orElse("false");

  private final WebClient client;
  private final @Nullable AccessTokens tokens;

  /** Checks the settings and their files, and connects to nothing yet. */
  public AuthorizedClient(TransportContext context) {
    Settings settings = context.settings();
    if (settings.find(ExtraHeaders.SETTING).orElse(Map.of()).containsKey("Authorization")) {
      refuseBesideTokens(settings, ExtraHeaders.SETTING);
    }
    tokens = ClientCredentials.tokens(context).orElse(null);
    client = new WebClient(context, Tls.context(settings));
  }

  /** A transport's own settings, and then those that this client reads. */
  public static List<Setting<?>> settingsWith(Setting<?>... own) {
    return Stream.of(
            WebClient.settingsWith(own),
            Tls.SETTINGS,
            ClientCredentials.SETTINGS,
            List.<Setting<?>>of(CREDENTIALS_IN_CLEAR))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  /** Fails the start if an access token would replace the header that this setting makes. */
  public static void refuseBesideTokens(Settings settings, Setting<?> login) {
    if (settings.find(ClientCredentials.TOKEN_URL).isPresent()) {
      throw settings.invalid(login, "and TokenUrl cannot both make the Authorization header");
    }
  }

  /**
   * Fails the start if the receiver would get credentials over plain HTTP, and nobody has said so.
   *
   * @param secrets the transport's own settings that go to the receiver
   */
  public static void refuseInClear(Settings settings, WebUrl receiver, Setting<?>... secrets) {
    boolean credentials =
        receiver.userInfo() != null
            || Stream.concat(
                    Stream.of(secrets),
                    Stream.of(ExtraHeaders.SETTING, ClientCredentials.TOKEN_URL))
                .anyMatch(secret -> settings.find(secret).isPresent());
    if (credentials && forbidsCredentials(settings, receiver)) {
      throw settings.invalid(
          CREDENTIALS_IN_CLEAR,
          "is false, but credentials would go in clear to %s; use https://, or set it to true"
              .formatted(receiver.origin()));
    }
  }

  /**
   * Whether credentials would reach this receiver over plain HTTP, and nobody has said that they
   * may.
   */
  public static boolean forbidsCredentials(Settings settings, WebUrl receiver) {
    return WebClient.isInClear(settings, receiver) && !settings.get(CREDENTIALS_IN_CLEAR);
  }

  /** Makes a request with the token, and once more with a new one if the answer is 401. */
  public Response call(Request request, Deadline deadline) throws ReceiverFailedException {
    return tokens == null
        ? callWithoutToken(request, deadline)
        : tokens.use(
            deadline,
            token -> client.call(request.bearer(token), deadline),
            response -> response.status() == 401);
  }

  /** Makes a request to a receiver that the token is not meant for. */
  public Response callWithoutToken(Request request, Deadline deadline)
      throws ReceiverFailedException {
    return client.call(request, deadline);
  }

  @Override
  public void close() {
    client.close();
    if (tokens != null) {
      tokens.close();
    }
  }
}
