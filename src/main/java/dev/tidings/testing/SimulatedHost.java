package dev.tidings.testing;

import dev.tidings.NotifierEvent;
import dev.tidings.engine.event.EventObservers;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.runtime.Host;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Endpoints;
import dev.tidings.spi.ForwardingTransport;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.function.BiFunction;

/** What the test kit has in place of a server. */
record SimulatedHost(
    SimulatedTime clock,
    ClassLoader templates,
    Map<String, Endpoints> endpoints,
    BiFunction<String, Delivery, Outcome> receiver,
    List<NotifierEvent> events)
    implements Host, EventObservers {
  @Override
  public boolean isTestKit() {
    return true;
  }

  @Override
  public Transport around(String notifier, Transport offline) {
    return new ForwardingTransport(offline) {
      @Override
      public Outcome send(Delivery delivery) {
        return receiver.apply(notifier, delivery);
      }
    };
  }

  @Override
  public Scheduler scheduler(Scheduler onThreads) {
    return clock;
  }

  @Override
  public String deployedName() {
    return "test";
  }

  @Override
  public ThreadFactory threads() {
    return Thread::new;
  }

  @Override
  public ScheduledExecutorService executor() {
    return Executors.newScheduledThreadPool(0);
  }

  @Override
  public EventObservers observers() {
    return this;
  }

  @Override
  public boolean observe(Class<? extends NotifierEvent> type) {
    return true;
  }

  @Override
  public Map<String, Throwable> tell(NotifierEvent event, List<String> only) {
    events.add(event);
    return Map.of();
  }
}
