package dev.tidings.manage.jmx;

import dev.tidings.engine.event.NotifierListener;
import dev.tidings.manage.Administration;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.RunningNotifier;
import dev.tidings.runtime.Watcher;
import dev.tidings.spi.InvalidSettingException;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Keeps an MBean registered for an application, and one for each of its notifiers. */
public final class JmxView implements Watcher {
  private static final Logger LOG = Logger.getLogger(JmxView.class.getName());

  private final MBeanServer server;
  private final Administration administration;
  private @Nullable ObjectName registered;

  public JmxView(MBeanServer server, NotifierRegistry registry) {
    this.server = server;
    administration = new Administration(registry);
  }

  @Override
  public void open() {
    String app = administration.appName();
    try {
      ObjectName name = new ObjectName("dev.tidings:type=Notifiers,app=" + app);
      server.registerMBean(new NotifiersBean(administration), name);
      registered = name;
    } catch (InstanceAlreadyExistsException e) {
      throw new InvalidSettingException(
          "tidings.AppName is '%s', as is that of another application in this server; give each its own"
              .formatted(app));
    } catch (JMException e) {
      throw new IllegalStateException("The MBean of '" + app + "' cannot be registered: " + e, e);
    }
  }

  @Override
  public NotifierListener watch(RunningNotifier notifier) {
    String text =
        "dev.tidings:type=Notifier,app=" + administration.appName() + ",name=" + notifier.name();
    try {
      ObjectName name = new ObjectName(text);
      NotifierBean bean =
          new NotifierBean(name, administration.managed(notifier), () -> unregister(name));
      server.registerMBean(bean, name);
      return bean;
    } catch (JMException e) {
      throw new IllegalStateException(text + " cannot be registered: " + e, e);
    }
  }

  @Override
  public void close() {
    if (registered != null) {
      unregister(registered);
    }
  }

  private void unregister(ObjectName name) {
    try {
      server.unregisterMBean(name);
    } catch (JMException e) {
      LOG.log(Level.WARNING, name + " could not be unregistered", e);
    }
  }
}
