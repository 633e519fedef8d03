package dev.tidings.transport.apns;

import static dev.tidings.transport.common.PushFields.APS;

import com.eatthepath.pushy.apns.DeliveryPriority;
import com.eatthepath.pushy.apns.PushType;
import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.Priority;
import dev.tidings.transport.common.DataJson;
import dev.tidings.transport.common.MessageParts;
import dev.tidings.transport.common.PushFields;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A message as APNs takes it. */
record ApnsPayload(
    String token,
    String payload,
    PushType type,
    DeliveryPriority priority,
    @Nullable String collapseId) {
  private static final int MAX_PAYLOAD = 4096;
  private static final int MAX_VOIP_PAYLOAD = 5120;
  private static final String COLLAPSE_ID = "apns-collapse-id";

  /** Apple adds one of these to the bundle id, and takes only that type for such a topic. */
  private static final Map<String, PushType> TOPIC_ENDS =
      Map.of(
          ".voip", PushType.VOIP,
          ".voip-ptt", PushType.PUSH_TO_TALK,
          ".complication", PushType.COMPLICATION,
          ".pushkit.fileprovider", PushType.FILEPROVIDER,
          ".location-query", PushType.LOCATION,
          ".push-type.liveactivity", PushType.LIVE_ACTIVITY);

  /** What surrounds a token that was copied from a device's log. */
  private static final Pattern DECORATION = Pattern.compile("[\\h<>]");

  private static final Pattern TOKEN = Pattern.compile("(?:[0-9a-f]{2}){16,256}");

  /**
   * Checks and converts a message.
   *
   * @throws InvalidMessageException if APNs could never take it
   */
  static ApnsPayload of(Message message, String topic) {
    String token = token(MessageParts.soleRecipient(message, "device token"));
    Map<String, @Nullable Object> fields = MessageParts.values(message);
    Map<String, @Nullable Object> aps = aps(message, fields.get(APS));
    boolean silent = !PushFields.alertsUser(aps);
    PushType type =
        TOPIC_ENDS.entrySet().stream()
            .filter(end -> topic.endsWith(end.getKey()))
            .map(Map.Entry::getValue)
            .findAny()
            .orElse(silent ? PushType.BACKGROUND : PushType.ALERT);
    if (silent && fields.isEmpty()) {
      throw new InvalidMessageException("A push notification needs a subject, text or data");
    } else if (type == PushType.BACKGROUND) {
      aps.put("content-available", 1L);
    }
    fields.put(APS, aps);
    String payload = DataJson.write(fields);
    int size = payload.getBytes(StandardCharsets.UTF_8).length;
    int limit = type == PushType.VOIP ? MAX_VOIP_PAYLOAD : MAX_PAYLOAD;
    if (size > limit) {
      throw new InvalidMessageException(
          "subject, text and data make a payload of %s bytes; the limit of APNs is %s"
              .formatted(size, limit));
    }
    DeliveryPriority priority =
        type == PushType.BACKGROUND || message.priority() == Priority.BULK
            ? DeliveryPriority.CONSERVE_POWER
            : DeliveryPriority.IMMEDIATE;
    return new ApnsPayload(token, payload, type, priority, collapseId(message));
  }

  private static String token(String typed) {
    String token = DECORATION.matcher(typed).replaceAll("").toLowerCase(Locale.ROOT);
    if (!TOKEN.matcher(token).matches()) {
      throw new InvalidMessageException(
          "to is not an APNs device token; it must be 16 to 256 bytes in hexadecimal");
    }
    return token;
  }

  /** Apple's own part of the payload: the data's, with the subject and text laid over its alert. */
  private static Map<String, @Nullable Object> aps(Message message, @Nullable Object given) {
    Map<String, @Nullable Object> aps = PushFields.copy(given, APS);
    Map<String, String> shown = PushFields.notification(message);
    if (!shown.isEmpty()) {
      Map<String, @Nullable Object> alert = PushFields.copy(aps.get("alert"), "aps.alert");
      alert.putAll(shown);
      aps.put("alert", alert);
    }
    return aps;
  }

  private static @Nullable String collapseId(Message message) {
    for (Map.Entry<String, String> header : message.headers().entrySet()) {
      if (header.getKey().equalsIgnoreCase(COLLAPSE_ID)) {
        if (!header.getValue().matches("[!-~]{1,64}")) {
          throw new InvalidMessageException(
              "header " + COLLAPSE_ID + " must be 1 to 64 ASCII characters, with no space");
        }
        return header.getValue();
      }
    }
    return PushFields.collapseKey(message);
  }
}
