package dev.tidings.service.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.DeadLetters;
import dev.tidings.manage.Administration;
import dev.tidings.manage.CallerTrace;
import dev.tidings.manage.ManagedHistory;
import dev.tidings.manage.ManagedNotices;
import dev.tidings.manage.ManagedNotifier;
import dev.tidings.service.Problem;
import dev.tidings.service.access.Caller;
import dev.tidings.service.input.FilterInput;
import dev.tidings.service.input.RequestBodies;
import dev.tidings.text.Cursor;
import dev.tidings.text.Spelling;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One request, as a route sees it.
 *
 * @param path has a group for each of the route's variables
 */
record Call(
    Administration administration,
    Caller caller,
    Matcher path,
    HttpServletRequest request,
    RequestBodies bodies) {
  private static final int DEFAULT_LIMIT = 50;

  String name() {
    return path.group("name");
  }

  String id() {
    return Spelling.trim(path.group("id"));
  }

  String actor() {
    return caller.actor();
  }

  ManagedNotifier notifier() {
    return administration.notifier(name());
  }

  DeadLetters letters() {
    return notifier().deadLetters(actor());
  }

  ManagedHistory history() {
    return administration.history();
  }

  ManagedNotices notices() {
    return administration.notices();
  }

  /** Gives the parsed body to {@code use}; null if there is none. */
  <T> T body(Function<@Nullable Object, T> use) {
    return bodies.read(request, use);
  }

  /**
   * Like {@link #body}, where no body means everything. A filter that is put in the URL by mistake
   * must not be passed over.
   */
  <T> T filter(Function<@Nullable Object, T> use) {
    if (!Objects.requireNonNullElse(request.getQueryString(), "").isEmpty()) {
      throw Problem.badRequest("This takes no parameters in the URL; a filter goes in a JSON body");
    }
    return body(use);
  }

  /** Like {@link #body}, for work that sends: the caller's trace goes on into each attempt. */
  <T> T traced(Function<@Nullable Object, T> use) {
    return CallerTrace.within(request::getHeader, () -> body(use));
  }

  @Nullable String after() {
    return Problem.unlessValid(() -> query("after").map(Cursor::parse)).orElse(null);
  }

  int limit() {
    return query("limit").map(FilterInput::limit).orElse(DEFAULT_LIMIT);
  }

  /** Not by {@code getParameter}, for which each server treats a malformed query in its own way. */
  Optional<String> query(String name) {
    try {
      return Stream.of(Objects.requireNonNullElse(request.getQueryString(), "").split("&"))
          .filter(pair -> pair.startsWith(name + "="))
          .map(pair -> Spelling.trim(URLDecoder.decode(pair.substring(name.length() + 1), UTF_8)))
          .filter(value -> !value.isEmpty())
          .findFirst();
    } catch (IllegalArgumentException e) {
      throw Problem.badRequest(name + " in the URL has a % that starts no escape");
    }
  }
}
