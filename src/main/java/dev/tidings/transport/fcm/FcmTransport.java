package dev.tidings.transport.fcm;

import static dev.tidings.transport.httpclient.ClientCredentials.TOKEN_URL;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.Message;
import dev.tidings.spi.AddressKind;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.KeyFiles;
import dev.tidings.transport.common.OfflineTransport;
import dev.tidings.transport.common.ProviderTransport;
import dev.tidings.transport.common.PushFields;
import dev.tidings.transport.common.ReceiverFailedException;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.common.Tls;
import dev.tidings.transport.fcm.FcmPayload.AndroidPriority;
import dev.tidings.transport.httpclient.AccessTokens;
import dev.tidings.transport.httpclient.Request;
import dev.tidings.transport.httpclient.WebClient;
import dev.tidings.transport.httpclient.WebUrl;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends each message to one device. */
final class FcmTransport extends ProviderTransport {
  private static final Setting<String> PROJECT_ID =
      TextSetting.matching("ProjectId", "a Firebase project's id, like shop-1a2b3", "\\w[\\w.:-]*");
  private static final Setting<AndroidPriority> PRIORITY =
      Setting.choice("Priority", AndroidPriority.class);
  private static final Setting<WebUrl> ENDPOINT =
      WebUrl.setting("Endpoint").orElse("https://fcm.googleapis.com");

  static final List<Setting<?>> SETTINGS =
      WebClient.settingsWith(
          ServiceAccount.FILE,
          ServiceAccount.TEXT,
          PROJECT_ID,
          PRIORITY,
          ENDPOINT,
          TOKEN_URL,
          PushFields.ID_FIELD);

  private final WebUrl url;
  private final @Nullable AndroidPriority priority;
  private final WebClient client;
  private final AccessTokens tokens;

  FcmTransport(TransportContext context, InstantSource clock) {
    super(context, offline(context));
    Settings settings = context.settings();
    ServiceAccount account =
        KeyFiles.textOrFile(settings, ServiceAccount.TEXT, ServiceAccount.FILE);
    String project = settings.find(PROJECT_ID).orElse(account.projectId());
    if (project.isEmpty()) {
      throw settings.invalid(PROJECT_ID, "is not set, and the key has no project_id");
    }
    WebUrl endpoint = WebClient.confidential(settings, ENDPOINT, settings.get(ENDPOINT));
    String base = endpoint.path().replaceFirst("/$", "");
    url = endpoint.withPath(base + "/v1/projects/" + WebUrl.encode(project) + "/messages:send");
    priority = settings.find(PRIORITY).orElse(null);
    WebUrl tokenUrl = settings.find(TOKEN_URL).orElse(account.tokenUrl());
    AccessTokens.Grant grant = account.grant(WebClient.confidential(settings, TOKEN_URL, tokenUrl));
    client = new WebClient(context, Tls.context(settings));
    tokens = new AccessTokens(grant, client, clock);
  }

  static Transport offline(TransportContext context) {
    return new OfflineTransport(
        AddressKind.FCM_TOKEN,
        message -> {
          Message whole = PushFields.withId(context.settings(), message, PushFields.SOME_ID);
          return message.toBuilder().to(List.of(FcmPayload.of(whole).device())).build();
        });
  }

  @Override
  public void close() {
    client.close();
  }

  @Override
  protected Outcome attempt(Delivery delivery) throws ReceiverFailedException {
    FcmPayload push =
        FcmPayload.of(PushFields.withId(context.settings(), delivery.message(), delivery.id()));
    byte[] body = push.json(priority, delivery.expiresAt(), Instant.now()).getBytes(UTF_8);
    Request request = new Request("POST", url).body(Request.JSON, body);
    Answer answer =
        tokens.use(
            delivery.deadline(),
            token -> Answer.of(client.call(request.bearer(token), delivery.deadline())),
            Answer::rejectsAccessToken);
    if (answer.rejectsDevice()) {
      reject(delivery, push.device(), answer.isGone(), answer.cause());
    }
    return answer.outcome();
  }
}
