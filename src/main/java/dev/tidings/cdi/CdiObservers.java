package dev.tidings.cdi;

import dev.tidings.Arrival;
import dev.tidings.DeadLetter;
import dev.tidings.NotifierEvent;
import dev.tidings.engine.event.EventObservers;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.ObserverMethod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** The application's CDI observers of {@link NotifierEvent}s. */
final class CdiObservers implements EventObservers {
  private static final long ASYNC_MINUTES = 5;
  private static final String ASYNC = "async";

  /** CDI finds observers only for an event at hand. */
  private static final List<NotifierEvent> ONE_OF_EACH =
      List.of(
          new NotifierEvent.Delivered("", "", 1, null, null),
          new NotifierEvent.Expired("", "", null, null),
          new NotifierEvent.Cancelled("", "", null, null),
          new NotifierEvent.Dead("", new DeadLetter("", Instant.EPOCH, 0, "", false), null, null),
          new NotifierEvent.Overflow("", 0, 0, ""),
          new NotifierEvent.Recovered("", 0, ""),
          new NotifierEvent.RecipientRejected("", "", "", false, ""),
          new NotifierEvent.Receipt("", null, "", Arrival.State.FAILED, "", 0, 0, null, null, null),
          new NotifierEvent.Reply("", "", "", ""));

  private final BeanManager beans;
  private final Set<Class<?>> observed;

  CdiObservers(BeanManager beans) {
    this.beans = beans;
    observed =
        ONE_OF_EACH.stream()
            .filter(event -> !beans.resolveObserverMethods(event).isEmpty())
            .map(Object::getClass)
            .collect(Collectors.toSet());
  }

  @Override
  public boolean observe(Class<? extends NotifierEvent> type) {
    return observed.contains(type);
  }

  /** Asynchronous observers' exceptions come as the suppressed ones of a cause. */
  @Override
  public boolean isNotRunning(Throwable thrown) {
    Throwable cause = thrown.getCause();
    List<Throwable> each =
        thrown instanceof ExecutionException && cause != null
            ? List.of(cause.getSuppressed())
            : List.of();
    return each.isEmpty()
        ? EjbRefusals.explain(thrown)
        : each.stream().allMatch(EjbRefusals::explain);
  }

  /** Tells each observer by itself, since firing the event would stop at the first that throws. */
  @Override
  public Map<String, Throwable> tell(NotifierEvent event, List<String> only) {
    Map<String, Throwable> thrown = new LinkedHashMap<>();
    boolean anyAsync = false;
    for (ObserverMethod<? super NotifierEvent> observer : byPriority(event)) {
      String name =
          observer.isAsync()
              ? ASYNC
              : observer.getBeanClass().getName() + " " + observer.getObservedType().getTypeName();
      if (only.isEmpty() || only.contains(name)) {
        anyAsync |= observer.isAsync();
        try {
          if (!observer.isAsync()) {
            observer.notify(event);
          }
        } catch (RuntimeException | Error e) {
          thrown.put(name, e);
        }
      }
    }
    if (anyAsync) {
      tellAsync(event).ifPresent(failure -> thrown.put(ASYNC, failure));
    }
    return thrown;
  }

  private List<ObserverMethod<? super NotifierEvent>> byPriority(NotifierEvent event) {
    List<ObserverMethod<? super NotifierEvent>> observers =
        new ArrayList<>(beans.resolveObserverMethods(event));
    observers.sort(Comparator.comparingInt(ObserverMethod::getPriority));
    return observers;
  }

  /**
   * It waits, since the event leaves the store once this returns. One that has not ended may yet
   * fail.
   */
  private Optional<Throwable> tellAsync(NotifierEvent event) {
    try {
      beans.getEvent().fireAsync(event).toCompletableFuture().get(ASYNC_MINUTES, TimeUnit.MINUTES);
      return Optional.empty();
    } catch (ExecutionException | TimeoutException | InterruptedException | RuntimeException e) {
      return Optional.of(e);
    }
  }
}
