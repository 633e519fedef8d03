package dev.tidings.service.routes;

import static dev.tidings.service.access.Role.ADMIN;
import static dev.tidings.service.access.Role.SUPPORT;
import static dev.tidings.service.access.Role.VIEWER;
import static dev.tidings.service.routes.Reply.accepted;
import static dev.tidings.service.routes.Reply.ok;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters;
import dev.tidings.DeadLetters.Job;
import dev.tidings.HistoryEntry;
import dev.tidings.service.Problem;
import dev.tidings.service.input.FilterInput;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What has failed for good: dead letters, singly or by a job, and the events that observers threw
 * on.
 */
final class DeadLetterRoutes {
  private static final String LETTERS = " /notifiers/{name}/dead-letters";
  private static final String EVENTS = " /notifiers/{name}/failed-events";
  private static final String NO_LETTER = "There is no dead letter with that id";

  static final List<Route> ALL =
      List.of(
          Route.of("GET" + LETTERS, VIEWER, DeadLetterRoutes::list),
          Route.of("GET" + LETTERS + "/causes", VIEWER, call -> ok(call.letters().causes())),
          Route.of("POST" + LETTERS + "/replay", SUPPORT, DeadLetterRoutes::replayAll),
          Route.of("GET" + LETTERS + "/job", VIEWER, DeadLetterRoutes::lastJob),
          Route.of("POST" + LETTERS + "/job/replay", SUPPORT, it -> start(it, Job.Action.REPLAY)),
          Route.of("POST" + LETTERS + "/job/discard", ADMIN, it -> start(it, Job.Action.DISCARD)),
          Route.of("DELETE" + LETTERS + "/job", SUPPORT, DeadLetterRoutes::stop),
          Route.of("GET" + LETTERS + "/{id}", SUPPORT, DeadLetterRoutes::show),
          Route.of("POST" + LETTERS + "/{id}/replay", SUPPORT, DeadLetterRoutes::replay),
          Route.of("DELETE" + LETTERS + "/{id}", ADMIN, DeadLetterRoutes::discard),
          Route.of("GET" + EVENTS, VIEWER, call -> ok(call.notifier().failedEvents(call.limit()))),
          Route.of("POST" + EVENTS + "/replay", SUPPORT, DeadLetterRoutes::replayEvents),
          Route.of("DELETE" + EVENTS + "/{id}", ADMIN, DeadLetterRoutes::discardEvent));

  private DeadLetterRoutes() {}

  private static Reply list(Call call) {
    DeadLetters.Page page = call.letters().list(call.after(), call.limit());
    return ok(Json.fields(page).with("items", documents(page.items(), call)));
  }

  private static Reply replayAll(Call call) {
    DeadLetters letters = call.letters();
    if (!call.filter(FilterInput::deadLetters).equals(DeadLetters.Filter.ALL)) {
      throw Problem.badRequest("This replays every cause and time; job/replay takes a filter");
    }
    int replayed = letters.replayAll();
    int remaining = call.notifier().view().deadLetters();
    return accepted(new Json().with("replayed", replayed).with("remaining", remaining));
  }

  private static Reply lastJob(Call call) {
    return ok(new Json().with("job", call.letters().job().map(DeadLetterRoutes::job).orElse(null)));
  }

  private static Reply start(Call call, Job.Action action) {
    DeadLetters.Filter filter =
        call.filter(
            body -> {
              if (body == null && action == Job.Action.DISCARD) {
                throw Problem.badRequest("A discard needs a filter as its body; {} picks all");
              }
              return FilterInput.deadLetters(body);
            });
    return accepted(job(call.letters().start(action, filter)));
  }

  private static Reply stop(Call call) {
    if (!call.letters().stopJob()) {
      throw new Problem(Problem.Kind.CONFLICT, "No job is running");
    }
    return ok(job(call.letters().job().orElseThrow()));
  }

  private static Reply show(Call call) {
    DeadLetters letters = call.letters();
    DeadLetter letter = letters.find(call.id()).orElseThrow(() -> Problem.notFound(NO_LETTER));
    Json document = documents(List.of(letter), call).get(0);
    return ok(document.withAny("message", letters.message(call.id()).orElse(null)));
  }

  private static Reply replay(Call call) {
    return accepted(Json.id(call.id())).ifFound(call.letters().replay(call.id()), NO_LETTER);
  }

  private static Reply discard(Call call) {
    return Reply.DONE.ifFound(call.letters().discard(call.id()), NO_LETTER);
  }

  private static Reply replayEvents(Call call) {
    return accepted(new Json().with("replayed", call.notifier().replayEvents(call.actor())));
  }

  private static Reply discardEvent(Call call) {
    boolean found = call.notifier().discardEvent(call.id(), call.actor());
    return Reply.DONE.ifFound(found, "There is no failed event with that id");
  }

  private static Json job(Job job) {
    return Json.fields(job, job.filter()).without("filter");
  }

  private static List<Json> documents(List<DeadLetter> letters, Call call) {
    Map<String, HistoryEntry> entries =
        call.history().find(letters.stream().map(DeadLetter::id).toList());
    return letters.stream().map(it -> letter(it, entries.get(it.id()))).toList();
  }

  /** Whom it was for comes from its entry, while history keeps that. */
  private static Json letter(DeadLetter letter, @Nullable HistoryEntry entry) {
    return Json.fields(letter)
        .with("to", entry == null ? List.of() : entry.to())
        .with("person", entry == null ? null : entry.person())
        .with("about", entry == null ? null : entry.about());
  }
}
