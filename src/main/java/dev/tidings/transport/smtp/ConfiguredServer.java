package dev.tidings.transport.smtp;

import static dev.tidings.transport.smtp.SmtpTransportFactory.FROM;
import static dev.tidings.transport.smtp.SmtpTransportFactory.HOST;
import static dev.tidings.transport.smtp.SmtpTransportFactory.PASSWORD;
import static dev.tidings.transport.smtp.SmtpTransportFactory.PORT;
import static dev.tidings.transport.smtp.SmtpTransportFactory.SECURITY;
import static dev.tidings.transport.smtp.SmtpTransportFactory.USERNAME;

import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.common.Tls;
import dev.tidings.transport.httpclient.AccessTokens;
import dev.tidings.transport.httpclient.ClientCredentials;
import dev.tidings.transport.smtp.SmtpTransportFactory.Security;
import java.util.Properties;

/** The mail server that a notifier's own settings name. */
final class ConfiguredServer implements ServerSource {
  private final MailServer server;

  ConfiguredServer(TransportContext context) {
    Settings settings = context.settings();
    boolean oauth = settings.find(ClientCredentials.TOKEN_URL).isPresent();
    Properties properties = connection(settings, oauth);
    Mailbox from = settings.get(FROM);
    if (oauth && settings.find(PASSWORD).isPresent()) {
      throw settings.invalid(PASSWORD, "cannot be set beside TokenUrl; choose one way to log in");
    }
    AccessTokens tokens = ClientCredentials.tokens(context).orElse(null);
    MailLogin login = MailLogin.NONE;
    if (tokens != null) {
      properties.put("mail.smtp.auth.mechanisms", "XOAUTH2");
      login = new MailLogin(settings.find(USERNAME).orElse(from.address()), null, tokens);
    } else if (settings.find(USERNAME).isPresent() || settings.find(PASSWORD).isPresent()) {
      login = new MailLogin(settings.get(USERNAME), settings.get(PASSWORD), null);
    }
    server = MailServer.of(properties, from, login, context);
  }

  @Override
  public MailServer current() {
    return server;
  }

  @Override
  public void close() {
    server.idle().close();
    server.login().close();
  }

  private static Properties connection(Settings settings, boolean oauth) {
    boolean tlsPort = settings.find(PORT).orElse(0) == MailServer.TLS_PORT;
    Security security = settings.find(SECURITY).orElse(tlsPort ? Security.TLS : Security.STARTTLS);
    int usualPort =
        switch (security) {
          case STARTTLS -> 587;
          case TLS -> MailServer.TLS_PORT;
          case NONE -> 25;
        };
    Properties properties = new Properties();
    properties.put("mail.smtp.host", settings.get(HOST));
    properties.put("mail.smtp.port", settings.find(PORT).orElse(usualPort).toString());
    if (security != Security.NONE) {
      String mode = security == Security.TLS ? "ssl.enable" : "starttls.required";
      properties.put("mail.smtp." + mode, "true");
      properties.put("mail.smtp.ssl.socketFactory", Tls.context(settings).getSocketFactory());
    } else if (!oauth && !settings.find(BounceUrl.SETTING).map(BounceUrl::tls).orElse(false)) {
      TextSetting.forbid(settings, Tls.SETTINGS, "has no use while Security is none");
    }
    return properties;
  }
}
