package dev.tidings;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One notice, whom to tell of it, and what else goes with it. Immutable. */
public final class Telling {
  /** The most people that one call can tell. */
  public static final int MAX_PEOPLE = 100_000;

  private final String name;
  private final @Nullable Record notice;
  private final List<Person> people;
  private final Message parts;

  private Telling(String name, @Nullable Record notice, List<Person> people, Message parts) {
    this.name = name;
    this.notice = notice;
    this.people = people;
    this.parts = parts;
  }

  /** Throws {@link InvalidMessageException} unless the record has a {@link Notice}. */
  public static Telling of(Record notice) {
    Notice annotation = notice.getClass().getAnnotation(Notice.class);
    if (annotation == null) {
      throw new InvalidMessageException(notice.getClass().getName() + " has no @Notice");
    }
    return new Telling(annotation.value(), notice, List.of(), NoticeData.of(notice));
  }

  /** Names a notice that is configured. It needs no record. */
  public static Telling of(String name, Map<String, ? extends @Nullable Object> data) {
    return new Telling(name, null, List.of(), Message.builder().data(data).build());
  }

  /** Sets whom to tell, in place of anyone set before. */
  public Telling to(Person... people) {
    return to(Arrays.asList(people));
  }

  public Telling to(Collection<Person> people) {
    if (people.size() > MAX_PEOPLE) {
      throw new InvalidMessageException(
          "The notice is for " + people.size() + " people; the limit is " + MAX_PEOPLE);
    }
    return new Telling(name, notice, List.copyOf(people), parts);
  }

  /**
   * Within 24 hours, a repeat of this key for this notice returns the first id and sends nothing.
   */
  public Telling key(@Nullable String key) {
    return with(parts.toBuilder().key(key));
  }

  /** Names the matter that it belongs to. */
  public Telling about(@Nullable String about) {
    return with(parts.toBuilder().about(about));
  }

  /** Cancels the unsent messages of earlier notices with the same name and matter. */
  public Telling replaces() {
    return with(parts.toBuilder().replaces());
  }

  /** Adds a value for the receivers of push and webhooks. */
  public Telling payload(String name, @Nullable Object value) {
    return with(parts.toBuilder().payload(name, value));
  }

  /** Adds each entry as {@link #payload(String, Object)} does. */
  public Telling payload(Map<String, ? extends @Nullable Object> values) {
    return with(parts.toBuilder().payload(values));
  }

  /** Adds a file for the steps that send mail. */
  public Telling attach(Attachment attachment) {
    return with(parts.toBuilder().attach(attachment));
  }

  public String name() {
    return name;
  }

  /** The record that it was made of, if any. */
  public @Nullable Record notice() {
    return notice;
  }

  public List<Person> people() {
    return people;
  }

  /** Its data, key, matter, payload and attachments, as a message with no recipient. */
  public Message parts() {
    return parts;
  }

  @Override
  public String toString() {
    return "Telling[" + name + ", " + people.size() + " people]";
  }

  private Telling with(Message.Builder changed) {
    return new Telling(name, notice, people, changed.build());
  }
}
