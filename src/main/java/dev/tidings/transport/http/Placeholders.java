package dev.tidings.transport.http;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.transport.common.MessageParts;
import dev.tidings.transport.common.PhoneNumbers;
import dev.tidings.transport.common.SmsSettings;
import dev.tidings.transport.common.SmsText;
import dev.tidings.transport.common.TextSetting;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the value of a placeholder, in a message or in the settings. */
final class Placeholders {
  static final Setting<String> FROM =
      Setting.of("From", "a number or a name", Placeholders::sender);
  static final Setting<String> USERNAME = Setting.text("Username");
  static final Setting<String> PASSWORD = Setting.text("Password").secret();
  static final Setting<String> TOKEN =
      TextSetting.matching("Token", "ASCII with no space, and without 'Bearer'", "[!-~]+").secret();
  static final Setting<Integer> MAX_LENGTH =
      Setting.integer("MaxLength", 1, 100_000).orElse("1600");
  static final Setting<Duration> MAX_VALIDITY =
      Setting.duration("MaxValidity", ChronoUnit.SECONDS, Duration.ofSeconds(1)).orElse("10h");

  static final Map<Field, Setting<String>> CONFIGURED =
      Map.of(
          Field.FROM, FROM, Field.USERNAME, USERNAME, Field.PASSWORD, PASSWORD, Field.TOKEN, TOKEN);

  private final Settings settings;
  private final SmsSettings sms;

  Placeholders(Settings settings) {
    this.settings = settings;
    sms = SmsSettings.of(settings);
  }

  /**
   * A value of one of the types of {@link Message#data()}.
   *
   * @param name one that {@link Field#named} knows
   * @throws InvalidMessageException if the message has none that can be sent
   */
  Object of(
      String name, Message message, String id, @Nullable Instant expiresAt, String receiptUrl) {
    return switch (Field.named(name).orElseThrow()) {
      case TO -> sms.recipient(message);
      case TO_DIGITS -> sms.recipient(message).substring(1);
      case TEXT -> text(message);
      case UNICODE -> SmsText.of(text(message)).isUnicode();
      case ID -> id;
      case RECEIPT_URL -> receiptUrl;
      case VALIDITY_SECONDS -> validity(expiresAt, Duration.ofSeconds(1));
      case VALIDITY_MINUTES -> validity(expiresAt, Duration.ofMinutes(1));
      case DATA -> data(message, name.substring(Field.DATA_PREFIX.length()));
      case FROM -> settings.get(FROM);
      case USERNAME -> settings.get(USERNAME);
      case PASSWORD -> settings.get(PASSWORD);
      case TOKEN -> settings.get(TOKEN);
    };
  }

  private String text(Message message) {
    String text = sms.wording(message);
    int limit = settings.get(MAX_LENGTH);
    if (text.length() > limit) {
      throw new InvalidMessageException(
          "text has %s characters; the limit is %s (MaxLength)".formatted(text.length(), limit));
    }
    return SmsText.checked(text);
  }

  /** Rounded up, and never zero, which gateways take for "no limit". */
  private long validity(@Nullable Instant expiresAt, Duration unit) {
    Duration most = settings.get(MAX_VALIDITY);
    Duration left = expiresAt == null ? most : Duration.between(Instant.now(), expiresAt);
    return Math.max(
        1, Collections.min(List.of(left, most)).plus(unit).minusNanos(1).dividedBy(unit));
  }

  private static Object data(Message message, String name) {
    Object value = MessageParts.values(message).get(name);
    if (value == null) {
      throw new InvalidMessageException("data has no '" + name + "', which this gateway needs");
    }
    return value;
  }

  /** A name, a short code and a number without its plus sign go as they are. */
  private static String sender(String text) {
    return text.startsWith("+") ? PhoneNumbers.normalise(text) : text;
  }
}
