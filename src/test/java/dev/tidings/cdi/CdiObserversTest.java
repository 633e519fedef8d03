package dev.tidings.cdi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.NotifierEvent;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.ObserverMethod;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class CdiObserversTest {
  @Test
  void anEventIsNotHandledWhileItsAsynchronousObserverStillRuns() {
    CompletableFuture<Object> slow =
        new CompletableFuture<>() {
          @Override
          public Object get(long timeout, TimeUnit unit) throws TimeoutException {
            throw new TimeoutException();
          }
        };
    BeanManager beans =
        answering(
            BeanManager.class,
            Map.of(
                "resolveObserverMethods",
                Set.of(answering(ObserverMethod.class, Map.of("isAsync", true, "hashCode", 1))),
                "getEvent",
                answering(Event.class, Map.of("fireAsync", slow))));

    Map<String, Throwable> thrown =
        new CdiObservers(beans).tell(new NotifierEvent.Expired("mail", "1", null, null), List.of());

    assertThat(thrown.values()).singleElement().isInstanceOf(TimeoutException.class);
  }

  private static <T> T answering(Class<T> type, Map<String, Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answers.get(method.getName())));
  }
}
