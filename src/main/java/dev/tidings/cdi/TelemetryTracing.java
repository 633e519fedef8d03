package dev.tidings.cdi;

import dev.tidings.spi.Delivery;
import dev.tidings.spi.ForwardingTransport;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import jakarta.enterprise.inject.Instance;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tracing through MicroProfile Telemetry. A span holds no cause, which is not yet redacted. */
final class TelemetryTracing {
  private static final TextMapGetter<Map<String, String>> HEADERS =
      new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(Map<String, String> headers) {
          return headers.keySet();
        }

        @Override
        public @Nullable String get(@Nullable Map<String, String> headers, String name) {
          return headers == null ? null : headers.get(name);
        }
      };

  private final OpenTelemetry telemetry;

  TelemetryTracing(OpenTelemetry telemetry) {
    this.telemetry = telemetry;
  }

  /** Null if the API is there but the server does not supply it as a bean. */
  static @Nullable TelemetryTracing of(Instance<Object> beans) {
    Instance<OpenTelemetry> bean = beans.select(OpenTelemetry.class);
    return bean.isResolvable() ? new TelemetryTracing(bean.get()) : null;
  }

  /** The current trace context as W3C headers; empty if there is none. */
  Map<String, String> capture() {
    if (!Span.current().getSpanContext().isValid()) {
      return Map.of();
    }
    Map<String, String> headers = new HashMap<>();
    W3CTraceContextPropagator.getInstance()
        .inject(Context.current(), headers, (carrier, name, value) -> headers.put(name, value));
    return Map.copyOf(headers);
  }

  /** The transport, with a span for each attempt at a message that has a trace. */
  Transport around(String notifier, Transport transport) {
    return new ForwardingTransport(transport) {
      @Override
      public Outcome send(Delivery delivery) throws Exception {
        return delivery.trace().isEmpty()
            ? transport.send(delivery)
            : sendInSpan(notifier, transport, delivery);
      }
    };
  }

  @SuppressWarnings("try") // The scope is there only to be closed.
  private Outcome sendInSpan(String notifier, Transport transport, Delivery delivery)
      throws Exception {
    Span span = start(notifier, delivery);
    boolean failed = true;
    try (Scope unused = span.makeCurrent()) {
      Outcome outcome = transport.send(delivery);
      span.setAttribute(
          "tidings.outcome", outcome.getClass().getSimpleName().toLowerCase(Locale.ROOT));
      failed = outcome instanceof Outcome.Transient || outcome instanceof Outcome.Permanent;
      return outcome;
    } finally {
      span.setStatus(failed ? StatusCode.ERROR : StatusCode.UNSET).end();
    }
  }

  private Span start(String notifier, Delivery delivery) {
    return telemetry
        .getTracer("dev.tidings")
        .spanBuilder(notifier + " deliver")
        .setParent(
            W3CTraceContextPropagator.getInstance()
                .extract(Context.root(), delivery.trace(), HEADERS))
        .setSpanKind(SpanKind.CONSUMER)
        .setAttribute("messaging.system", "tidings")
        .setAttribute("messaging.destination.name", notifier)
        .setAttribute("messaging.message.id", delivery.id())
        .setAttribute("tidings.attempt", delivery.attempt())
        .startSpan();
  }
}
