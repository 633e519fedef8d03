package dev.tidings.transport.common;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the parts of a message that several protocols take alike. */
public final class MessageParts {
  private MessageParts() {}

  /** The values that leave with it: the payload, laid over the data that no template has used. */
  public static Map<String, @Nullable Object> values(Message message) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>(message.data());
    values.putAll(message.payload());
    return values;
  }

  /**
   * The one address in {@code to}, on a channel that has no copies and no attachments.
   *
   * @param kind what an address is here, such as "phone number"
   * @throws InvalidMessageException if a recipient or an attachment would be left out
   */
  public static String soleRecipient(Message message, String kind) {
    if (message.to().size() != 1 || !message.cc().isEmpty() || !message.bcc().isEmpty()) {
      throw new InvalidMessageException(
          "to must be one " + kind + ", with no cc or bcc; send a message for each recipient");
    } else if (!message.attachments().isEmpty()) {
      throw new InvalidMessageException("A message to a " + kind + " cannot have attachments");
    }
    return message.to().get(0);
  }
}
