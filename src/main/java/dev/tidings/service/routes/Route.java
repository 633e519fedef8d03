package dev.tidings.service.routes;

import dev.tidings.service.Problem;
import dev.tidings.service.access.Role;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * One operation of the API.
 *
 * @param path below {@code api}, with variables such as <code>{name}</code>
 * @param pattern the same, with a group for each variable
 * @param least the lowest role of a person that may use it
 * @param forSenders whether the send token may use it too
 */
public record Route(
    String method,
    String path,
    Pattern pattern,
    Role least,
    boolean forSenders,
    Function<Call, Reply> handler) {

  /** From a request line such as {@code GET /notifiers}. */
  static Route of(String request, Role least, Function<Call, Reply> handler) {
    String[] parts = request.split(" ", 2);
    Pattern pattern = Pattern.compile(parts[1].replaceAll("\\{(\\w+)}", "(?<$1>[^/]+)") + "/?");
    return new Route(parts[0], parts[1], pattern, least, false, handler);
  }

  Route openToSenders() {
    return new Route(method, path, pattern, least, true, handler);
  }

  /** Runs the handler, if the caller may use it. */
  Reply answer(Call call) {
    Role role = call.caller().role();
    if (role == Role.SENDER && !forSenders) {
      throw new Problem(
          Problem.Kind.FORBIDDEN,
          "This needs the admin token; the send token may only send, report, ask about a message and cancel a notice");
    } else if (role != Role.SENDER && !role.includes(least)) {
      throw new Problem(Problem.Kind.FORBIDDEN, "This needs the role " + least.inServer());
    }
    return handler.apply(call);
  }
}
