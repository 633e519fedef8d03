package dev.tidings.service.input;

import dev.tidings.Arrival;
import dev.tidings.Attachment;
import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.Priority;
import dev.tidings.service.Problem;
import dev.tidings.text.LocaleText;
import dev.tidings.text.Spelling;
import dev.tidings.text.TimeText;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes messages, and receipts for them, of parsed JSON. */
public final class MessageInput {
  static final int MAX_BATCH = 1000;

  public static final List<String> FIELDS =
      List.of(
          "to",
          "cc",
          "bcc",
          "replyTo",
          "subject",
          "text",
          "html",
          "data",
          "headers",
          "attachments",
          "template",
          "locale",
          "key",
          "expiresIn",
          "notBefore",
          "payload",
          "priority",
          "person",
          "about",
          "replaces",
          "inOrder");

  private static final List<String> ATTACHMENT_FIELDS = List.of("name", "contentType", "content");
  private static final List<String> RECEIPT_FIELDS =
      List.of("id", "providerId", "arrival", "status", "recipient", "gone");
  private static final Pattern SPACE = Pattern.compile("\\s+");

  private MessageInput() {}

  /** The messages of a batch. */
  public static List<Message> batch(List<?> items) {
    return each("Message", limited(items, "messages"), MessageInput::message);
  }

  /** One receipt, or an array of them. */
  public static List<Arrival> receipts(@Nullable Object json) {
    return json instanceof List<?> items
        ? each("Receipt", limited(items, "receipts"), MessageInput::receipt)
        : List.of(receipt(json));
  }

  /** Reads each item. An error says which of them is wrong. */
  static <T> List<T> each(String what, List<?> items, Function<@Nullable Object, T> reader) {
    List<T> read = new ArrayList<>();
    for (Object item : items) {
      try {
        read.add(reader.apply(item));
      } catch (Problem | InvalidMessageException e) {
        throw Problem.badRequest(
            "%s %s of %s: %s".formatted(what, read.size() + 1, items.size(), e.getMessage()));
      }
    }
    return read;
  }

  public static Message message(@Nullable Object json) {
    Fields fields = new Fields("A message", json, FIELDS);
    Message.Builder builder =
        Message.to(addresses(fields, "to"))
            .cc(addresses(fields, "cc"))
            .bcc(addresses(fields, "bcc"));
    fields.trimmed("replyTo").ifPresent(builder::replyTo);
    fields.text("subject").ifPresent(builder::subject);
    fields.text("text").ifPresent(builder::text);
    fields.text("html").ifPresent(builder::html);
    fields.text("key").ifPresent(builder::key);
    fields.trimmed("template").ifPresent(builder::template);
    fields.parsed("locale", LocaleText::locale).ifPresent(builder::locale);
    fields.filled("expiresIn").map(MessageInput::expiresIn).ifPresent(builder::expiresIn);
    fields.moment("notBefore").ifPresent(builder::notBefore);
    fields.choice("priority", Priority.values()).ifPresent(builder::priority);
    fields.trimmed("person").ifPresent(builder::person);
    fields.trimmed("about").ifPresent(builder::about);
    if (fields.flag("replaces")) {
      builder.replaces();
    }
    if (fields.flag("inOrder")) {
      builder.inOrder();
    }
    builder.payload(fields.entries("payload"));
    builder.data(fields.entries("data"));
    fields.filled("headers").ifPresent(headers -> addHeaders(builder, headers));
    fields.items("attachments").forEach(item -> builder.attach(attachment(item)));
    Message message = builder.build();
    message.validate();
    return message;
  }

  /** A number is no address: as a phone number it has lost its plus sign or its leading zeros. */
  static List<String> addresses(String field, List<?> items) {
    List<String> addresses = new ArrayList<>();
    for (Object item : items) {
      if (!(item instanceof String address)) {
        String advice = item instanceof Number ? "; put a phone number in quotes" : "";
        throw Problem.badRequest(field + " must be a string or a list of strings" + advice);
      }
      addresses.add(Fields.line(field, Spelling.trim(address)));
    }
    return addresses;
  }

  private static List<String> addresses(Fields fields, String field) {
    return addresses(field, fields.items(field));
  }

  private static void addHeaders(Message.Builder builder, Object json) {
    Fields.object("headers", json)
        .forEach((name, value) -> builder.header(name, Fields.text("A header's value", value)));
  }

  /** A number of seconds, or text with a unit. */
  private static Duration expiresIn(Object json) {
    try {
      if (json instanceof Number seconds) {
        return Duration.ofMillis(TimeText.millis(new BigDecimal(seconds.toString())));
      }
      return Spelling.duration(Fields.text("expiresIn", json), ChronoUnit.SECONDS);
    } catch (IllegalArgumentException | ArithmeticException | Problem e) {
      throw Problem.badRequest(
          "expiresIn must be a number of seconds, or a time with a unit (90s, 5m, 2h, PT5M)");
    }
  }

  static Attachment attachment(@Nullable Object json) {
    Fields fields = new Fields("An attachment", json, ATTACHMENT_FIELDS);
    return new Attachment(
        fields.trimmed("name").orElseThrow(() -> Problem.badRequest("An attachment needs a name")),
        fields.trimmed("contentType").orElse("application/octet-stream"),
        base64(
            fields
                .text("content")
                .orElseThrow(() -> Problem.badRequest("An attachment needs content, in Base64"))));
  }

  /** The MIME decoder would skip any wrong character, and so make noise of plain text. */
  private static byte[] base64(String content) {
    try {
      return Base64.getDecoder().decode(SPACE.matcher(content).replaceAll(""));
    } catch (IllegalArgumentException e) {
      throw Problem.badRequest("An attachment's content must be Base64");
    }
  }

  private static List<?> limited(List<?> batch, String items) {
    if (batch.size() > MAX_BATCH) {
      String text =
          "The batch has %s %s; the limit is %s".formatted(batch.size(), items, MAX_BATCH);
      throw new Problem(Problem.Kind.TOO_LARGE, text);
    }
    return batch;
  }

  private static Arrival receipt(@Nullable Object json) {
    Fields fields = new Fields("A receipt", json, RECEIPT_FIELDS);
    String missing = "arrival is required: arrived, failed, complained or unknown";
    Arrival.State state =
        fields
            .choice("arrival", Arrival.State.values())
            .orElseThrow(() -> Problem.badRequest(missing));
    return new Arrival(
        fields.trimmed("id").orElse(null),
        fields.trimmed("providerId").orElse(null),
        state,
        fields.trimmed("status").orElse(state.name().toLowerCase(Locale.ROOT)),
        fields.trimmed("recipient").orElse(null),
        fields.flag("gone"));
  }
}
