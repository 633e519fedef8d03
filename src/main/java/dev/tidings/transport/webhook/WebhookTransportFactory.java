package dev.tidings.transport.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.HostLookup;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.httpclient.AnswerPatterns;
import dev.tidings.transport.httpclient.AuthorizedClient;
import dev.tidings.transport.httpclient.ClientCredentials;
import dev.tidings.transport.httpclient.ExtraHeaders;
import dev.tidings.transport.httpclient.Request;
import dev.tidings.transport.httpclient.WebUrl;
import java.net.URL;
import java.util.List;
import org.apache.hc.core5.http.ContentType;

/** The {@code webhook} transport. */
public final class WebhookTransportFactory implements TransportFactory {
  static final Setting<WebUrl> URL = WebUrl.setting("Url");
  static final Setting<String> CONTENT_TYPE =
      Setting.of(
              "ContentType",
              "a media type such as application/json, with no charset but UTF-8",
              WebhookTransportFactory::mediaType)
          .orElse(Request.JSON);

  /** Whether a factory is this one, or wraps it and so has its settings. */
  public static boolean isBehind(TransportFactory factory) {
    return factory.settings().contains(AllowedUrls.SETTING);
  }

  @Override
  public List<Setting<?>> settings() {
    return AuthorizedClient.settingsWith(
        URL,
        Signer.SECRET,
        CONTENT_TYPE,
        AllowedUrls.SETTING,
        ExtraHeaders.SETTING,
        AnswerPatterns.SUCCESS,
        AnswerPatterns.FAILURE,
        AnswerPatterns.ID);
  }

  @Override
  public Transport open(TransportContext context) {
    return new WebhookTransport(context, HostLookup.of(context));
  }

  @Override
  public Transport openOffline(TransportContext context) {
    return WebhookTransport.offline(context);
  }

  /** Fails the start if messages could go nowhere, or credentials where they are not meant to. */
  static void check(TransportContext context, Destinations destinations) {
    Settings settings = context.settings();
    if (settings.find(URL).isEmpty()
        && settings.find(AllowedUrls.SETTING).isEmpty()
        && context.endpoints() == null) {
      throw settings.invalid(
          URL,
          "is not set; set it, or AllowedUrls if messages name their own, or write an Endpoints bean with @NotifierName");
    }
    if (destinations.credentialsOrigin().isEmpty()) {
      TextSetting.forbid(
          settings,
          List.of(ExtraHeaders.SETTING, ClientCredentials.TOKEN_URL),
          "is for one receiver, but messages can go to several; set Url to the one that it is for");
    }
    if (settings.find(URL).map(WebUrl::userInfo).isPresent()) {
      AuthorizedClient.refuseBesideTokens(settings, URL);
    }
    settings
        .find(URL)
        .or(() -> destinations.credentialsOrigin().map(WebUrl::parse))
        .ifPresent(receiver -> AuthorizedClient.refuseInClear(settings, receiver));
  }

  private static String mediaType(String text) {
    TextSetting.require(text.matches("[\\w.+-]+/[\\w.+-]+ *(;[ -~]*)?"));
    TextSetting.require(ContentType.parse(text).getCharset(UTF_8).equals(UTF_8));
    return text;
  }
}
