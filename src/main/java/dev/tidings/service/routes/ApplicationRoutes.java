package dev.tidings.service.routes;

import static dev.tidings.service.access.Role.ADMIN;
import static dev.tidings.service.access.Role.VIEWER;
import static dev.tidings.service.routes.Reply.ok;

import dev.tidings.service.access.Caller;
import java.util.List;

/** What concerns the application as a whole. */
final class ApplicationRoutes {
  static final List<Route> ALL =
      List.of(
          Route.of("GET /session", VIEWER, ApplicationRoutes::session).openToSenders(),
          Route.of("GET /audit", ADMIN, ApplicationRoutes::audit),
          Route.of("GET /environment", VIEWER, call -> ok(call.administration().environment())),
          Route.of("POST /environment/adopt", ADMIN, ApplicationRoutes::adopt),
          Route.of("GET /encryption", VIEWER, call -> ok(call.administration().encryption())));

  private ApplicationRoutes() {}

  private static Reply adopt(Call call) {
    call.administration().adoptEnvironment(call.actor());
    return ok(call.administration().environment());
  }

  private static Reply audit(Call call) {
    return ok(
        call.administration().audit(call.after(), call.limit(), call.query("filter").orElse("")));
  }

  private static Reply session(Call call) {
    Caller caller = call.caller();
    return ok(
        new Json()
            .with("user", caller.name())
            .with("role", caller.role())
            .with("login", caller.login())
            .with("app", call.administration().appName()));
  }
}
