package dev.tidings.cdi;

import dev.tidings.History;
import dev.tidings.Notices;
import dev.tidings.Notifier;
import dev.tidings.NotifierName;
import dev.tidings.config.TransportCatalog;
import dev.tidings.manage.Administration;
import dev.tidings.runtime.QueuedNotifier;
import dev.tidings.spi.BuiltInTransports;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.inject.Singleton;

/** Supplies what an application injects. Injecting a notifier starts nothing. */
@Dependent
final class NotifierProducer {
  @Produces
  @NotifierName("")
  Notifier named(InjectionPoint point, Lifecycle lifecycle) {
    return new QueuedNotifier(DeploymentCheck.wantedName(point).orElseThrow(), lifecycle, true);
  }

  @Produces
  @ApplicationScoped
  History history(Lifecycle lifecycle) {
    return lifecycle.registry().history();
  }

  @Produces
  @ApplicationScoped
  Notices notices(Lifecycle lifecycle) {
    return lifecycle.registry().notices();
  }

  @Produces
  Notifier only(InjectionPoint point, Lifecycle lifecycle, DeploymentCheck check) {
    return new QueuedNotifier(check.onlyName(point), lifecycle, true);
  }

  @Produces
  @Singleton
  Administration administration(Lifecycle lifecycle) {
    return new Administration(lifecycle.registry());
  }

  @Produces
  BuiltInTransports builtInTransports() {
    return TransportCatalog::builtInFactory;
  }
}
