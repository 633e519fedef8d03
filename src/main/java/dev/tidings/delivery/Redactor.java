package dev.tidings.delivery;

import dev.tidings.Message;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Transport;
import dev.tidings.text.Addresses;
import dev.tidings.text.Causes;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Takes secrets, recipients and the message's own content out of a failure's cause. Transports
 * should not put them there, but a receiver's error may echo what it was sent.
 */
final class Redactor implements Transport {

  private final Transport transport;
  private final List<String> secrets;

  Redactor(Transport transport, List<String> secrets) {
    this.transport = transport;
    this.secrets = secrets;
  }

  @Override
  public Outcome send(Delivery delivery) throws Exception {
    Outcome outcome = transport.send(delivery);
    if (outcome instanceof Outcome.Transient failure) {
      String cause = redact(failure.cause(), delivery.message());
      return new Outcome.Transient(
          cause, failure.scope(), failure.retryAfter(), failure.progress());
    } else if (outcome instanceof Outcome.Permanent failure) {
      return new Outcome.Permanent(redact(failure.cause(), delivery.message()), failure.progress());
    }
    return outcome;
  }

  private String redact(String cause, Message message) {
    Stream<String> content =
        Stream.of(message.text(), message.html(), message.subject()).filter(Objects::nonNull);
    Stream<String> hidden = Stream.concat(secrets.stream(), content.map(String::strip));
    return Addresses.maskIn(Causes.masked(cause, hidden, Setting.MASK), message.recipients());
  }
}
