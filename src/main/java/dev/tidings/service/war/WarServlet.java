package dev.tidings.service.war;

import dev.tidings.service.access.ServerLogin;
import dev.tidings.service.http.ApiServlet;
import dev.tidings.service.http.Exchange;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;

/** The API of the stand-alone WAR. */
@WebServlet(
    urlPatterns = {"/api/*", "/receipts/*"},
    loadOnStartup = 1)
public class WarServlet extends ApiServlet {
  private static final long serialVersionUID = 1L;

  @Inject transient TokenLogin login;

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String path = Objects.requireNonNullElse(request.getPathInfo(), "");
    Exchange exchange = new Exchange(request, response, login);
    if ((request.getServletPath() + "/").equals(RECEIPTS)) {
      exchange.guard(() -> serveCallback(path.replaceFirst("^/", ""), exchange));
    } else if (path.equals("/login")) {
      exchange.guardPage("../", () -> logIn(request, response));
    } else {
      exchange.guard(() -> serve(path, exchange));
    }
  }

  /** A browser comes here for the server's login, which it then sends along to the whole API. */
  private static void logIn(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (new ServerLogin().ask(request, response).isPresent()) {
      Exchange.redirect(response, "../");
    }
  }
}
