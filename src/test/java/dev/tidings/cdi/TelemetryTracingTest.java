package dev.tidings.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.Message;
import dev.tidings.Notifier;
import dev.tidings.runtime.Deployments;
import dev.tidings.runtime.Host;
import dev.tidings.runtime.PlainHost;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Scope;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TelemetryTracingTest {
  private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";

  @Test
  void everyAttemptRunsInTheSendersTraceAndTheNextMessageDoesNot(@TempDir Path dataDir) {
    TelemetryTracing tracing = new TelemetryTracing(OpenTelemetry.noop());
    Host host =
        new PlainHost() {
          @Override
          public Map<String, String> currentTrace() {
            return tracing.capture();
          }

          @Override
          public Transport around(String notifier, Transport transport) {
            return tracing.around(notifier, transport);
          }
        };
    List<String> traces = new CopyOnWriteArrayList<>();
    Message message = Message.to("ann").text("hello").build();
    SpanContext caller =
        SpanContext.create(
            TRACE, "b7ad6b7169203331", TraceFlags.getSampled(), TraceState.getDefault());
    try (Deployments apps = new Deployments(dataDir)) {
      apps.gateway.answer =
          delivery -> {
            traces.add(Span.current().getSpanContext().getTraceId());
            return traces.size() == 1 ? Outcome.retry("busy") : Outcome.delivered();
          };
      Notifier mail =
          apps.start(host, "notifier.a.Transport=gateway", "notifier.a.DelayedSend=0").get("a");

      try (Scope unused = Span.wrap(caller).makeCurrent()) {
        mail.send(message);
      }
      await().until(() -> traces.size() == 2);
      mail.send(message);
      await().until(() -> traces.size() == 3);
    }

    assertThat(traces).containsExactly(TRACE, TRACE, SpanContext.getInvalid().getTraceId());
  }
}
