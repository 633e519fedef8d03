package dev.tidings.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.Message;
import dev.tidings.NotifierEvent;
import dev.tidings.engine.event.EventObservers;
import dev.tidings.runtime.Deployments;
import dev.tidings.runtime.PlainHost;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import jakarta.ejb.EJBException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApplicationLifeTest {
  private final RuntimeException notRunning =
      new EJBException("Attempt to invoke when container is in Initializing");

  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
  private final List<NotifierEvent> told = new CopyOnWriteArrayList<>();

  @Test
  void nothingGoesBeforeTheStartAndARefusedCallCountsAgainstNobody(@TempDir Path folder) {
    try (Deployments deployments = new Deployments(folder)) {
      List<Delivery> attempts = deployments.gateway.attempts;
      deployments.gateway.answer =
          delivery -> {
            if (attempts.size() == 1) {
              throw notRunning;
            }
            return Outcome.delivered();
          };
      String id =
          deployments
              .start(
                  new SlowToStart(),
                  "notifier.a.Transport=gateway",
                  "notifier.a.Store=memory",
                  "notifier.a.DelayedSend=none")
              .get("a")
              .send(Message.builder().text("Hello").build());
      await().during(Duration.ofMillis(100)).until(attempts::isEmpty);

      ready.complete(true);

      await().atMost(Duration.ofSeconds(60)).until(() -> told.size() == 2);
      assertThat(told).containsOnly(new NotifierEvent.Delivered("a", id, 1, null, null));
      assertThat(attempts).extracting(Delivery::attempt).containsExactly(1, 1);
      assertThat(deployments.log).noneMatch(line -> line.startsWith("WARNING"));
    }
  }

  private final class SlowToStart extends PlainHost implements EventObservers {
    @Override
    public CompletionStage<?> ready() {
      return ready;
    }

    @Override
    public Transport around(String notifier, Transport transport) {
      return EjbRefusals.around(transport);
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
      told.add(event);
      return told.size() == 1 ? Map.of("the observer", notRunning) : Map.of();
    }

    @Override
    public boolean isNotRunning(Throwable thrown) {
      return notRunning.equals(thrown);
    }
  }
}
