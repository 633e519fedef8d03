package dev.tidings.transport.smtp;

import static dev.tidings.transport.smtp.SmtpTransportFactory.FROM;
import static dev.tidings.transport.smtp.SmtpTransportFactory.MAIL_SESSION;

import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportContext;
import jakarta.mail.NoSuchProviderException;
import jakarta.mail.PasswordAuthentication;
import jakarta.mail.Session;
import java.util.Map;
import java.util.Properties;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/**
 * What a JNDI mail session says at one moment. It is a copy, since the session may be shared with
 * the rest of the application. Equal copies lead to the same server in the same way.
 */
record SessionCopy(Map<Object, Object> properties, Mailbox from, MailLogin login) {

  /** Looks the session up, or throws {@link InvalidSettingException}. */
  static SessionCopy take(Settings settings) {
    Session shared = lookUp(settings);
    Properties given = shared.getProperties();
    Properties properties = new Properties();
    given.stringPropertyNames().forEach(name -> properties.put(name, given.getProperty(name)));
    properties.putAll(given);
    try {
      shared.getProvider(MailServer.protocol(properties));
    } catch (NoSuchProviderException e) {
      throw fault(settings, "has a transport protocol that Jakarta Mail does not know");
    }
    String sessionFrom = properties.getProperty("mail.from", "");
    Mailbox from =
        settings.find(FROM).isPresent() || sessionFrom.isBlank()
            ? settings.get(FROM)
            : FROM.parse("The mail session's from address", sessionFrom);
    MailLogin login = MailLogin.NONE;
    String prefix = MailServer.prefix(properties);
    if (isOn(properties.get(prefix + "auth"))) {
      login = login(shared, properties, settings);
      protectLogin(properties, prefix);
    }
    return new SessionCopy(Map.copyOf(properties), from, login);
  }

  MailServer open(TransportContext context) {
    Properties own = new Properties();
    own.putAll(properties);
    return MailServer.of(own, from, login, context);
  }

  /** A session's properties may hold its password. */
  @Override
  public String toString() {
    return "a mail session";
  }

  /**
   * A password goes only over TLS, unless the session turns STARTTLS off in so many words. Jakarta
   * Mail ignores the demand on a connection that has TLS already.
   */
  private static void protectLogin(Properties properties, String prefix) {
    Object startTls = properties.get(prefix + "starttls.enable");
    if (startTls == null && port(properties) == MailServer.TLS_PORT) {
      properties.putIfAbsent(prefix + "ssl.enable", "true");
    }
    if (startTls == null || isOn(startTls)) {
      properties.putIfAbsent(prefix + "starttls.required", "true");
    }
  }

  private static MailLogin login(Session shared, Properties properties, Settings settings) {
    String user =
        properties.getProperty(
            MailServer.prefix(properties) + "user", properties.getProperty("mail.user"));
    PasswordAuthentication login =
        shared.requestPasswordAuthentication(
            null, port(properties), MailServer.protocol(properties), null, user);
    if (login == null || login.getUserName() == null || login.getPassword() == null) {
      throw fault(settings, "asks for a login but has no user and password");
    }
    return new MailLogin(login.getUserName(), login.getPassword(), null);
  }

  private static int port(Properties properties) {
    String port = String.valueOf(properties.get(MailServer.prefix(properties) + "port"));
    return port.matches("\\d{1,5}") ? Integer.parseInt(port) : -1;
  }

  /** As Jakarta Mail reads a flag that is off by default. */
  private static boolean isOn(@Nullable Object flag) {
    return Boolean.parseBoolean(String.valueOf(flag));
  }

  @SuppressWarnings("BanJNDI") // The setting takes no URL, so nothing remote is looked up.
  private static Session lookUp(Settings settings) {
    try {
      if (InitialContext.<Object>doLookup(settings.get(MAIL_SESSION)) instanceof Session session) {
        return session;
      }
      throw fault(settings, "is not a jakarta.mail.Session");
    } catch (NamingException e) {
      throw fault(settings, "is not found in JNDI");
    }
  }

  private static InvalidSettingException fault(Settings settings, String problem) {
    String name = MAIL_SESSION.show(settings.get(MAIL_SESSION));
    return settings.invalid(MAIL_SESSION, "is '" + name + "', which " + problem);
  }
}
