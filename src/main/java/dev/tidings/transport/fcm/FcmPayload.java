package dev.tidings.transport.fcm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.Priority;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.DataJson;
import dev.tidings.transport.common.MessageParts;
import dev.tidings.transport.common.PushFields;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A message as FCM takes it.
 *
 * @param notification what the device shows; empty if only the app is to get the data
 * @param aps the sender's own keys for Apple, as {@code android} has those of an AndroidConfig
 */
record FcmPayload(
    String device,
    Map<String, String> notification,
    Map<String, String> data,
    Map<String, @Nullable Object> aps,
    Map<String, @Nullable Object> android,
    Priority urgency,
    @Nullable String collapseKey) {
  /** Whether Android may wake a sleeping device. */
  enum AndroidPriority {
    NORMAL,
    HIGH
  }

  private static final String ANDROID = "android";
  private static final String NOTIFICATION = "notification";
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
    String device = Spelling.trim(MessageParts.soleRecipient(message, "registration token"));
    if (!DEVICE.matcher(device).matches()) {
      throw new InvalidMessageException(
          "to is not an FCM registration token; it must be letters, digits and : . _ -");
    }
    Map<String, String> notification = PushFields.notification(message);
    Map<String, @Nullable Object> values = MessageParts.values(message);
    Map<String, String> data = data(values);
    if (notification.isEmpty() && data.isEmpty()) {
      throw new InvalidMessageException("A push notification needs a subject, text or data");
    }
    int size = bytes(notification) + bytes(data);
    if (size > MAX_PAYLOAD) {
      throw new InvalidMessageException(
          "subject, text and data take %s bytes; the limit of FCM is %s"
              .formatted(size, MAX_PAYLOAD));
    }
    Map<String, @Nullable Object> aps = PushFields.copy(values.get(PushFields.APS), PushFields.APS);
    data.remove(PushFields.APS);
    Map<String, @Nullable Object> android = new LinkedHashMap<>();
    if (values.get(ANDROID) instanceof Map<?, ?> config) {
      android.putAll(PushFields.copy(config, ANDROID));
      android.put(NOTIFICATION, PushFields.copy(android.get(NOTIFICATION), "android.notification"));
      data.remove(ANDROID);
    }
    return new FcmPayload(
        device,
        notification,
        data,
        aps,
        android,
        message.priority(),
        PushFields.collapseKey(message));
  }

  /**
   * The body of the request. Each platform has its own way to say how urgent a message is, what it
   * replaces and when it expires. The sender's own keys win.
   *
   * @param usual Android's priority for a message that is neither urgent nor bulk
   */
  String json(@Nullable AndroidPriority usual, @Nullable Instant expiresAt, Instant now) {
    Map<String, @Nullable Object> config = new LinkedHashMap<>(android);
    Map<String, @Nullable Object> appleKeys = new LinkedHashMap<>(aps);
    Map<String, Object> apple = new LinkedHashMap<>();
    Map<String, Object> web = new LinkedHashMap<>();
    if (urgency != Priority.NORMAL) {
      boolean urgent = urgency == Priority.URGENT;
      config.putIfAbsent(
          "priority", (urgent ? AndroidPriority.HIGH : AndroidPriority.NORMAL).name());
      apple.put("apns-priority", urgent ? "10" : "5");
      web.put("Urgency", urgent ? "high" : "low");
    } else if (usual != null) {
      config.putIfAbsent("priority", usual.name());
    }
    if (collapseKey != null) {
      collapse(config, collapseKey);
      apple.put("apns-collapse-id", collapseKey);
      web.put("Topic", collapseKey);
    }
    if (expiresAt != null) {
      long left = Duration.between(now, expiresAt).toSeconds();
      long ttl = Math.max(0, Math.min(left, MAX_TTL.toSeconds()));
      config.putIfAbsent("ttl", ttl + "s");
      apple.put("apns-expiration", Long.toString(now.getEpochSecond() + ttl));
      web.put("TTL", Long.toString(ttl));
    }
    if (notification.isEmpty() && !PushFields.alertsUser(aps)) {
      // Apple hands bare data to an app only as a background push, which must be of low priority.
      apple.put("apns-push-type", "background");
      apple.put("apns-priority", "5");
      appleKeys.put("content-available", 1L);
    }
    return DataJson.write(
        withoutEmptyParts(
            Map.of(
                "message",
                Map.of(
                    "token", device,
                    "notification", notification,
                    "data", data,
                    "android", config,
                    "apns", Map.of("headers", apple, "payload", Map.of("aps", appleKeys)),
                    "webpush", Map.of("headers", web)))));
  }

  /** Android's key replaces data that waits at FCM, and its tag a notification that is shown. */
  private void collapse(Map<String, @Nullable Object> config, String key) {
    // FCM takes either spelling, but not both.
    config.putIfAbsent(config.containsKey("collapseKey") ? "collapseKey" : "collapse_key", key);
    Map<String, @Nullable Object> shown = PushFields.copy(config.get(NOTIFICATION), NOTIFICATION);
    if (!notification.isEmpty() || !shown.isEmpty()) {
      shown.putIfAbsent("tag", key);
      config.put(NOTIFICATION, shown);
    }
  }

  private static Map<String, @Nullable Object> withoutEmptyParts(Map<?, ?> object) {
    Map<String, @Nullable Object> kept = new TreeMap<>();
    object.forEach(
        (name, value) ->
            kept.put(
                name.toString(),
                value instanceof Map<?, ?> part ? withoutEmptyParts(part) : value));
    kept.values().removeIf(Map.of()::equals);
    return kept;
  }

  /** FCM's data holds strings alone. */
  private static Map<String, String> data(Map<String, @Nullable Object> values) {
    Map<String, String> data = new LinkedHashMap<>();
    for (Map.Entry<String, @Nullable Object> entry : values.entrySet()) {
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
