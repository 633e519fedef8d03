package dev.tidings.transport.smtp;

import dev.tidings.Message;
import dev.tidings.spi.AddressKind;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.OfflineTransport;
import dev.tidings.transport.common.ProviderTransport;
import jakarta.mail.MessagingException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends mail over connections that it keeps open. Thread-safe. */
final class SmtpTransport extends ProviderTransport {
  static final Transport OFFLINE = new OfflineTransport(AddressKind.EMAIL, SmtpTransport::prepared);

  private final ServerSource servers;
  private final @Nullable BounceReader bounces;

  SmtpTransport(TransportContext context, ServerSource servers) {
    super(context, OFFLINE);
    this.servers = servers;
    boolean readsBounces = context.settings().find(BounceUrl.SETTING).isPresent();
    bounces = readsBounces ? new BounceReader(context) : null;
  }

  @Override
  protected Outcome attempt(Delivery delivery) throws MessagingException {
    Mail mail = Mail.of(delivery.message());
    MailServer server = servers.current();
    String id = bounces == null ? delivery.id() : context.reports().signed(delivery.id());
    MimeMail mime = new MimeMail(server, mail, id);
    // A bounce may quote nothing but the Message-ID that the message has set for itself.
    for (Map.Entry<String, String> header : mail.headers().entrySet()) {
      if (header.getKey().equalsIgnoreCase("Message-ID")) {
        context.reports().submitted(delivery.id(), BounceReport.nameIn(header.getValue()), 1, 1);
      }
    }
    Recipients recipients = new Recipients(mail.recipients(), delivery, context);
    return recipients.conclude(
        new MailAttempt(server, mime, recipients, delivery.deadline()).run());
  }

  @Override
  public Optional<String> rotationProblem() {
    return servers.problem();
  }

  @Override
  public void close() {
    if (bounces != null) {
      bounces.close();
    }
    servers.close();
  }

  private static Message prepared(Message message) {
    Mail.of(message);
    return message.toBuilder()
        .to(Mailbox.oneEach(message.to()))
        .cc(Mailbox.oneEach(message.cc()))
        .bcc(Mailbox.oneEach(message.bcc()))
        .build();
  }
}
