package dev.tidings.service.input;

import dev.tidings.Arrival;
import dev.tidings.DeadLetters;
import dev.tidings.History;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.service.Problem;
import dev.tidings.spi.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes searches and filters of parsed JSON. */
public final class FilterInput {
  private static final Setting<Integer> LIMIT = Setting.integer("limit", 1, HistoryQuery.MAX_LIMIT);

  /**
   * A search of the history.
   *
   * @param any a text that an address, person, matter or id must fit, besides the query
   */
  public record Search(HistoryQuery query, Optional<String> any) {}

  private FilterInput() {}

  public static Search search(@Nullable Object json) {
    Fields fields =
        Fields.ofBody(
            json,
            "to",
            "person",
            "about",
            "noticeId",
            "any",
            "notifier",
            "state",
            "arrival",
            "since",
            "until",
            "after",
            "limit");
    Optional<String> any = fields.trimmed("any");
    if (any.isPresent()
        && Stream.of("to", "person", "about", "noticeId")
            .anyMatch(it -> fields.filled(it).isPresent())) {
      throw Problem.badRequest("any stands for to, person, about and noticeId, so leave those out");
    }
    HistoryQuery query =
        Problem.unlessValid(
            () ->
                new HistoryQuery(
                    fields.trimmed("to").orElse(null),
                    fields.trimmed("person").orElse(null),
                    fields.trimmed("about").orElse(null),
                    fields.trimmed("noticeId").orElse(null),
                    fields.trimmed("notifier").map(it -> it.toLowerCase(Locale.ROOT)).orElse(null),
                    fields.choice("state", MessageState.values()).orElse(null),
                    fields.moment("since").orElse(null),
                    fields.moment("until").orElse(null),
                    fields.trimmed("after").orElse(null),
                    fields
                        .filled("limit")
                        .map(it -> limit(SettingsInput.scalar("limit", it)))
                        .orElse(HistoryQuery.all().limit()),
                    fields.choice("arrival", Arrival.State.values()).orElse(null)));
    return new Search(query, any);
  }

  /** A search that says whose messages, or which, so that a slip does not send everything again. */
  public static HistoryQuery resend(@Nullable Object json) {
    Search search = search(json);
    HistoryQuery it = search.query();
    if (search.any().isPresent()) {
      throw Problem.badRequest("A resend does not take any; give to, person, about or noticeId");
    } else if (Stream.of(it.to(), it.person(), it.about(), it.noticeId(), it.since())
        .allMatch(Objects::isNull)) {
      throw Problem.badRequest("A resend needs to, person, about, noticeId or since");
    }
    return it;
  }

  public static History.Who who(@Nullable Object json) {
    Fields fields = Fields.ofBody(json, "person", "to");
    List<String> to = MessageInput.addresses("to", fields.items("to"));
    Optional<String> person = fields.trimmed("person");
    if (to.size() + person.stream().count() != 1) {
      throw Problem.badRequest("Name whom to forget: either person, or one address in to");
    }
    return Problem.unlessValid(
        () -> person.map(History.Who::person).orElseGet(() -> History.Who.address(to.get(0))));
  }

  /** A blank cause is refused, where another blank field is absent: it would pick every letter. */
  public static DeadLetters.Filter deadLetters(@Nullable Object json) {
    Fields fields = Fields.ofBody(json, "cause", "exact", "since", "until", "to", "person");
    return Problem.unlessValid(
        () ->
            new DeadLetters.Filter(
                fields.text("cause").map(it -> Fields.line("cause", it)).orElse(null),
                fields.moment("since").orElse(null),
                fields.moment("until").orElse(null),
                fields.flag("exact"),
                fields.text("to").orElse(null),
                fields.text("person").orElse(null)));
  }

  /** The size of a page. */
  public static int limit(String text) {
    return LIMIT.parse(LIMIT.name(), text);
  }

  /** The matter to cancel. */
  public static String about(@Nullable Object json) {
    String about = Fields.ofBody(json, "about").required("about");
    Message.builder().about(about).build().validate();
    return about;
  }
}
