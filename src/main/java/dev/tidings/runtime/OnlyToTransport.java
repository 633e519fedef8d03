package dev.tidings.runtime;

import dev.tidings.Message;
import dev.tidings.config.OnlyTo;
import dev.tidings.engine.handler.RunningAttempts;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.ForwardingTransport;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import dev.tidings.transport.inbox.InboxTransport;
import java.util.List;
import java.util.function.Predicate;

/**
 * Sends a message to those of its recipients that {@code tidings.OnlyTo} allows, and puts it into
 * the inbox for the others. It is outermost, so that what it holds back uses no {@code RateLimit}.
 */
final class OnlyToTransport extends ForwardingTransport {
  private final OnlyTo onlyTo;
  private final InboxTransport inbox;

  OnlyToTransport(Transport next, OnlyTo onlyTo, InboxTransport inbox) {
    super(next);
    this.onlyTo = onlyTo;
    this.inbox = inbox;
  }

  @Override
  public Outcome send(Delivery delivery) throws Exception {
    Message message = delivery.message();
    if (isAllowed(message)) {
      return super.send(delivery);
    }
    Message part = keeping(message, onlyTo::allows);
    if (part.recipients().isEmpty() || !isAllowed(part)) {
      inbox.hold(delivery.id(), message);
      return RunningAttempts.NOT_ALLOWED;
    }
    inbox.hold(delivery.id(), keeping(message, it -> !onlyTo.allows(it)));
    return super.send(delivery.with(part, delivery.progress()));
  }

  /** A message that names no destination goes to one that cannot be judged. */
  private boolean isAllowed(Message message) {
    List<String> destinations = onlyTo.allowsNobody() ? List.of() : destinations(message);
    return !destinations.isEmpty() && destinations.stream().allMatch(onlyTo::allows);
  }

  private static Message keeping(Message message, Predicate<String> recipients) {
    return message.toBuilder()
        .to(message.to().stream().filter(recipients).toList())
        .cc(message.cc().stream().filter(recipients).toList())
        .bcc(message.bcc().stream().filter(recipients).toList())
        .build();
  }
}
