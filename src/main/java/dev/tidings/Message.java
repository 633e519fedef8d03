package dev.tidings;

import dev.tidings.text.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to send, and to whom. Immutable. {@link Builder} describes the parts. {@link #toString()}
 * shows no content.
 */
public final class Message {

  /** The largest {@link #size()} that any notifier accepts: 10 MiB. */
  public static final int MAX_SIZE = 10 * 1024 * 1024;

  private final List<String> to;
  private final List<String> cc;
  private final List<String> bcc;
  private final @Nullable String replyTo;
  private final @Nullable String subject;
  private final @Nullable String text;
  private final @Nullable String html;
  private final Map<String, @Nullable Object> data;
  private final Map<String, String> headers;
  private final List<Attachment> attachments;
  private final @Nullable String template;
  private final @Nullable Locale locale;
  private final @Nullable String key;
  private final @Nullable Duration expiresIn;
  private final @Nullable Instant notBefore;
  private final Map<String, @Nullable Object> payload;
  private final Priority priority;
  private final @Nullable String person;
  private final @Nullable String about;
  private final boolean replaces;
  private final boolean inOrder;

  // Worked out on first use. The race is benign, as in String.hashCode.
  private int size;
  private int bodySize;
  private boolean valid;

  private Message(Builder builder) {
    to = builder.to;
    cc = builder.cc;
    bcc = builder.bcc;
    replyTo = builder.replyTo;
    subject = builder.subject;
    text = builder.text;
    html = builder.html;
    bodySize = builder.bodySize;
    data = MessageData.copyOf(builder.data);
    headers =
        builder.headers.isEmpty()
            ? Map.of()
            : Collections.unmodifiableMap(new LinkedHashMap<>(builder.headers));
    attachments = builder.attachments.isEmpty() ? List.of() : List.copyOf(builder.attachments);
    template = builder.template;
    locale = builder.locale;
    key = builder.key;
    expiresIn = builder.expiresIn;
    notBefore = builder.notBefore;
    payload = MessageData.copyOf(builder.payload);
    priority = builder.priority;
    person = builder.person;
    about = builder.about;
    replaces = builder.replaces;
    inOrder = builder.inOrder;
  }

  /** Starts a message to mail addresses, a phone number, a device token or a callback URL. */
  public static Builder to(String... recipients) {
    Builder builder = builder();
    builder.to = addresses("to", recipients);
    return builder;
  }

  public static Builder to(Collection<String> recipients) {
    return builder().to(recipients);
  }

  /** Starts a message with no recipient, as for a webhook whose {@code Url} is configured. */
  public static Builder builder() {
    return new Builder();
  }

  /** A builder that starts as a copy of this message. */
  public Builder toBuilder() {
    Builder builder = builder().to(to).cc(cc).bcc(bcc).replyTo(replyTo).subject(subject);
    builder.text(text).html(html).data(data).template(template).locale(locale).key(key);
    headers.forEach(builder::header);
    attachments.forEach(builder::attach);
    builder.payload(payload).priority(priority).person(person).about(about);
    builder.replaces = replaces;
    builder.inOrder = inOrder;
    // A notice copies one body for each person, and must not measure it each time.
    builder.bodySize = bodySize();
    return builder.expiresIn(expiresIn).notBefore(notBefore);
  }

  public List<String> to() {
    return to;
  }

  public List<String> cc() {
    return cc;
  }

  public List<String> bcc() {
    return bcc;
  }

  /** {@link #to()}, {@link #cc()} and {@link #bcc()} together. */
  public List<String> recipients() {
    return cc.isEmpty() && bcc.isEmpty()
        ? to
        : Stream.of(to, cc, bcc).flatMap(List::stream).toList();
  }

  public @Nullable String replyTo() {
    return replyTo;
  }

  public @Nullable String subject() {
    return subject;
  }

  public @Nullable String text() {
    return text;
  }

  public @Nullable String html() {
    return html;
  }

  /** JSON-like values: null, String, Boolean, Long, BigDecimal, and Lists and Maps of these. */
  public Map<String, @Nullable Object> data() {
    return data;
  }

  public Map<String, String> headers() {
    return headers;
  }

  public List<Attachment> attachments() {
    return attachments;
  }

  public @Nullable String template() {
    return template;
  }

  public @Nullable Locale locale() {
    return locale;
  }

  public @Nullable String key() {
    return key;
  }

  public @Nullable Duration expiresIn() {
    return expiresIn;
  }

  public @Nullable Instant notBefore() {
    return notBefore;
  }

  /** The values that are meant for the receiver, of the same types as {@link #data()}. */
  public Map<String, @Nullable Object> payload() {
    return payload;
  }

  public Priority priority() {
    return priority;
  }

  public @Nullable String person() {
    return person;
  }

  public @Nullable String about() {
    return about;
  }

  public boolean replaces() {
    return replaces;
  }

  public boolean inOrder() {
    return inOrder;
  }

  /** The bytes of all parts together, with text counted as UTF-8. */
  public int size() {
    if (size == 0) {
      size = MessageLimits.sizeOf(this);
    }
    return size;
  }

  /**
   * Checks the limits that hold for every transport, as {@code send} does.
   *
   * @throws InvalidMessageException naming the first that is broken
   */
  public void validate() {
    if (!valid) {
      MessageLimits.check(this);
      valid = true;
    }
  }

  private static List<String> addresses(String part, String[] recipients) {
    for (String recipient : recipients) {
      if (recipient == null) {
        throw new InvalidMessageException(part + " holds null in place of an address");
      }
    }
    return List.of(recipients);
  }

  /** The share of text and HTML in {@link #size()}. */
  int bodySize() {
    if (bodySize == 0) {
      bodySize =
          (int) Math.min(MessageLimits.bytes(text) + MessageLimits.bytes(html), Integer.MAX_VALUE);
    }
    return bodySize;
  }

  private List<@Nullable Object> parts() {
    return Arrays.asList(
        to,
        cc,
        bcc,
        replyTo,
        subject,
        text,
        html,
        data,
        headers,
        attachments,
        template,
        locale,
        key,
        expiresIn,
        notBefore,
        payload,
        priority,
        person,
        about,
        replaces,
        inOrder);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Message that && parts().equals(that.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    return "Message[" + to.size() + " recipients, " + size() + " bytes]";
  }

  /** Collects the parts of a message. Not thread-safe. A null clears a part. */
  public static final class Builder {
    private List<String> to = List.of();
    private List<String> cc = List.of();
    private List<String> bcc = List.of();
    private @Nullable String replyTo;
    private @Nullable String subject;
    private @Nullable String text;
    private @Nullable String html;
    private final Map<String, @Nullable Object> data = new LinkedHashMap<>();
    private final Map<String, @Nullable Object> payload = new LinkedHashMap<>();
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final List<Attachment> attachments = new ArrayList<>();
    private Priority priority = Priority.NORMAL;
    private @Nullable String person;
    private @Nullable String about;
    private int bodySize;
    private boolean replaces;
    private boolean inOrder;
    private @Nullable String template;
    private @Nullable Locale locale;
    private @Nullable String key;
    private @Nullable Duration expiresIn;
    private @Nullable Instant notBefore;

    private Builder() {}

    /** Replaces the recipients. */
    public Builder to(Collection<String> recipients) {
      to = addresses("to", recipients.toArray(String[]::new));
      return this;
    }

    public Builder cc(String... recipients) {
      return cc(Arrays.asList(recipients));
    }

    public Builder cc(Collection<String> recipients) {
      cc = addresses("cc", recipients.toArray(String[]::new));
      return this;
    }

    public Builder bcc(String... recipients) {
      return bcc(Arrays.asList(recipients));
    }

    public Builder bcc(Collection<String> recipients) {
      bcc = addresses("bcc", recipients.toArray(String[]::new));
      return this;
    }

    public Builder replyTo(@Nullable String address) {
      replyTo = address;
      return this;
    }

    /** A mail's subject, or a push notification's title. One line. */
    public Builder subject(@Nullable String subject) {
      this.subject = subject;
      return this;
    }

    public Builder text(@Nullable String text) {
      this.text = text;
      bodySize = 0;
      return this;
    }

    public Builder html(@Nullable String html) {
      this.html = html;
      bodySize = 0;
      return this;
    }

    /**
     * Adds a value for the template. With no template it goes to the receiver, as {@link
     * #payload(String, Object) payload} does. A value is text, a number, a boolean, null, or a
     * collection, array or map of these. An enum, UUID, URI or {@code java.time} value becomes its
     * text.
     */
    public Builder data(String name, @Nullable Object value) {
      data.put(Objects.requireNonNull(name, "name"), value);
      return this;
    }

    /** Adds each entry as {@link #data(String, Object)} does. */
    public Builder data(Map<String, ? extends @Nullable Object> values) {
      values.forEach(this::data);
      return this;
    }

    /** Drops all data but the values of these names. */
    public Builder keepData(Collection<String> names) {
      data.keySet().retainAll(names);
      return this;
    }

    /** Adds a value for the receiver: push data, or a webhook's JSON. It fills no template. */
    public Builder payload(String name, @Nullable Object value) {
      payload.put(Objects.requireNonNull(name, "name"), value);
      return this;
    }

    /** Adds each entry as {@link #payload(String, Object)} does. */
    public Builder payload(Map<String, ? extends @Nullable Object> values) {
      values.forEach(this::payload);
      return this;
    }

    /** {@link Priority#NORMAL} unless it is set. */
    public Builder priority(Priority priority) {
      this.priority = Objects.requireNonNull(priority, "priority");
      return this;
    }

    /** Names whom it concerns, for history and erasure: an id of up to 200 characters. */
    public Builder person(@Nullable String person) {
      this.person = person == null ? null : Spelling.trim(person);
      return this;
    }

    /** Names its matter, a group of this notifier's messages, in up to 200 characters. */
    public Builder about(@Nullable String about) {
      this.about = about == null ? null : Spelling.trim(about);
      return this;
    }

    /** Cancels the earlier unsent messages with the same {@link #about}, in the same commit. */
    public Builder replaces() {
      replaces = true;
      return this;
    }

    /** Waits until the earlier messages with the same {@link #about} have ended. */
    public Builder inOrder() {
      inOrder = true;
      return this;
    }

    /** Adds a mail or HTTP header. */
    public Builder header(String name, String value) {
      headers.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, "value"));
      return this;
    }

    public Builder attach(Attachment attachment) {
      attachments.add(attachment);
      return this;
    }

    public Builder attach(String name, String contentType, byte[] content) {
      return attach(new Attachment(name, contentType, content));
    }

    /** Names the template that fills the subject, text and HTML from the data. */
    public Builder template(@Nullable String name) {
      template = name;
      return this;
    }

    /** Chooses among a template's translations. */
    public Builder locale(@Nullable Locale locale) {
      this.locale = locale;
      return this;
    }

    /** An idempotency key: for 24 hours, a repeat returns the first id and sends nothing. */
    public Builder key(@Nullable String key) {
      this.key = key;
      return this;
    }

    /** No attempt starts later than this after {@code send}. */
    public Builder expiresIn(@Nullable Duration expiresIn) {
      this.expiresIn = expiresIn;
      return this;
    }

    /** No attempt starts before this. The message holds its slot while it waits. */
    public Builder notBefore(@Nullable Instant notBefore) {
      this.notBefore = notBefore;
      return this;
    }

    /**
     * Makes the message.
     *
     * @throws InvalidMessageException if the data is too deep or too large, or has a value of a
     *     type that {@link #data(String, Object)} does not list
     */
    public Message build() {
      return new Message(this);
    }
  }
}
