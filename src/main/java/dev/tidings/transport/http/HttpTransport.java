package dev.tidings.transport.http;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.StoreUnavailableException;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.ProviderTransport;
import dev.tidings.transport.common.ReceiverFailedException;
import dev.tidings.transport.common.SmsSettings;
import dev.tidings.transport.common.SmsText;
import dev.tidings.transport.httpclient.AuthorizedClient;
import dev.tidings.transport.httpclient.Request;
import dev.tidings.transport.httpclient.Response;
import java.time.Duration;
import java.util.List;

/** Makes one request to a gateway for each SMS. */
final class HttpTransport extends ProviderTransport {
  private final SmsSettings sms;
  private final Gateway gateway;
  private final GatewayAnswers answers;
  private final ReceiptCallbacks callbacks;
  private final AuthorizedClient client;

  HttpTransport(TransportContext context, Transport offline) {
    super(context, offline);
    sms = SmsSettings.of(context.settings());
    gateway = new Gateway(context.settings());
    answers = new GatewayAnswers(context.settings());
    callbacks = new ReceiptCallbacks(context, gateway.takesReceiptUrl());
    client = new AuthorizedClient(context);
  }

  @Override
  public Message prepare(Message message) {
    Message prepared = message.toBuilder().to(List.of(sms.recipient(message))).build();
    // Making the request is the check that each placeholder has a value.
    gateway.request(prepared, "id", null, "");
    return prepared;
  }

  /** The gateway splits the text, and providers' limits count the parts. */
  @Override
  public int cost(Delivery delivery) {
    try {
      return SmsText.of(sms.wording(delivery.message())).parts();
    } catch (InvalidMessageException e) {
      return 1; // It has only data, for a text that the gateway holds.
    }
  }

  @Override
  public void close() {
    client.close();
  }

  @Override
  protected Outcome attempt(Delivery delivery) throws ReceiverFailedException {
    Message message = delivery.message();
    String receiptUrl;
    try {
      receiptUrl = callbacks.urlFor(delivery.id());
    } catch (StoreUnavailableException e) {
      return Outcome.deferred(Duration.ofSeconds(1)); // The gateway is not to blame.
    }
    Request request = gateway.request(message, delivery.id(), delivery.expiresAt(), receiptUrl);
    Response response = client.call(request.headers(delivery.trace()), delivery.deadline());
    return answers.judge(
        ReceiptCallbacks.withoutEcho(response, receiptUrl),
        sms.wording(message),
        cause -> {
          // Never "gone": a number that has opted out still exists, and may opt in again.
          reject(delivery, sms.recipient(message), false, cause);
          return Outcome.permanent(cause);
        });
  }
}
