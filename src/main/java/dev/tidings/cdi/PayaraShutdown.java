package dev.tidings.cdi;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/**
 * Hears that Payara is about to shut down. It stops an EAR's EJBs before any CDI event, and a call
 * that is then under way runs to its end but throws, exactly as one that was refused.
 */
final class PayaraShutdown {
  private PayaraShutdown() {}

  /** Has the action run before applications stop. Returns what undoes that. */
  static Runnable before(Runnable action) {
    try {
      Class<?> events = Class.forName("org.glassfish.api.event.Events");
      Class<?> listener = Class.forName("org.glassfish.api.event.EventListener");
      Class<?> event = Class.forName(listener.getName() + "$Event");
      Object bus =
          Class.forName("org.glassfish.internal.api.Globals")
              .getMethod("get", Class.class)
              .invoke(null, events);
      Method name = event.getMethod("name");
      InvocationHandler hear =
          (self, method, arguments) -> {
            if (method.getDeclaringClass() == Object.class) {
              return method.getName().equals("equals")
                  ? self == arguments[0]
                  : method.invoke(action);
            } else if ("prepare_shutdown".equals(name.invoke(arguments[0]))) {
              action.run();
            }
            return null;
          };
      Object heard =
          Proxy.newProxyInstance(
              PayaraShutdown.class.getClassLoader(), new Class<?>[] {listener}, hear);
      Method unregister = events.getMethod("unregister", listener);
      events.getMethod("register", listener).invoke(bus, heard);
      return () -> {
        try {
          unregister.invoke(bus, heard);
        } catch (ReflectiveOperationException e) {
          throw new LinkageError(e.getMessage(), e);
        }
      };
    } catch (ReflectiveOperationException e) {
      // Another server.
      return () -> {};
    }
  }
}
