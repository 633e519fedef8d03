package dev.tidings.service.routes;

import dev.tidings.service.Problem;
import jakarta.json.JsonValue;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/** A route's answer, with a document or none. */
public record Reply(int status, @Nullable JsonValue document) {
  static final Reply DONE = new Reply(HttpServletResponse.SC_NO_CONTENT, null);

  static Reply ok(Object document) {
    return new Reply(HttpServletResponse.SC_OK, Json.of(document));
  }

  static Reply created(Object document) {
    return new Reply(HttpServletResponse.SC_CREATED, Json.of(document));
  }

  static Reply accepted(Object document) {
    return new Reply(HttpServletResponse.SC_ACCEPTED, Json.of(document));
  }

  /** This answer, or else a 404 with that text. */
  Reply ifFound(boolean found, String missing) {
    if (!found) {
      throw Problem.notFound(missing);
    }
    return this;
  }
}
