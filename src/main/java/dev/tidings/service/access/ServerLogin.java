package dev.tidings.service.access;

import dev.tidings.service.Problem;
import dev.tidings.text.Spelling;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The application's own login, whichever kind it is. No security constraint stands in for this: a
 * server with security off would ignore one, and it would override the application's own.
 */
public final class ServerLogin implements Login {
  private static final int SHOWN_NAME = 100;
  private static final List<Role> HIGHEST_FIRST = List.of(Role.ADMIN, Role.SUPPORT, Role.VIEWER);

  @Override
  public Kind kind() {
    return Kind.SERVER;
  }

  /** A request with no credentials is not led to a login form, which a program cannot fill in. */
  @Override
  public Optional<Caller> admit(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    boolean hasCredentials =
        request.getHeader("Authorization") != null
            || request.getAttribute("jakarta.servlet.request.X509Certificate") != null;
    return hasCredentials ? ask(request, response) : Optional.of(caller(request));
  }

  /** Like {@link #admit}, but has the server ask for a login if there is none. */
  public Optional<Caller> ask(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    try {
      if (request.getUserPrincipal() == null
          && !request.authenticate(response)
          && isAnswered(response)) {
        return Optional.empty();
      }
    } catch (ServletException e) {
      throw noLogin();
    }
    return Optional.of(caller(request));
  }

  /** Liberty with security off refuses every login, and leaves the answer as it was. */
  private static boolean isAnswered(HttpServletResponse response) {
    return response.isCommitted() || response.getStatus() != HttpServletResponse.SC_OK;
  }

  private static Caller caller(HttpServletRequest request) {
    Principal user = request.getUserPrincipal();
    if (user == null) {
      throw noLogin();
    }
    Role role =
        HIGHEST_FIRST.stream()
            .filter(it -> request.isUserInRole(it.inServer()))
            .findFirst()
            .orElseThrow(
                () ->
                    new Problem(
                        Problem.Kind.FORBIDDEN,
                        "This needs one of the roles "
                            + HIGHEST_FIRST.stream().map(Role::inServer).toList()));
    if (!Set.of("GET", "HEAD").contains(request.getMethod()) && isCrossSite(request)) {
      throw new Problem(Problem.Kind.FORBIDDEN, "The request comes from a page of another site");
    }
    return new Caller(Spelling.oneLine(user.getName(), SHOWN_NAME), role, Kind.SERVER);
  }

  private static Problem noLogin() {
    return new Problem(Problem.Kind.UNAUTHORIZED, "This needs a valid login");
  }

  /**
   * A browser sends this login by itself, so another site's page could make changes with it (CSRF).
   * The browser says where such a request comes from, in headers that no page can set; {@code
   * Sec-Fetch-Site} only over HTTPS and to loopback. A program says nothing, and needs no header.
   */
  private static boolean isCrossSite(HttpServletRequest request) {
    String site = request.getHeader("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin");
    }
    String origin = request.getHeader("Origin");
    String page = origin != null ? origin : request.getHeader("Referer");
    return page != null
        && !page.matches(
            "(?i)https?://" + Pattern.quote(String.valueOf(request.getHeader("Host"))) + "(/.*)?");
  }
}
