package dev.tidings.service.routes;

import static dev.tidings.service.access.Role.ADMIN;
import static dev.tidings.service.access.Role.SUPPORT;
import static dev.tidings.service.access.Role.VIEWER;
import static dev.tidings.service.routes.Reply.accepted;
import static dev.tidings.service.routes.Reply.ok;

import dev.tidings.manage.ManagedNotifier;
import dev.tidings.manage.NotifierView;
import dev.tidings.manage.Trends;
import dev.tidings.service.Problem;
import dev.tidings.service.input.Fields;
import dev.tidings.service.input.SettingsInput;
import java.util.List;
import java.util.function.BiConsumer;

/** Shows and changes notifiers. A change is answered with the notifier as it then is. */
final class NotifierRoutes {
  private static final String ONE = " /notifiers/{name}";
  private static final String NO_INBOX =
      "The notifier's Transport is not inbox, and tidings.OnlyTo is not set";

  static final List<Route> ALL =
      List.of(
          Route.of("GET /notifiers", VIEWER, NotifierRoutes::list),
          Route.of("GET" + ONE, VIEWER, call -> ok(document(call.notifier()))),
          Route.of("GET" + ONE + "/trend", VIEWER, NotifierRoutes::trend),
          Route.of("GET" + ONE + "/inbox", SUPPORT, NotifierRoutes::inbox),
          Route.of("PUT" + ONE, ADMIN, NotifierRoutes::add),
          Route.of("PATCH" + ONE, ADMIN, NotifierRoutes::set),
          Route.of("DELETE" + ONE, ADMIN, NotifierRoutes::remove),
          Route.of("POST" + ONE + "/reset", ADMIN, call -> change(call, ManagedNotifier::reset)),
          Route.of("POST" + ONE + "/pause", ADMIN, call -> change(call, ManagedNotifier::pause)),
          Route.of("POST" + ONE + "/resume", ADMIN, call -> change(call, ManagedNotifier::resume)),
          Route.of("POST" + ONE + "/test", ADMIN, NotifierRoutes::test));

  private NotifierRoutes() {}

  private static Reply list(Call call) {
    return ok(call.administration().notifiers().stream().map(NotifierRoutes::document).toList());
  }

  private static Reply trend(Call call) {
    return ok(
        new Json()
            .with("now", System.currentTimeMillis())
            .with("stepMillis", Trends.STEP_MILLIS)
            .with("samples", call.administration().trend(call.name())));
  }

  private static Reply inbox(Call call) {
    int limit = call.limit();
    List<?> all = call.notifier().inbox(call.actor()).orElseThrow(() -> Problem.notFound(NO_INBOX));
    return ok(all.stream().limit(limit).toList());
  }

  private static Reply add(Call call) {
    call.administration().add(call.name(), call.body(SettingsInput::settings), call.actor());
    return Reply.created(document(call.notifier()));
  }

  private static Reply set(Call call) {
    return change(call, (it, actor) -> it.set(call.body(SettingsInput::settings), actor));
  }

  private static Reply remove(Call call) {
    call.administration().remove(call.name(), call.actor());
    return Reply.DONE;
  }

  private static Reply test(Call call) {
    ManagedNotifier notifier = call.notifier();
    String to = call.body(json -> Fields.ofBody(json, "to").trimmed("to").orElse(""));
    return accepted(Json.id(notifier.sendTest(to, call.actor())));
  }

  private static Reply change(Call call, BiConsumer<ManagedNotifier, String> change) {
    ManagedNotifier notifier = call.notifier();
    change.accept(notifier, call.actor());
    return ok(document(notifier));
  }

  private static Json document(ManagedNotifier notifier) {
    NotifierView view = notifier.view();
    return Json.fields(view)
        .without("maxQueueSize")
        .with("state", view.state().kind())
        .with("stateReason", view.state().why())
        .with("failingSince", view.state().failingSince());
  }
}
