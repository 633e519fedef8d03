package dev.tidings.service.war;

import dev.tidings.manage.Administration;
import dev.tidings.service.Problem;
import dev.tidings.service.access.Caller;
import dev.tidings.service.access.Login;
import dev.tidings.service.access.Role;
import dev.tidings.service.access.ServerLogin;
import dev.tidings.service.access.Tokens;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The WAR's two tokens, and for a caller who has none, the server's login. */
@ApplicationScoped
class TokenLogin implements Login {
  private static final Pattern BEARER = Pattern.compile("(?i)bearer( +|$)");
  private static final Pattern BASIC = Pattern.compile("(?i)basic ");

  @Inject Provider<Administration> administration;

  private final ServerLogin server = new ServerLogin();
  private volatile @Nullable Tokens tokens;

  /** An observer, since a servlet that fails to start does not fail the deployment on Liberty. */
  void open(@Observes @Initialized(ApplicationScoped.class) Object started) {
    tokens = new Tokens(administration.get()::secret, administration.get()::dataDirectory);
  }

  @Override
  public Kind kind() {
    return Kind.TOKEN;
  }

  @Override
  public Optional<Caller> admit(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String header = Objects.requireNonNullElse(request.getHeader("Authorization"), "").strip();
    Matcher scheme = BEARER.matcher(header);
    if (scheme.lookingAt()) {
      return Optional.of(holder(header.substring(scheme.end())));
    } else if (!BASIC.matcher(header).lookingAt() && request.getUserPrincipal() == null) {
      throw new Problem(Problem.Kind.UNAUTHORIZED, "Send the header Authorization: Bearer <token>");
    }
    return server.admit(request, response);
  }

  private Caller holder(String token) {
    Tokens known = tokens;
    if (known == null) {
      throw new Problem(Problem.Kind.UNAVAILABLE, "The service is starting");
    }
    Role role =
        known
            .roleOf(token)
            .orElseThrow(() -> new Problem(Problem.Kind.UNAUTHORIZED, "The token is not valid"));
    return new Caller(role == Role.ADMIN ? "admin token" : "send token", role, Kind.TOKEN);
  }
}
