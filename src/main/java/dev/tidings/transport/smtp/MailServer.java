package dev.tidings.transport.smtp;

import static dev.tidings.transport.smtp.SmtpTransportFactory.BOUNCE_ADDRESS;
import static dev.tidings.transport.smtp.SmtpTransportFactory.HELLO_NAME;

import dev.tidings.spi.Deadline;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.HostLookup;
import dev.tidings.transport.common.ReceiverFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Properties;

/** How to reach a mail server, and the connections to it that are open. */
record MailServer(
    Session session, Mailbox from, IdleConnections idle, MailLogin login, HostLookup lookup) {
  /**
   * On this port a server waits for TLS, and a client that waited for a greeting would time out.
   */
  static final int TLS_PORT = 465;

  private static final int LOGGED_IN = 235;
  private static final String PROTOCOL = "mail.transport.protocol";

  /** Adds what the transport relies on to the properties, which it takes over. */
  static MailServer of(
      Properties properties, Mailbox from, MailLogin login, TransportContext context) {
    properties.putIfAbsent(PROTOCOL, "smtp");
    String prefix = prefix(properties);
    properties.put("mail.debug", "false"); // It prints whole messages.
    properties.put(prefix + "sendpartial", "true");
    properties.put(prefix + "reportsuccess", "false");
    properties.put(prefix + "quitwait", "false");
    // The fallback would try again without the private CA, or even without TLS.
    properties.put(prefix + "socketFactory.fallback", "false");
    properties.putIfAbsent(prefix + "ssl.checkserveridentity", "true");
    Settings settings = context.settings();
    settings.find(HELLO_NAME).ifPresent(name -> properties.put(prefix + "localhost", name));
    settings.find(BOUNCE_ADDRESS).ifPresent(it -> properties.put(prefix + "from", it.address()));
    properties.computeIfAbsent(prefix + "localhost", key -> localName());
    InterruptibleSockets.install(properties, prefix, context.sendTimeout());
    boolean readsBounces = settings.find(BounceUrl.SETTING).isPresent();
    return new MailServer(
        Session.getInstance(readsBounces ? EnvelopeIds.copyOf(properties) : properties),
        from,
        new IdleConnections(System::nanoTime),
        login,
        HostLookup.of(context));
  }

  /**
   * Opens a connection and logs in. Jakarta Mail's own look-up of the host cannot be interrupted,
   * so one that can comes first, and leaves its answer in the JVM's cache.
   */
  Transport connect(Deadline deadline) throws MessagingException, ReceiverFailedException {
    Properties properties = session.getProperties();
    String fallback = properties.getProperty("mail.host", "localhost");
    try {
      lookup.addresses(properties.getProperty(prefix(properties) + "host", fallback));
    } catch (UnknownHostException e) {
      // A session's proxy may still know the name.
      if (Thread.currentThread().isInterrupted()) {
        throw new MessagingException("The mail server was not found in time", e);
      }
    }
    Transport connection = session.getTransport();
    login.connect(connection, deadline);
    // Where the server offers no AUTH, Jakarta Mail goes on without a login.
    Reply last = Reply.lastOn(connection);
    if (login.user() != null && (last == null || last.code() != LOGGED_IN)) {
      IdleConnections.quit(connection);
      throw new MessagingException(
          "A login is set, but the mail server offers no AUTH; check the port and TLS, or remove the login");
    }
    return connection;
  }

  static String protocol(Properties properties) {
    return properties.getProperty(PROTOCOL, "smtp");
  }

  /** What the names of the protocol's properties start with. */
  static String prefix(Properties properties) {
    return "mail." + protocol(properties) + ".";
  }

  /** Looked up once here, or Jakarta Mail would ask the name service for each connection. */
  private static String localName() {
    try {
      InetAddress local = InetAddress.getLocalHost();
      String name = local.getCanonicalHostName();
      return name.equals(local.getHostAddress()) ? local.getHostName() : name;
    } catch (UnknownHostException e) {
      return "localhost";
    }
  }
}
