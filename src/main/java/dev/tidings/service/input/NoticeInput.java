package dev.tidings.service.input;

import dev.tidings.Person;
import dev.tidings.Telling;
import dev.tidings.manage.LocaleText;
import dev.tidings.manage.TimeText;
import dev.tidings.service.Problem;
import dev.tidings.text.Spelling;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a notice for people of parsed JSON. */
public final class NoticeInput {
  private static final List<String> PERSON_FIELDS =
      List.of("id", "addresses", "locale", "zone", "quiet", "muted");

  private NoticeInput() {}

  public static Telling telling(String name, @Nullable Object json) {
    Fields fields =
        Fields.ofBody(json, "person", "data", "key", "about", "replaces", "payload", "attachments");
    Telling telling =
        Telling.of(name, fields.entries("data"))
            .to(people(fields.items("person")))
            .key(fields.text("key").orElse(null))
            .about(fields.trimmed("about").orElse(null));
    return withParts(fields.flag("replaces") ? telling.replaces() : telling, fields);
  }

  /** For one person only, since the answer repeats the content for each. */
  public static Telling preview(String name, @Nullable Object json) {
    Telling telling = telling(name, json);
    if (telling.people().size() > 1) {
      throw Problem.badRequest("A preview is for one person");
    }
    return telling;
  }

  private static Telling withParts(Telling bare, Fields fields) {
    Map<String, @Nullable Object> payload = fields.entries("payload");
    List<?> attachments = fields.items("attachments");
    // Each addition copies the whole, so an absurd number of them is refused first.
    if (payload.size() + attachments.size() > MessageInput.MAX_BATCH) {
      throw new Problem(
          Problem.Kind.TOO_LARGE,
          "A notice can have " + MessageInput.MAX_BATCH + " payload values and attachments");
    }
    Telling telling = bare;
    for (Map.Entry<String, @Nullable Object> value : payload.entrySet()) {
      telling = telling.payload(value.getKey(), value.getValue());
    }
    for (Object attachment : attachments) {
      telling = telling.attach(MessageInput.attachment(attachment));
    }
    return telling;
  }

  private static List<Person> people(List<?> items) {
    if (items.isEmpty()) {
      throw Problem.badRequest("person is required");
    }
    return items.size() == 1
        ? List.of(person(items.get(0)))
        : MessageInput.each("Person", items, NoticeInput::person);
  }

  private static Person person(@Nullable Object json) {
    Fields fields = new Fields("person", json, PERSON_FIELDS);
    Person.Builder person =
        Person.of(
            fields.trimmed("id").orElseThrow(() -> Problem.badRequest("A person needs an id")));
    fields
        .entries("addresses")
        .forEach(
            (notifier, given) -> {
              String field = "addresses." + Spelling.oneLine(notifier, Fields.SHOWN_NAME);
              person.at(
                  notifier,
                  MessageInput.addresses(field, given == null ? List.of() : Fields.itemsOf(given)));
            });
    fields.trimmed("locale").map(LocaleText::locale).ifPresent(person::locale);
    fields.trimmed("zone").map(TimeText::zone).ifPresent(person::zone);
    fields
        .filled("quiet")
        .ifPresent(hours -> setQuiet(person, new Fields("quiet", hours, List.of("from", "until"))));
    fields
        .items("muted")
        .forEach(
            item -> person.muting(Spelling.trim(Fields.text("muted", item)).split("[,;\\h]+")));
    return person.build();
  }

  private static void setQuiet(Person.Builder person, Fields hours) {
    if (hours.filled("from").isPresent() || hours.filled("until").isPresent()) {
      person.quiet(
          TimeText.timeOfDay("quiet.from", hours.trimmed("from").orElse("")),
          TimeText.timeOfDay("quiet.until", hours.trimmed("until").orElse("")));
    }
  }
}
