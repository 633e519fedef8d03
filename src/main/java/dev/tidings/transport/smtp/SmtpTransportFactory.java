package dev.tidings.transport.smtp;

import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.common.Tls;
import dev.tidings.transport.httpclient.ClientCredentials;
import java.util.List;
import java.util.stream.Stream;

/** The {@code smtp} transport. */
public final class SmtpTransportFactory implements TransportFactory {
  static final Setting<String> HOST =
      Setting.of(
          "Host", "a host name or IP address, with no scheme or port", SmtpTransportFactory::host);
  static final Setting<Integer> PORT = Setting.integer("Port", 1, 65_535);
  static final Setting<Security> SECURITY = Setting.choice("Security", Security.class);
  static final Setting<String> USERNAME = Setting.text("Username");
  static final Setting<String> PASSWORD = Setting.text("Password").secret();
  static final Setting<Mailbox> FROM =
      Setting.of("From", "one mail address, such as Bank <no-reply@example.org>", Mailbox::one);
  static final Setting<String> HELLO_NAME =
      Setting.of("HelloName", "this machine's domain name", Mailbox::domain);
  static final Setting<String> MAIL_SESSION =
      TextSetting.matching(
          "MailSession",
          "a JNDI name on this server, such as mail/main or java:app/mail/main",
          "(java:)?[^:]+");

  static final Setting<Mailbox> BOUNCE_ADDRESS =
      Setting.of("BounceAddress", "one mail address, such as bounces@example.org", Mailbox::one);

  static final List<Setting<?>> SERVER = List.of(HOST, PORT, SECURITY, USERNAME, PASSWORD);

  /** What a mail session takes the place of. */
  static final List<Setting<?>> CONNECTION =
      Stream.<List<Setting<?>>>of(SERVER, Tls.SETTINGS, ClientCredentials.SETTINGS)
          .flatMap(List::stream)
          .toList();

  enum Security {
    STARTTLS,
    TLS,
    NONE
  }

  @Override
  public List<Setting<?>> settings() {
    return Stream.concat(
            CONNECTION.stream(),
            Stream.of(
                FROM,
                HELLO_NAME,
                MAIL_SESSION,
                BounceUrl.SETTING,
                BounceMailbox.PASSWORD,
                BounceReader.INTERVAL,
                BOUNCE_ADDRESS))
        .toList();
  }

  @Override
  public Transport open(TransportContext context) {
    Settings settings = context.settings();
    boolean readsBounces = settings.find(BounceUrl.SETTING).isPresent();
    if (!readsBounces && settings.find(BounceMailbox.PASSWORD).isPresent()) {
      throw settings.invalid(BounceMailbox.PASSWORD, "has no use without BounceUrl");
    }
    return new SmtpTransport(
        context,
        settings.find(MAIL_SESSION).isPresent()
            ? new JndiServer(context, System::nanoTime)
            : new ConfiguredServer(context));
  }

  @Override
  public Transport openOffline(TransportContext context) {
    return SmtpTransport.OFFLINE;
  }

  private static String host(String text) {
    boolean ipv6 = text.matches("\\[?[\\p{XDigit}]*:[\\p{XDigit}]*:[\\p{XDigit}:.]*]?");
    if (ipv6 || text.matches("[\\w.-]+")) {
      return text.replace("[", "").replace("]", "");
    }
    return Mailbox.domain(text);
  }
}
