package dev.tidings.service.routes;

import dev.tidings.manage.Administration;
import dev.tidings.service.Problem;
import dev.tidings.service.access.Caller;
import dev.tidings.service.input.RequestBodies;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** The table of all routes, and the way from a request to its route. */
public final class Routes {
  /**
   * A fixed segment goes before a variable one, since an opening brace sorts after every letter.
   */
  public static final List<Route> ALL =
      Stream.of(
              ApplicationRoutes.ALL,
              MessageRoutes.ALL,
              NotifierRoutes.ALL,
              DeadLetterRoutes.ALL,
              HistoryRoutes.ALL,
              NoticeRoutes.ALL)
          .flatMap(List::stream)
          .sorted(Comparator.comparing(Route::path))
          .toList();

  private final RequestBodies bodies = new RequestBodies();
  private final Administration administration;

  public Routes(Administration administration) {
    this.administration = administration;
  }

  /** Answers a request for a decoded path below {@code api}, which may end in a slash. */
  public Reply answer(
      Caller caller, String path, HttpServletRequest request, HttpServletResponse response) {
    String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
    Set<String> allowed = new TreeSet<>();
    for (Route route : ALL) {
      Matcher match = route.pattern().matcher(path);
      if (match.matches()) {
        if (route.method().equals(method)) {
          return route.answer(new Call(administration, caller, match, request, bodies));
        }
        allowed.add(route.method());
      }
    }
    throw allowed.isEmpty()
        ? Problem.noSuchPath()
        : Problem.wrongMethod(response, String.join(", ", allowed));
  }
}
