package dev.tidings.transport.fcm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.DataJson;
import dev.tidings.transport.common.ReceiverValues;
import dev.tidings.transport.common.SoleRecipient;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A message as FCM takes it.
 *
 * @param notification what the device shows; empty if only the app is to get the data
 */
record FcmPayload(String device, Map<String, String> notification, Map<String, String> data) {
  /** Whether Android may wake a sleeping device. */
  enum Priority {
    NORMAL,
    HIGH
  }

  private static final int MAX_PAYLOAD = 4096;
  private static final Duration MAX_TTL = Duration.ofDays(28);
  private static final Pattern DEVICE = Pattern.compile("[\\w:.-]{1,4096}");
  private static final Pattern RESERVED =
      Pattern.compile("from|message_type|gcm|(google|gcm)\\..*");

  /**
   * Checks and converts a message.
   *
   * @throws InvalidMessageException if FCM could never take it
   */
  static FcmPayload of(Message message) {
    String device = Spelling.trim(SoleRecipient.of(message, "registration token"));
    if (!DEVICE.matcher(device).matches()) {
      throw new InvalidMessageException(
          "to is not an FCM registration token; it must be letters, digits and : . _ -");
    }
    Map<String, String> notification = new LinkedHashMap<>();
    notification.put("title", Objects.requireNonNullElse(message.subject(), ""));
    notification.put("body", Objects.requireNonNullElse(message.text(), ""));
    notification.values().removeIf(String::isEmpty);
    Map<String, String> data = data(message);
    if (notification.isEmpty() && data.isEmpty()) {
      throw new InvalidMessageException("A push notification needs a subject, text or data");
    }
    int size = bytes(notification) + bytes(data);
    if (size > MAX_PAYLOAD) {
      throw new InvalidMessageException(
          "subject, text and data take %s bytes; the limit of FCM is %s"
              .formatted(size, MAX_PAYLOAD));
    }
    return new FcmPayload(device, notification, data);
  }

  /** The body of the request. Each platform has its own way to say when a message expires. */
  String json(@Nullable Priority priority, @Nullable Instant expiresAt, Instant now) {
    Map<String, Object> android = new LinkedHashMap<>();
    Map<String, Object> apple = new LinkedHashMap<>();
    Map<String, Object> web = new LinkedHashMap<>();
    Map<String, Object> aps = new LinkedHashMap<>();
    if (priority != null) {
      android.put("priority", priority.name());
    }
    if (expiresAt != null) {
      long left = Duration.between(now, expiresAt).toSeconds();
      long ttl = Math.max(0, Math.min(left, MAX_TTL.toSeconds()));
      android.put("ttl", ttl + "s");
      apple.put("apns-expiration", Long.toString(now.getEpochSecond() + ttl));
      web.put("TTL", Long.toString(ttl));
    }
    if (notification.isEmpty()) {
      // Apple hands bare data to an app only as a background push, which must be of low priority.
      apple.put("apns-push-type", "background");
      apple.put("apns-priority", "5");
      aps.put("content-available", 1L);
    }
    return DataJson.write(
        withoutEmptyParts(
            Map.of(
                "message",
                Map.of(
                    "token", device,
                    "notification", notification,
                    "data", data,
                    "android", android,
                    "apns", Map.of("headers", apple, "payload", Map.of("aps", aps)),
                    "webpush", Map.of("headers", web)))));
  }

  private static Map<String, Object> withoutEmptyParts(Map<?, ?> object) {
    Map<String, Object> kept = new TreeMap<>();
    object.forEach(
        (name, value) ->
            kept.put(
                name.toString(),
                value instanceof Map<?, ?> part ? withoutEmptyParts(part) : value));
    kept.values().removeIf(Map.of()::equals);
    return kept;
  }

  /** FCM's data holds strings alone. */
  private static Map<String, String> data(Message message) {
    Map<String, String> data = new LinkedHashMap<>();
    for (Map.Entry<String, @Nullable Object> entry : ReceiverValues.of(message).entrySet()) {
      if (RESERVED.matcher(entry.getKey()).matches()) {
        throw new InvalidMessageException(
            "data cannot have the name '%s', which FCM reserves"
                .formatted(Spelling.oneLine(entry.getKey(), 80)));
      }
      data.put(entry.getKey(), DataJson.text(entry.getValue()));
    }
    return data;
  }

  private static int bytes(Map<String, String> fields) {
    return fields.entrySet().stream()
        .mapToInt(field -> (field.getKey() + field.getValue()).getBytes(UTF_8).length)
        .sum();
  }
}
