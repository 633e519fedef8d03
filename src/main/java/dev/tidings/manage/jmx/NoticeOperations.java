package dev.tidings.manage.jmx;

import static dev.tidings.manage.jmx.JmxUser.actor;
import static dev.tidings.manage.jmx.OpenBean.given;
import static javax.management.openmbean.SimpleType.INTEGER;

import dev.tidings.Cancellation;
import dev.tidings.Message;
import dev.tidings.Notices;
import dev.tidings.Person;
import dev.tidings.Telling;
import dev.tidings.manage.ManagedNotices;
import dev.tidings.manage.NoticeView;
import dev.tidings.text.LocaleText;
import dev.tidings.text.Spelling;
import dev.tidings.text.TimeText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An application's notices as JMX operations. */
record NoticeOperations(ManagedNotices notices) {

  static final Table<Cancellation> CANCELLATIONS =
      new Table<Cancellation>("Cancellation", "What a cancel did")
          .column("cancelled", INTEGER, "How many will never be sent", Cancellation::cancelled)
          .column("tooLate", INTEGER, "How many were being sent, or had ended", it -> it.tooLate());
  private static final Table<NoticeView> NOTICES =
      new Table<NoticeView>("Notice", "An event that people are told of")
          .text("name", "Its name", NoticeView::name)
          .text("settings", "Its settings in force", it -> it.masked().settings())
          .text("configured", "What resetNotice goes back to", it -> it.masked().configured());
  private static final Table<Numbered> STEPS =
      new Table<Numbered>("NoticeStep", "A message that a person would get")
          .column("number", INTEGER, "Its place in the route", Numbered::number)
          .text("notifier", "What sends it", it -> it.step.notifier())
          .text("to", "The address", it -> it.step.to())
          .text("at", "When it goes, in UTC", it -> it.step.at())
          .text(
              "onlyIfUndelivered",
              "The notifiers that must fail first",
              it -> it.step.onlyIfUndelivered())
          .text("skipped", "Why it sends nothing", it -> it.step.skipped())
          .text("subject", "Its subject", it -> it.message().map(Message::subject).orElse(null))
          .text("text", "Its text", it -> it.message().map(Message::text).orElse(null));

  private record Numbered(int number, Notices.Step step) {
    Optional<Message> message() {
      return Optional.ofNullable(step.message());
    }
  }

  void declareOn(OpenBean bean) {
    bean.table("Notices", "The notices, with their routes", NOTICES, notices::all);
    bean.action(
            "setNotice",
            "Changes a notice's settings, all or none. They hold across restarts until reset")
        .parameter("name", "The notice's name")
        .parameter("settings", "For example: Route=push else sms; Priority=urgent")
        .runs(it -> notices.set(it.get(0), Assignments.parse(it.get(1)), actor()));
    bean.action("resetNotice", "Goes back to a notice's configured settings")
        .parameter("name", "The notice's name")
        .runs(it -> notices.reset(it.get(0), actor()));
    bean.action("cancelNotice", "Cancels a notice's unsent messages")
        .parameter("id", "What tell returned")
        .row(CANCELLATIONS, it -> notices.cancel(it.get(0), actor()));
    bean.query("previewNotice", "Shows what a person would get, and when. It sends nothing")
        .parameter("name", "The notice's name")
        .parameter(
            "person",
            "For example: sms=+12025550100; locale=de; zone=Europe/Berlin; quiet=22:00-08:00; muted=mail")
        .parameter("data", "Empty, or for example: payee=Acme; amount=12.50")
        .rows(STEPS, it -> preview(it.get(0), it.get(1), given(it.get(2))));
  }

  private List<Numbered> preview(String name, String person, @Nullable String data) {
    List<Notices.Step> steps =
        notices.preview(
            Telling.of(name, data == null ? Map.of() : Assignments.parse(data)).to(person(person)));
    return IntStream.range(0, steps.size())
        .mapToObj(i -> new Numbered(i + 1, steps.get(i)))
        .toList();
  }

  /** Any other name is a notifier's, with an address. */
  private static Person person(String typed) {
    Person.Builder person = Person.of("preview");
    Assignments.parse(typed)
        .forEach(
            (name, value) -> {
              switch (Spelling.fold(name)) {
                case "locale" -> person.locale(LocaleText.locale(value));
                case "zone" -> person.zone(TimeText.zone(value));
                case "muted" -> person.muting(value.split("[,;\\h]+"));
                case "quiet" -> {
                  String[] times = value.split("\\p{Pd}", 2);
                  person.quiet(
                      TimeText.timeOfDay("The start of quiet", times[0]),
                      TimeText.timeOfDay("The end of quiet", times.length > 1 ? times[1] : ""));
                }
                default -> person.at(name, value);
              }
            });
    return person.build();
  }
}
