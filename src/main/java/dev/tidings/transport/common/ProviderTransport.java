package dev.tidings.transport.common;

import dev.tidings.InvalidMessageException;
import dev.tidings.NotifierEvent.RecipientRejected;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.ForwardingTransport;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;

/** A built-in transport that sends. It checks and prepares a message as its offline form does. */
public abstract class ProviderTransport extends ForwardingTransport {
  protected final TransportContext context;

  protected ProviderTransport(TransportContext context, Transport offline) {
    super(offline);
    this.context = context;
  }

  @Override
  public final Outcome send(Delivery delivery) throws Exception {
    try {
      return attempt(delivery);
    } catch (InvalidMessageException e) {
      // It was accepted by another notifier, or under other settings.
      return Outcome.permanent(String.valueOf(e.getMessage()));
    } catch (ReceiverFailedException e) {
      return e.outcome();
    }
  }

  /** One attempt, which reads the message anew and may find it invalid. */
  protected abstract Outcome attempt(Delivery delivery) throws Exception;

  /** Tells the application that the provider refuses this recipient. */
  protected void reject(Delivery delivery, String recipient, boolean gone, String cause) {
    var event = new RecipientRejected(context.notifier(), delivery.id(), recipient, gone, cause);
    context.events().accept(event);
  }
}
