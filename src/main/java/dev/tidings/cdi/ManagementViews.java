package dev.tidings.cdi;

import dev.tidings.config.OptionalApi;
import dev.tidings.manage.Administration;
import dev.tidings.manage.jmx.JmxView;
import dev.tidings.manage.metrics.MetricsView;
import dev.tidings.manage.metrics.TelemetryView;
import dev.tidings.runtime.NotifierRegistry;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Singleton;
import java.lang.management.ManagementFactory;

/** Gives an application in a server its {@link Administration}, its MBeans and its metrics. */
@Dependent
final class ManagementViews {
  @Produces
  @Singleton
  Administration administration(Lifecycle lifecycle) {
    return new Administration(lifecycle.registry());
  }

  void attach(@Observes Lifecycle.Starting starting, BeanManager beans) {
    NotifierRegistry registry = starting.registry();
    registry.watch(new JmxView(ManagementFactory.getPlatformMBeanServer(), registry));
    if (OptionalApi.METRICS.isPresent()) {
      MetricsView.attach(beans, registry);
    }
    if (OptionalApi.TELEMETRY.isPresent()) {
      TelemetryView.attach(beans, registry);
    }
  }
}
