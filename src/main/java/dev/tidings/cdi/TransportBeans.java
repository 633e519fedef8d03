package dev.tidings.cdi;

import dev.tidings.NotifierName;
import dev.tidings.config.EndpointRules;
import dev.tidings.config.NotifierConfig;
import dev.tidings.config.TransportCatalog;
import dev.tidings.spi.Endpoints;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportFactory;
import dev.tidings.spi.TransportName;
import jakarta.enterprise.context.spi.CreationalContext;
import jakarta.enterprise.inject.AmbiguousResolutionException;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The application's beans that handlers call: its own transports, and its {@link Endpoints}. */
final class TransportBeans {
  private final Map<String, Set<Bean<?>>> byName = new TreeMap<>();
  private final Map<String, Set<Bean<?>>> endpointsByName = new TreeMap<>();
  private final List<CreationalContext<?>> made = new ArrayList<>();

  /** Notes the bean, if it is one. */
  synchronized void consider(Bean<?> bean) {
    for (Annotation qualifier : bean.getQualifiers()) {
      if (qualifier instanceof TransportName name) {
        byName.computeIfAbsent(name.value(), key -> new HashSet<>()).add(bean);
      } else if (qualifier instanceof NotifierName name
          && bean.getTypes().contains(Endpoints.class)) {
        endpointsByName.computeIfAbsent(name.value(), key -> new HashSet<>()).add(bean);
      }
    }
  }

  synchronized boolean isEmpty() {
    return byName.isEmpty() && endpointsByName.isEmpty();
  }

  /** The built-in transports and these. A bean with a normal scope is made at its first call. */
  synchronized TransportCatalog catalog(BeanManager beans) {
    TransportCatalog catalog = TransportCatalog.builtIn();
    for (Map.Entry<String, Set<Bean<?>>> named : byName.entrySet()) {
      String name = named.getKey();
      Bean<?> bean = resolve(beans, named.getValue(), () -> TransportCatalog.namedTwice(name));
      if (bean.getTypes().contains(TransportFactory.class)) {
        catalog = catalog.withFactory(name, reference(beans, bean, TransportFactory.class));
      } else if (bean.getTypes().contains(Transport.class)) {
        catalog = catalog.with(name, reference(beans, bean, Transport.class));
      } else {
        throw new InvalidSettingException(
            bean.getBeanClass().getName()
                + " has a @TransportName, but is neither a Transport nor a TransportFactory");
      }
    }
    return catalog;
  }

  /** By the name of their notifier. All are checked before any is made, which may have to wait. */
  synchronized Map<String, Endpoints> endpoints(
      BeanManager beans, List<NotifierConfig> configured) {
    EndpointRules.check(endpointsByName.keySet(), configured);
    Map<String, Bean<?>> chosen = new TreeMap<>();
    for (Map.Entry<String, Set<Bean<?>>> named : endpointsByName.entrySet()) {
      String twice = "Two Endpoints beans have @NotifierName(\"" + named.getKey() + "\")";
      chosen.put(
          named.getKey(),
          resolve(beans, named.getValue(), () -> new InvalidSettingException(twice)));
    }
    Map<String, Endpoints> found = new TreeMap<>();
    chosen.forEach((name, bean) -> found.put(name, reference(beans, bean, Endpoints.class)));
    return Map.copyOf(found);
  }

  /** Destroys those that are {@code @Dependent}, which nobody else would. */
  synchronized void release() {
    made.forEach(CreationalContext::release);
    made.clear();
  }

  private static Bean<?> resolve(
      BeanManager beans, Set<Bean<?>> candidates, Supplier<InvalidSettingException> ambiguous) {
    try {
      return Objects.requireNonNull(beans.resolve(candidates));
    } catch (AmbiguousResolutionException e) {
      throw ambiguous.get();
    }
  }

  private <T> T reference(BeanManager beans, Bean<?> bean, Class<T> type) {
    CreationalContext<?> context = beans.createCreationalContext(bean);
    made.add(context);
    return type.cast(beans.getReference(bean, type, context));
  }
}
