package dev.tidings.transport.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a push means alike on APNs and FCM. */
public final class PushFields {
  public static final String APS = "aps";

  public static final Setting<String> ID_FIELD =
      TextSetting.matching(
          "IdField", "a name in the payload, like messageId", "[A-Za-z][\\w-]{0,39}");

  /** As long as any message's id, for checking a push's size before it has one. */
  public static final String SOME_ID = "0".repeat(26);

  private PushFields() {}

  /** The message with its id in the payload, if {@code IdField} asks for that. */
  public static Message withId(Settings settings, Message message, String id) {
    return settings
        .find(ID_FIELD)
        .map(name -> message.toBuilder().payload(name, id).build())
        .orElse(message);
  }

  /**
   * What makes a device show this push in place of an earlier one; null if it replaces none. A hash
   * fits the strictest form, web push's 32 letters and digits, and does not name the matter.
   */
  public static @Nullable String collapseKey(Message message) {
    String about = message.about();
    return about == null || !message.replaces()
        ? null
        : UUID.nameUUIDFromBytes(about.getBytes(UTF_8)).toString().replace("-", "");
  }

  /** The title and the body that a device shows, as far as the message has them. */
  public static Map<String, String> notification(Message message) {
    Map<String, String> shown = new LinkedHashMap<>();
    shown.put("title", Objects.requireNonNullElse(message.subject(), ""));
    shown.put("body", Objects.requireNonNullElse(message.text(), ""));
    shown.values().removeIf(String::isEmpty);
    return shown;
  }

  /** Whether Apple's keys make a device show or play anything. */
  public static boolean alertsUser(Map<String, @Nullable Object> aps) {
    return Stream.of("alert", "badge", "sound").anyMatch(aps::containsKey);
  }

  /**
   * A copy, which can be changed, of a map in a message's data; empty for null.
   *
   * @throws InvalidMessageException if it is no map
   */
  public static Map<String, @Nullable Object> copy(@Nullable Object object, String name) {
    Map<String, @Nullable Object> copy = new LinkedHashMap<>();
    if (object instanceof Map<?, ?> map) {
      map.forEach((key, value) -> copy.put(String.valueOf(key), value));
    } else if (object != null) {
      throw new InvalidMessageException("data." + name + " must be a map of the platform's keys");
    }
    return copy;
  }
}
