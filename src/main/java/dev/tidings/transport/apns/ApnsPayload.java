package dev.tidings.transport.apns;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.transport.common.DataJson;
import dev.tidings.transport.common.ReceiverValues;
import dev.tidings.transport.common.SoleRecipient;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A message as APNs takes it.
 *
 * @param background whether it only wakes the app, and shows the user nothing
 */
record ApnsPayload(String token, String payload, boolean background, @Nullable String collapseId) {
  private static final int MAX_PAYLOAD = 4096;
  private static final String APS = "aps";
  private static final String COLLAPSE_ID = "apns-collapse-id";

  /** What surrounds a token that was copied from a device's log. */
  private static final Pattern DECORATION = Pattern.compile("[\\h<>]");

  private static final Pattern TOKEN = Pattern.compile("(?:[0-9a-f]{2}){16,256}");

  /**
   * Checks and converts a message.
   *
   * @throws InvalidMessageException if APNs could never take it
   */
  static ApnsPayload of(Message message) {
    String token = token(SoleRecipient.of(message, "device token"));
    Map<String, @Nullable Object> fields = ReceiverValues.of(message);
    Map<String, @Nullable Object> aps = aps(message, fields.get(APS));
    boolean background = Stream.of("alert", "badge", "sound").noneMatch(aps::containsKey);
    if (background && fields.isEmpty()) {
      throw new InvalidMessageException("A push notification needs a subject, text or data");
    } else if (background) {
      aps.put("content-available", 1L);
    }
    fields.put(APS, aps);
    String payload = DataJson.write(fields);
    int size = payload.getBytes(StandardCharsets.UTF_8).length;
    if (size > MAX_PAYLOAD) {
      throw new InvalidMessageException(
          "subject, text and data make a payload of %s bytes; the limit of APNs is %s"
              .formatted(size, MAX_PAYLOAD));
    }
    return new ApnsPayload(token, payload, background, collapseId(message));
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
    Map<String, @Nullable Object> aps = copy(given, "data.aps");
    String title = message.subject();
    String body = message.text();
    Map<String, String> shown = new LinkedHashMap<>();
    if (title != null && !title.isEmpty()) {
      shown.put("title", title);
    }
    if (body != null && !body.isEmpty()) {
      shown.put("body", body);
    }
    if (!shown.isEmpty()) {
      Map<String, @Nullable Object> alert = copy(aps.get("alert"), "data.aps.alert");
      alert.putAll(shown);
      aps.put("alert", alert);
    }
    return aps;
  }

  private static Map<String, @Nullable Object> copy(@Nullable Object object, String name) {
    Map<String, @Nullable Object> copy = new LinkedHashMap<>();
    if (object instanceof Map<?, ?> map) {
      map.forEach((key, value) -> copy.put(String.valueOf(key), value));
    } else if (object != null) {
      throw new InvalidMessageException(name + " must be a map of Apple's keys");
    }
    return copy;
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
    return null;
  }
}
