package dev.tidings.transport.webhook;

import static dev.tidings.transport.webhook.WebhookTransportFactory.URL;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.spi.AddressKind;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Settings;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.AccountFault;
import dev.tidings.transport.common.DataJson;
import dev.tidings.transport.common.HostLookup;
import dev.tidings.transport.common.MessageParts;
import dev.tidings.transport.common.OfflineTransport;
import dev.tidings.transport.common.ProviderTransport;
import dev.tidings.transport.common.ReceiverFailedException;
import dev.tidings.transport.common.Tls;
import dev.tidings.transport.httpclient.AnswerPatterns;
import dev.tidings.transport.httpclient.AuthorizedClient;
import dev.tidings.transport.httpclient.ExtraHeaders;
import dev.tidings.transport.httpclient.Request;
import dev.tidings.transport.httpclient.Response;
import dev.tidings.transport.httpclient.WebClient;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Posts a message's text, or else its payload as JSON. */
final class WebhookTransport extends ProviderTransport {
  private static final int FORBIDDEN = 403;
  private static final int GONE = 410;

  private final Destinations destinations;
  private final Signer signer;
  private final String contentType;
  private final Map<String, String> secretHeaders;
  private final AnswerPatterns patterns;
  private final AuthorizedClient client;

  /** It has connections of its own, so that it reuses none whose address was never judged. */
  private final @Nullable WebClient publicClient;

  /** {@code lookup} finds the hosts that must be public. */
  WebhookTransport(TransportContext context, HostLookup lookup) {
    super(context, offline(context));
    Settings settings = context.settings();
    AllowedUrls allowed = AllowedUrls.of(settings);
    destinations = new Destinations(settings.find(URL).orElse(null), allowed, context.endpoints());
    WebhookTransportFactory.check(context, destinations);
    signer = settings.find(Signer.SECRET).orElse(Signer.UNSIGNED);
    contentType = settings.get(WebhookTransportFactory.CONTENT_TYPE);
    secretHeaders = settings.find(ExtraHeaders.SETTING).orElse(Map.of());
    patterns = new AnswerPatterns(settings);
    client = new AuthorizedClient(context);
    publicClient =
        allowed.anyPublic() ? new WebClient(context, Tls.context(settings), lookup, true) : null;
  }

  /** {@code Url} may be missing there, so it checks only a destination that the message names. */
  static Transport offline(TransportContext context) {
    var named = new Destinations(null, AllowedUrls.of(context.settings()), context.endpoints());
    return new OfflineTransport(
        AddressKind.URL,
        message -> {
          checkContent(message);
          if (named.namesUrl(message) || (context.endpoints() != null && !message.to().isEmpty())) {
            named.check(message);
          }
          return message;
        });
  }

  @Override
  public Message prepare(Message message) {
    checkContent(message);
    destinations.check(message);
    return message;
  }

  @Override
  public String host(Message message) {
    return destinations.endpointOf(message);
  }

  @Override
  public List<String> destinations(Message message) {
    try {
      return List.of(destinations.of(message).url().uri().toString());
    } catch (InvalidMessageException e) {
      return List.of(); // It can go nowhere.
    }
  }

  @Override
  public void close() {
    client.close();
    if (publicClient != null) {
      publicClient.close();
    }
  }

  @Override
  protected Outcome attempt(Delivery delivery) throws ReceiverFailedException {
    checkContent(delivery.message());
    Target target = destinations.of(delivery.message());
    if (!context.onlyTo().test(target.url().uri().toString())) {
      // The URL has changed since it was judged. The next attempt holds the message back.
      return Outcome.retry("Its URL has changed to one that tidings.OnlyTo does not allow");
    } else if (target.hasOwnCredentials()
        && AuthorizedClient.forbidsCredentials(context.settings(), target.url())) {
      return Outcome.permanent(
          "Its endpoint's login or headers would go in clear to %s, and CredentialsInClear is false"
              .formatted(target.url().origin()));
    }
    Request request = request(delivery, target);
    Response response =
        switch (target.access()) {
          case CREDENTIALS -> client.call(request, delivery.deadline());
          case PERMITTED -> client.callWithoutToken(request, delivery.deadline());
          case IF_PUBLIC -> Objects.requireNonNull(publicClient).call(request, delivery.deadline());
        };
    return outcome(response, delivery, target);
  }

  /** Refuses a message of which a part that is meant for the receiver would be left out. */
  private static void checkContent(Message message) {
    String text = message.text();
    boolean empty = text == null && MessageParts.values(message).isEmpty();
    if (!message.attachments().isEmpty()) {
      throw new InvalidMessageException("A webhook cannot carry attachments");
    } else if (empty && (message.subject() != null || message.html() != null)) {
      throw new InvalidMessageException("A webhook sends text or a payload, not a subject or html");
    } else if (text != null && !text.isEmpty() && !message.payload().isEmpty()) {
      throw new InvalidMessageException("A webhook's body is its text or its payload, not both");
    }
    ExtraHeaders.check(message.headers());
  }

  private Request request(Delivery delivery, Target target) {
    byte[] body = body(delivery.message()).getBytes(UTF_8);
    return new Request("POST", target.url())
        .body(contentType, body)
        .headers(delivery.trace())
        .headers(delivery.message().headers())
        .headers(target.access() == Target.Access.CREDENTIALS ? secretHeaders : Map.of())
        .headers(target.headers())
        .headers(target.signer(signer).headers(delivery.firstId(), Instant.now(), body));
  }

  private static String body(Message message) {
    String text = message.text();
    Map<String, @Nullable Object> values = MessageParts.values(message);
    return text == null || (text.isEmpty() && !values.isEmpty()) ? DataJson.write(values) : text;
  }

  private Outcome outcome(Response response, Delivery delivery, Target target) {
    Message message = delivery.message();
    int status = response.status();
    if ((status == FORBIDDEN || status / 100 == 3) && destinations.namesUrl(message)) {
      // One subscriber's URL is shut or has moved, and others at that host may work.
      return Outcome.retry(response.cause()).after(response.retryAfter());
    } else if (status == GONE) {
      // The configured URL may hold a secret, and a name in "to" is not what has gone.
      String recipient = host(message).isEmpty() ? target.toString() : message.to().get(0);
      reject(delivery, recipient, true, response.toString());
    }
    Outcome outcome = patterns.judge(response, target::redact);
    // Many receivers answer a wrong signature with 400, and would answer every message so.
    return outcome instanceof Outcome.Permanent failure
            && status != GONE
            && AccountFault.isSuspected(response.text())
        ? Outcome.retry(failure.cause()).after(response.retryAfter())
        : outcome;
  }
}
