package dev.tidings.service.hosted;

import dev.tidings.service.Problem;
import dev.tidings.service.access.Caller;
import dev.tidings.service.access.ServerLogin;
import dev.tidings.service.http.ApiServlet;
import dev.tidings.service.http.BrowserPolicy;
import dev.tidings.service.http.Exchange;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console and its API, behind the application's login. {@code web-fragment.xml} maps it. */
public class ConsoleServlet extends ApiServlet {
  private static final long serialVersionUID = 1L;
  private static final String API = "/api/";
  private static final ServerLogin LOGIN = new ServerLogin();

  /** No name starts with a dot, so a path cannot leave the folder of the pages. */
  private static final Pattern FILE =
      Pattern.compile("(?:/\\w[\\w.-]{0,80}){1,8}\\.(html|js|css|svg)");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {

    String path = Objects.requireNonNullElse(request.getPathInfo(), "");
    Exchange exchange = new Exchange(request, response, LOGIN);
    if (path.startsWith(RECEIPTS)) {
      exchange.guard(() -> serveCallback(path.substring(RECEIPTS.length()), exchange));
    } else if (path.startsWith(API)) {
      BrowserPolicy.apply(response);
      exchange.guard(() -> serve(path.substring(API.length() - 1), exchange));
    } else {
      exchange.guardPage("", () -> servePage(path, exchange));
    }
  }

  private static void servePage(String path, Exchange exchange) throws IOException {
    HttpServletResponse response = exchange.response();
    if (admit(path, exchange).isEmpty()) {
      return;
    }
    // Only now, since the policy would break a login form that the server shows in this answer.
    BrowserPolicy.apply(response);
    if (path.isEmpty()) {
      Exchange.redirect(response, "tidings/");
      return;
    }
    Matcher file = FILE.matcher(path.equals("/") ? "/index.html" : path);
    // Under META-INF/resources the server would give them to anyone.
    try (InputStream content =
        file.matches() ? ConsoleServlet.class.getResourceAsStream("pages" + file.group()) : null) {
      if (content == null) {
        throw Problem.noSuchPath();
      }
      exchange.send(
          HttpServletResponse.SC_OK,
          TYPES.get(file.group(1)) + ";charset=UTF-8",
          content.readAllBytes());
    }
  }

  /** A person who opens the page in a browser is led to the login. */
  private static Optional<Caller> admit(String path, Exchange exchange) throws IOException {
    HttpServletRequest request = exchange.request();
    HttpServletResponse response = exchange.response();
    if (!exchange.isForAPerson()) {
      return LOGIN.admit(request, response);
    }
    try {
      return LOGIN.ask(request, response);
    } catch (Problem refusal) {
      boolean isFirstPage = path.isEmpty() || path.equals("/");
      if (refusal.kind() != Problem.Kind.UNAUTHORIZED
          || !isFirstPage
          || !WildFlyLogin.isNeeded(request.getServletContext())) {
        throw refusal;
      }
      Exchange.redirect(response, (path.isEmpty() ? "tidings/" : "") + WildFlyLogin.PAGE);
      return Optional.empty();
    }
  }
}
