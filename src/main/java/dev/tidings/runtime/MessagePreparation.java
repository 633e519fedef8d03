package dev.tidings.runtime;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.engine.store.Envelope;
import dev.tidings.spi.AddressKind;
import dev.tidings.spi.Transport;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the form of a caller's message that one notifier stores. Thread-safe. */
final class MessagePreparation {
  private final Transport transport;
  private final Application app;
  private volatile @Nullable MessagePreparation fallback;

  MessagePreparation(Transport transport, Application app) {
    this.transport = transport;
    this.app = app;
  }

  /** The data that the fallback's settings name must be kept too. */
  void fallBackTo(MessagePreparation target) {
    fallback = target;
  }

  /** Checks and renders it. Throws {@link InvalidMessageException} if it could never be sent. */
  Envelope prepare(Message message, HeapBudget budget) {
    message.validate();
    return accept(fill(message, ZoneId.systemDefault(), budget), message.template());
  }

  /** Renders its template, if it has one, and drops the data that was only for that. */
  Message fill(Message message, ZoneId zone, HeapBudget budget) {
    if (message.template() == null) {
      budget.storing(message);
      return message;
    }
    return budget.rendered(
        writing ->
            app.templates().render(message, zone, mayBeSms(), writing).toBuilder()
                .keepData(namedData())
                .build());
  }

  /** Has the transport check a message that is filled. */
  Envelope accept(Message filled, @Nullable String template) {
    Message prepared = transport.prepare(filled);
    prepared.validate();
    return new Envelope(prepared, app.host().currentTrace(), template);
  }

  AddressKind addressKind() {
    return transport.addressKind();
  }

  Set<String> namedData() {
    Set<String> names = new HashSet<>(transport.namedData());
    MessagePreparation next = fallback;
    if (next != null) {
      names.addAll(next.namedData());
    }
    return names;
  }

  private boolean mayBeSms() {
    MessagePreparation next = fallback;
    return addressKind() == AddressKind.PHONE || (next != null && next.mayBeSms());
  }
}
