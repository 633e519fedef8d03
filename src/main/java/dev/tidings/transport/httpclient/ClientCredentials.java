package dev.tidings.transport.httpclient;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.Deadline;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.ReceiverFailedException;
import dev.tidings.transport.common.Tls;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** The OAuth2 client credentials grant (RFC 6749, 4.4). */
public final class ClientCredentials implements AccessTokens.Grant {
  public static final Setting<WebUrl> TOKEN_URL = WebUrl.setting("TokenUrl");
  private static final Setting<String> CLIENT_ID = Setting.text("ClientId");
  private static final Setting<String> CLIENT_SECRET = Setting.text("ClientSecret").secret();
  private static final Setting<String> SCOPE =
      Setting.of(
          "Scope", "scopes, separated by spaces", text -> text.replaceAll(",?[\\h\\v]+", " "));

  private static final Setting<String> AUDIENCE = Setting.text("Audience");
  private static final Setting<String> RESOURCE = Setting.text("Resource");

  public static final List<Setting<?>> SETTINGS =
      List.of(TOKEN_URL, CLIENT_ID, CLIENT_SECRET, SCOPE, AUDIENCE, RESOURCE);

  private final WebUrl url;
  private final Login login;
  private final String form;

  /** The way that last worked. Guarded by the caller's lock. */
  private boolean loginInForm;

  private ClientCredentials(Settings settings) {
    url = WebClient.confidential(settings, TOKEN_URL, settings.get(TOKEN_URL));
    login =
        new Login(
            WebUrl.encode(settings.get(CLIENT_ID)), WebUrl.encode(settings.get(CLIENT_SECRET)));
    form =
        "grant_type=client_credentials"
            + field("scope", settings.find(SCOPE))
            + field("audience", settings.find(AUDIENCE))
            + field("resource", settings.find(RESOURCE));
  }

  private static String field(String name, Optional<String> value) {
    return value.map(text -> "&" + name + "=" + WebUrl.encode(text)).orElse("");
  }

  /**
   * The tokens of a notifier, which the transport must close; empty if it has none of the {@link
   * #SETTINGS}. Nothing is fetched yet.
   *
   * @throws InvalidSettingException if it has only some that it needs
   */
  public static Optional<AccessTokens> tokens(TransportContext context) {
    Settings settings = context.settings();
    if (SETTINGS.stream().allMatch(setting -> settings.find(setting).isEmpty())) {
      return Optional.empty();
    }
    ClientCredentials grant = new ClientCredentials(settings);
    // A private receiver often has a public token endpoint.
    WebClient client = new WebClient(context, Tls.context(settings, /* alsoPublic= */ true));
    return Optional.of(new AccessTokens(grant, client, InstantSource.system()));
  }

  /**
   * RFC 6749, 2.3.1, has two places for the login, and a server may tie a client to either. The
   * header, which every server must know, is tried first.
   */
  @Override
  public Response ask(WebClient client, Instant now, Deadline deadline)
      throws ReceiverFailedException {
    Response first = client.call(request(loginInForm), deadline);
    if (first.status() != 400 && first.status() != 401) {
      return first;
    }
    Response second = client.call(request(!loginInForm), deadline);
    if (!second.isSuccess()) {
      return first;
    }
    loginInForm = !loginInForm;
    return second;
  }

  private Request request(boolean inForm) {
    Request request = new Request("POST", url).header("Accept", Request.JSON);
    String fields = form;
    if (inForm) {
      fields += "&client_id=" + login.username() + "&client_secret=" + login.password();
    } else {
      request.header("Authorization", login.basic());
    }
    return request.body(Request.FORM, fields.getBytes(UTF_8));
  }
}
