package dev.tidings.service.routes;

import static dev.tidings.service.access.Role.ADMIN;
import static dev.tidings.service.access.Role.SUPPORT;
import static dev.tidings.service.access.Role.VIEWER;
import static dev.tidings.service.routes.Reply.accepted;
import static dev.tidings.service.routes.Reply.ok;

import dev.tidings.Notices;
import dev.tidings.Telling;
import dev.tidings.manage.NoticeView;
import dev.tidings.service.Problem;
import dev.tidings.service.access.Role;
import dev.tidings.service.input.Fields;
import dev.tidings.service.input.FilterInput;
import dev.tidings.service.input.NoticeInput;
import dev.tidings.service.input.SettingsInput;
import dev.tidings.text.Spelling;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Tells people of notices, and shows, changes and previews their routes. */
final class NoticeRoutes {
  private static final DateTimeFormatter LOCAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss VV", Locale.ROOT);

  static final List<Route> ALL =
      List.of(
          Route.of("POST /notices/{name}", ADMIN, NoticeRoutes::tell).openToSenders(),
          Route.of("DELETE /notices/{name}/{id}", SUPPORT, NoticeRoutes::cancel).openToSenders(),
          Route.of("POST /notices/{name}/{id}/cancel", SUPPORT, NoticeRoutes::cancelFor),
          Route.of("POST /notice-cancellations", SUPPORT, NoticeRoutes::cancelAbout)
              .openToSenders(),
          Route.of("POST /unsubscribe-tokens", ADMIN, NoticeRoutes::verify).openToSenders(),
          Route.of("GET /notices", VIEWER, NoticeRoutes::list),
          Route.of("GET /notices/{name}", VIEWER, call -> ok(shown(named(call), call))),
          Route.of("PATCH /notices/{name}", ADMIN, NoticeRoutes::set),
          Route.of("POST /notices/{name}/reset", ADMIN, NoticeRoutes::reset),
          Route.of("POST /notices/{name}/preview", SUPPORT, NoticeRoutes::preview));

  private NoticeRoutes() {}

  private static Reply tell(Call call) {
    String name = named(call).name();
    Notices.Told told =
        call.traced(json -> call.notices().sender().tell(NoticeInput.telling(name, json)));
    return accepted(Json.id(told.id()).withAny("unreached", told.unreached()));
  }

  private static Reply cancel(Call call) {
    named(call);
    return call.caller().role() == Role.SENDER
        ? ok(call.notices().sender().cancel(call.id()))
        : ok(call.notices().cancel(call.id(), call.actor()));
  }

  private static Reply cancelFor(Call call) {
    named(call);
    String person = call.body(json -> Fields.ofBody(json, "person").required("person"));
    // A blank id would fit all of the person's messages.
    if (call.id().isEmpty() || call.id().length() > Spelling.MAX_LINE) {
      throw MessageRoutes.unknownId();
    }
    return ok(call.notices().cancelFor(call.id(), person, call.actor()));
  }

  private static Reply cancelAbout(Call call) {
    String about = call.body(FilterInput::about);
    return call.caller().role() == Role.SENDER
        ? ok(call.notices().sender().cancelAbout(about))
        : ok(call.notices().cancelAbout(about, call.actor()));
  }

  private static Reply verify(Call call) {
    String token = call.body(json -> Fields.ofBody(json, "token").required("token"));
    Optional<Notices.Subscription> found = call.notices().sender().verify(token);
    return ok(found.orElseThrow(() -> Problem.notFound("The token is not valid")));
  }

  private static Reply list(Call call) {
    return ok(call.notices().all().stream().map(it -> shown(it, call)).toList());
  }

  private static Reply set(Call call) {
    String name = named(call).name();
    return ok(call.notices().set(name, call.body(SettingsInput::settings), call.actor()));
  }

  private static Reply reset(Call call) {
    return ok(call.notices().reset(named(call).name(), call.actor()));
  }

  private static Reply preview(Call call) {
    String name = named(call).name();
    return call.body(
        json -> {
          Telling telling = NoticeInput.preview(name, json);
          DateTimeFormatter local = LOCAL.withZone(telling.people().get(0).zone());
          Function<Notices.Step, Json> step =
              it -> Json.fields(it).with("localTime", local.format(it.at()));
          return ok(new Json().with("steps", call.notices().preview(telling), step));
        });
  }

  private static NoticeView named(Call call) {
    return call.notices().all().stream()
        .filter(notice -> notice.name().equals(call.name()))
        .findFirst()
        .orElseThrow(() -> Problem.notFound("There is no notice of that name"));
  }

  /** Only those who may edit a setting see all of it. */
  private static NoticeView shown(NoticeView notice, Call call) {
    return call.caller().role() == ADMIN ? notice : notice.masked();
  }
}
