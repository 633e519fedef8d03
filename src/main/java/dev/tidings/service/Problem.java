package dev.tidings.service;

import jakarta.servlet.http.HttpServletResponse;
import java.util.function.Supplier;

/** A refusal, whose text is fit to show to the caller. */
public final class Problem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The HTTP statuses that the service refuses with. */
  public enum Kind {
    BAD_REQUEST(400, "Bad Request"),
    UNAUTHORIZED(401, "Unauthorized"),
    FORBIDDEN(403, "Forbidden"),
    NOT_FOUND(404, "Not Found"),
    WRONG_METHOD(405, "Method Not Allowed"),
    CONFLICT(409, "Conflict"),
    TOO_LARGE(413, "Request Entity Too Large"),
    UNSUPPORTED_TYPE(415, "Unsupported Media Type"),
    FULL(429, "Too Many Requests"),
    BUG(500, "Internal Server Error"),
    UNAVAILABLE(503, "Service Unavailable");

    public final int status;
    public final String title;

    Kind(int status, String title) {
      this.status = status;
      this.title = title;
    }
  }

  private final Kind kind;

  public Problem(Kind kind, String detail) {
    super(detail, null, false, false);
    this.kind = kind;
  }

  public static Problem badRequest(String detail) {
    return new Problem(Kind.BAD_REQUEST, detail);
  }

  public static Problem notFound(String detail) {
    return new Problem(Kind.NOT_FOUND, detail);
  }

  public static Problem noSuchPath() {
    return notFound("There is no such path");
  }

  /** Also sets the header {@code Allow}. */
  public static Problem wrongMethod(HttpServletResponse response, String allowed) {
    response.setHeader("Allow", allowed);
    return new Problem(Kind.WRONG_METHOD, "This path takes " + allowed);
  }

  /**
   * Makes a value of the caller's input, whose refusal by its constructor is the caller's fault.
   */
  public static <T> T unlessValid(Supplier<T> constructor) {
    try {
      return constructor.get();
    } catch (IllegalArgumentException e) {
      throw badRequest(String.valueOf(e.getMessage()));
    }
  }

  public Kind kind() {
    return kind;
  }
}
