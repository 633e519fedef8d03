package dev.tidings.cdi;

import dev.tidings.spi.Delivery;
import dev.tidings.spi.ForwardingTransport;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Knows how servers refuse a call to an EJB that has not started or has stopped. The specification
 * has no exception for it, and Payara fires an EAR's last CDI event before its EJBs start. Types go
 * by name, since a server may have no EJB API.
 */
final class EjbRefusals {
  private static final Outcome WAIT = Outcome.throttled(Duration.ofMillis(500));
  private static final int MAX_CAUSES = 20;
  private static final String PAYARA = "Attempt to invoke when container is in ";
  private static final Set<String> TYPES =
      Set.of(
          "com.ibm.websphere.ejbcontainer.ApplicationNotStartedException",
          "com.ibm.websphere.ejbcontainer.EJBStoppedException",
          "org.jboss.as.ee.component.ComponentIsStoppedException",
          "org.jboss.as.ejb3.component.EJBComponentUnavailableException");

  private EjbRefusals() {}

  /** Makes a wait of each attempt that meets such a refusal. */
  static Transport around(Transport transport) {
    return new ForwardingTransport(transport) {
      @Override
      public Outcome send(Delivery delivery) throws Exception {
        try {
          return transport.send(delivery);
        } catch (Exception e) {
          if (explain(e)) {
            return WAIT;
          }
          throw e;
        }
      }
    };
  }

  /** Whether such a refusal is this exception, or among its causes. */
  static boolean explain(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .anyMatch(EjbRefusals::isRefusal);
  }

  private static boolean isRefusal(Throwable thrown) {
    String type = thrown.getClass().getName();
    return TYPES.contains(type)
        || (type.equals("jakarta.ejb.EJBException")
            && String.valueOf(thrown.getMessage()).startsWith(PAYARA));
  }
}
