package dev.tidings.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.manage.Administration;
import dev.tidings.manage.Trends;
import dev.tidings.service.Problem;
import dev.tidings.service.access.Caller;
import dev.tidings.service.input.RequestBodies;
import dev.tidings.service.routes.Routes;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** The API in a server. A subclass says where it is, and how callers log in. */
public abstract class ApiServlet extends HttpServlet {
  /** Where providers' callbacks come, beside {@code api}. */
  protected static final String RECEIPTS = "/receipts/";

  private static final long serialVersionUID = 1L;
  private static final int MAX_CALLBACK = 64 * 1024;

  private transient @Nullable Administration administration;
  private transient @Nullable Routes routes;
  private transient @Nullable Future<?> sampling;

  @Override
  @SuppressWarnings("BanJNDI") // The name is a constant.
  public final void init() throws ServletException {
    administration = CDI.current().select(Administration.class).get();
    routes = new Routes(administration);
    try {
      ManagedScheduledExecutorService executor =
          InitialContext.doLookup("java:comp/DefaultManagedScheduledExecutorService");
      sampling =
          executor.scheduleWithFixedDelay(
              administration::sampleTrends, 0, Trends.STEP_MILLIS, TimeUnit.MILLISECONDS);
    } catch (NamingException e) {
      throw new ServletException("The server has no default scheduled executor", e);
    }
  }

  @Override
  public final void destroy() {
    if (sampling != null) {
      sampling.cancel(false);
    }
  }

  /** Answers a request for a path below {@code api}. */
  protected final void serve(String path, Exchange exchange) throws IOException {
    HttpServletRequest request = exchange.request();
    HttpServletResponse response = exchange.response();
    Optional<Caller> caller = exchange.login().admit(request, response);
    if (caller.isPresent()) {
      exchange.send(Objects.requireNonNull(routes).answer(caller.get(), path, request, response));
    }
  }

  /**
   * Takes a provider's call of a message's {@code {receiptUrl}}. Its token is all that admits the
   * caller, so no answer and no log line says more than whether that is valid.
   */
  protected final void serveCallback(String token, Exchange exchange) throws IOException {
    HttpServletRequest request = exchange.request();
    if (!Set.of("GET", "POST").contains(request.getMethod())) {
      throw Problem.wrongMethod(exchange.response(), "GET, POST");
    }
    RequestBodies.checkSize(request.getContentLengthLong(), MAX_CALLBACK);
    byte[] body = request.getInputStream().readNBytes(MAX_CALLBACK + 1);
    RequestBodies.checkSize(body.length, MAX_CALLBACK);
    String text =
        Objects.requireNonNullElse(request.getQueryString(), "") + "\n" + new String(body, UTF_8);
    if (!Objects.requireNonNull(administration).calledBack(token, text)) {
      throw Problem.noSuchPath();
    }
    // Not 204, which some gateways take for a failure.
    exchange.response().setStatus(HttpServletResponse.SC_OK);
  }
}
