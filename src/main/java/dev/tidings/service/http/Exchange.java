package dev.tidings.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.ConflictException;
import dev.tidings.InvalidMessageException;
import dev.tidings.LimitExceededException;
import dev.tidings.QueueFullException;
import dev.tidings.StoreUnavailableException;
import dev.tidings.UnknownNotifierException;
import dev.tidings.service.Problem;
import dev.tidings.service.Problem.Kind;
import dev.tidings.service.access.Login;
import dev.tidings.service.routes.Json;
import dev.tidings.service.routes.Reply;
import dev.tidings.spi.InvalidSettingException;
import jakarta.json.JsonValue;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.logging.Level;
import java.util.logging.Logger;

/** One request and its answer. Every failure is an RFC 9457 problem document. */
public record Exchange(HttpServletRequest request, HttpServletResponse response, Login login) {
  private static final Logger LOG = Logger.getLogger(Exchange.class.getName());
  private static final int FULL_RETRY_SECONDS = 1;
  private static final int UNAVAILABLE_RETRY_SECONDS = 5;

  private static final String PAGE =
      """
      <!doctype html>
      <html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="color-scheme" content="light dark"><title>Tidings</title>
      <h1>%s</h1><p>%s</p><p><a href="%s">%s</a></p></html>
      """;

  /** Work that answers the request, unless it fails. */
  public interface Answering {
    void run() throws IOException;
  }

  /** The location stays relative, since a proxy in front may have another host and path. */
  public static void redirect(HttpServletResponse response, String location) {
    response.setStatus(HttpServletResponse.SC_FOUND);
    response.setHeader("Location", location);
  }

  public void guard(Answering work) throws IOException {
    try {
      work.run();
    } catch (RuntimeException | LinkageError failure) {
      refuse(
          problemOf(failure),
          failure instanceof LimitExceededException it
              ? it.retryAfter().plusMillis(999).toSeconds()
              : FULL_RETRY_SECONDS);
    }
  }

  /** Whether a person has opened the address in a browser. */
  public boolean isForAPerson() {
    return String.valueOf(request.getHeader("Accept")).contains("text/html");
  }

  /**
   * Like {@link #guard}, but tells a person who is not let in why, on a page.
   *
   * @param console the relative address of the console's first page
   */
  public void guardPage(String console, Answering work) throws IOException {
    guard(
        () -> {
          try {
            work.run();
          } catch (Problem refusal) {
            boolean hasLogin = refusal.kind() == Kind.FORBIDDEN;
            if (!isForAPerson() || !(hasLogin || refusal.kind() == Kind.UNAUTHORIZED)) {
              throw refusal;
            }
            String page =
                PAGE.formatted(
                    hasLogin ? "You have no role in Tidings" : "There is no login for Tidings here",
                    hasLogin
                        ? "You are logged in, but the console needs the role tidings-viewer, tidings-support or tidings-admin. Ask whoever manages this server's users for one."
                        : "The server has no login for this application, or has not accepted yours. Ask whoever manages it to add users with the role tidings-viewer, tidings-support or tidings-admin.",
                    console,
                    login.kind() == Login.Kind.TOKEN
                        ? "Sign in with the admin token"
                        : "Try again");
            send(refusal.kind().status, "text/html;charset=UTF-8", page.getBytes(UTF_8));
          }
        });
  }

  public void send(int status, String type, byte[] body) throws IOException {
    response.setStatus(status);
    response.setContentType(type);
    response.setContentLength(body.length);
    if (!request.getMethod().equals("HEAD")) {
      response.getOutputStream().write(body);
    }
  }

  void send(Reply reply) throws IOException {
    JsonValue document = reply.document();
    if (document == null) {
      response.setStatus(reply.status());
    } else {
      send(reply.status(), "application/json", bytes(document));
    }
  }

  /** Only the types that say so are the caller's fault. Any other exception is a bug. */
  static Problem problemOf(Throwable failure) {
    String text = String.valueOf(failure.getMessage());
    if (failure instanceof Problem problem) {
      return problem;
    } else if (failure instanceof InvalidMessageException.TooLarge) {
      return new Problem(Kind.TOO_LARGE, text);
    } else if (failure instanceof QueueFullException || failure instanceof LimitExceededException) {
      return new Problem(Kind.FULL, text);
    } else if (failure instanceof StoreUnavailableException) {
      return new Problem(Kind.UNAVAILABLE, text);
    } else if (failure instanceof UnknownNotifierException) {
      // Its own text lists the notifiers, which the send token may not do.
      return Problem.notFound("There is no notifier of that name");
    } else if (failure instanceof InvalidMessageException
        || failure instanceof InvalidSettingException) {
      return Problem.badRequest(text);
    } else if (failure instanceof ConflictException) {
      return new Problem(Kind.CONFLICT, text);
    }
    LOG.log(Level.SEVERE, "An HTTP request failed", failure);
    return new Problem(Kind.BUG, "The request failed; the server's log has the cause");
  }

  private void refuse(Problem problem, long retrySeconds) throws IOException {
    if (response.isCommitted()) {
      return;
    }
    Kind kind = problem.kind();
    Json document =
        new Json()
            .with("type", "about:blank")
            .with("title", kind.title)
            .with("status", kind.status)
            .with("detail", problem.getMessage());
    switch (kind) {
      case UNAUTHORIZED -> {
        document.with("login", login.kind());
        if (login.kind() == Login.Kind.TOKEN) {
          response.addHeader("WWW-Authenticate", "Bearer realm=\"tidings\"");
        }
      }
      case FORBIDDEN -> document.with("login", login.kind());
      case FULL -> response.setHeader("Retry-After", Long.toString(retrySeconds));
      case UNAVAILABLE -> response.setIntHeader("Retry-After", UNAVAILABLE_RETRY_SECONDS);
      default -> {}
    }
    send(kind.status, "application/problem+json", bytes(Json.of(document)));
  }

  private static byte[] bytes(JsonValue document) {
    return (document + "\n").getBytes(UTF_8);
  }
}
