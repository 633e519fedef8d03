package dev.tidings.service.hosted;

import dev.tidings.service.http.Exchange;
import jakarta.servlet.HttpConstraintElement;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.ServletSecurityElement;
import jakarta.servlet.annotation.ServletSecurity.TransportGuarantee;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/**
 * WildFly asks for a login only at a URL that has a security constraint, and not when a servlet
 * calls {@code authenticate}. So there the console gets one such URL, which only leads back to it.
 */
public class WildFlyLogin implements ServletContextListener {
  /** Beside the console's page, so that a browser sends a Basic login along to all of it. */
  static final String PAGE = "login";

  private static final String ANY_USER = "**";

  static boolean isNeeded(ServletContext context) {
    return context.getServerInfo().contains("WildFly");
  }

  @Override
  public void contextInitialized(ServletContextEvent event) {
    ServletContext context = event.getServletContext();
    if (isNeeded(context)) {
      ServletRegistration.Dynamic servlet = context.addServlet("tidings-login", new WayBack());
      servlet.addMapping("/tidings/" + PAGE);
      servlet.setServletSecurity(
          new ServletSecurityElement(new HttpConstraintElement(TransportGuarantee.NONE, ANY_USER)));
    }
  }

  private static final class WayBack extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
      Exchange.redirect(response, "./");
    }
  }
}
