package dev.tidings.transport.apns;

import com.eatthepath.pushy.apns.ApnsClient;
import com.eatthepath.pushy.apns.ApnsPushNotification;
import com.eatthepath.pushy.apns.PushNotificationResponse;
import com.eatthepath.pushy.apns.PushType;
import com.eatthepath.pushy.apns.util.SimpleApnsPushNotification;
import dev.tidings.Message;
import dev.tidings.NotifierEvent.RecipientRejected;
import dev.tidings.spi.AddressKind;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.text.Causes;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.OfflineTransport;
import dev.tidings.transport.common.ProviderTransport;
import dev.tidings.transport.common.PushFields;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Sends one request a message, and one more if the token or the connection needs renewing. */
final class ApnsTransport extends ProviderTransport {

  /** Without a date, APNs would drop a notification for a device that is offline. */
  private static final Duration DEFAULT_STORAGE = Duration.ofDays(30);

  /** Pushy writes the date as an int. */
  private static final Instant LATEST_EXPIRY = Instant.ofEpochSecond(Integer.MAX_VALUE);

  private static final int GONE = 410;

  /** What Apple asks of a sender after a 5xx. */
  private static final Duration SERVER_ERROR_WAIT = Duration.ofMinutes(15);

  /** Apple goes on giving these for as long as the connection lasts. */
  private static final Set<String> BAD_CONNECTION =
      Set.of(
          "ExpiredProviderToken",
          "TooManyProviderTokenUpdates",
          "UnrelatedKeyIdInToken",
          "IdleTimeout");

  private final ApnsSettings app;
  private final Connection connection;

  ApnsTransport(TransportContext context, Duration tokenLifetime) {
    super(context, offline(context));
    app = ApnsSettings.of(context.settings());
    connection = new Connection(context, app, tokenLifetime);
  }

  static Transport offline(TransportContext context) {
    String topic = context.settings().find(ApnsSettings.TOPIC).orElse("");
    return new OfflineTransport(
        AddressKind.APNS_TOKEN,
        message -> {
          Message whole = PushFields.withId(context.settings(), message, PushFields.SOME_ID);
          return message.toBuilder().to(List.of(ApnsPayload.of(whole, topic).token())).build();
        });
  }

  @Override
  protected Outcome attempt(Delivery delivery) throws IOException, GeneralSecurityException {
    return post(notification(delivery), delivery, true);
  }

  @Override
  public void close() {
    connection.close();
  }

  private ApnsPushNotification notification(Delivery delivery) {
    Message message = PushFields.withId(context.settings(), delivery.message(), delivery.id());
    ApnsPayload push = ApnsPayload.of(message, app.topic());
    // A call that is kept for an offline device would ring long after the caller has gone.
    boolean call = push.type() == PushType.VOIP || push.type() == PushType.PUSH_TO_TALK;
    Instant expiry =
        Objects.requireNonNullElse(
            delivery.expiresAt(), call ? Instant.EPOCH : Instant.now().plus(DEFAULT_STORAGE));
    return new SimpleApnsPushNotification(
        push.token(),
        app.topic(),
        push.payload(),
        expiry.isAfter(LATEST_EXPIRY) ? LATEST_EXPIRY : expiry,
        push.priority(),
        push.type(),
        push.collapseId(),
        UUID.nameUUIDFromBytes(delivery.id().getBytes(StandardCharsets.UTF_8)));
  }

  private Outcome post(ApnsPushNotification notification, Delivery delivery, boolean mayRepeat)
      throws IOException, GeneralSecurityException {
    ApnsClient client = connection.client();
    try {
      PushNotificationResponse<?> response =
          client
              .sendNotification(notification)
              .get(delivery.deadline().remaining().toNanos(), TimeUnit.NANOSECONDS);
      String reason = response.getRejectionReason().orElse("");
      if (BAD_CONNECTION.contains(reason)) {
        connection.discard(client);
        if (mayRepeat) {
          return post(notification, delivery, false);
        }
      }
      return response.isAccepted()
          ? Outcome.delivered(Objects.toString(response.getApnsId(), null))
          : rejected(response, reason, delivery);
    } catch (ExecutionException e) {
      // A kept connection can end under a request, as when another handler's token expired.
      connection.discard(client);
      return mayRepeat ? post(notification, delivery, false) : failed(explain(e));
    } catch (TimeoutException | InterruptedException e) {
      connection.discard(client);
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return failed("no answer within SendTimeout");
    }
  }

  private Outcome rejected(PushNotificationResponse<?> response, String reason, Delivery delivery) {
    int status = response.getStatusCode();
    String token = response.getPushNotification().getToken();
    String cause =
        "APNs answered " + status + (reason.matches("[A-Za-z]{1,60}") ? " " + reason : "");
    if (status == GONE
        || reason.equals("BadDeviceToken")
        || reason.equals("DeviceTokenNotForTopic")) {
      // Only 410 proves that a token is dead: a wrong Environment or Topic causes the other two.
      var event =
          new RecipientRejected(context.notifier(), delivery.id(), token, status == GONE, cause);
      context.events().accept(event.since(response.getTokenInvalidationTimestamp().orElse(null)));
      return Outcome.permanent(status == GONE ? cause : cause + "; check Environment and Topic");
    }
    return refusal(status, reason, cause);
  }

  /** Only a reason that names a part of this message makes a dead letter. */
  static Outcome refusal(int status, String reason, String cause) {
    return switch (reason) {
      case "BadCollapseId",
          "BadExpirationDate",
          "BadMessageId",
          "BadPriority",
          "MissingDeviceToken",
          "PayloadEmpty",
          "PayloadTooLarge" ->
          Outcome.permanent(cause);
      // It is about one device.
      case "TooManyRequests" -> Outcome.retry(cause);
      case "BadTopic", "MissingTopic", "TopicDisallowed", "InvalidPushType" ->
          Outcome.receiverFailed(cause + "; check Topic");
      case "BadEnvironmentKeyInToken", "BadEnvironmentKeyIdInToken" ->
          Outcome.receiverFailed(cause + "; the key is not for this Environment");
      default ->
          Outcome.receiverFailed(
                  status == 403 ? cause + "; check TeamId, KeyId, the key and the clock" : cause)
              .after(status >= 500 ? SERVER_ERROR_WAIT : Duration.ZERO);
    };
  }

  private Outcome failed(String problem) {
    return Outcome.receiverFailed("APNs at " + app + ": " + problem);
  }

  /** The JDK's text on a connection or a certificate. Netty's own can quote what was exchanged. */
  private static String explain(ExecutionException failure) {
    Throwable root = Causes.root(failure);
    String type = root.getClass().getSimpleName();
    return root.getClass().getName().startsWith("io.netty.") || root.getMessage() == null
        ? type
        : type + ": " + Spelling.oneLine(root.getMessage(), 300);
  }
}
