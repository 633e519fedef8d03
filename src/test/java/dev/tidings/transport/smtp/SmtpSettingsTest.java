package dev.tidings.transport.smtp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.UnstoredReports;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SmtpSettingsTest extends SmtpFixture {
  @ParameterizedTest
  @CsvSource({
    "465, '', ssl.enable",
    "465, starttls, starttls.required",
    "2525, '', starttls.required"
  })
  void port465MeansTlsUnlessSecuritySaysOtherwise(String port, String security, String mode) {
    Map<String, String> given = server.settings("Port", port, "Security", security);
    Settings settings = Settings.parse("", new SmtpTransportFactory().settings(), given);
    TransportContext context =
        new TransportContext(
            "test",
            settings,
            Duration.ofSeconds(1),
            Thread::new,
            event -> {},
            new UnstoredReports("test", event -> {}),
            null,
            any -> true);

    assertThat(new ConfiguredServer(context).current().session().getProperty("mail.smtp." + mode))
        .isEqualTo("true");
  }

  @ParameterizedTest
  @CsvSource({
    "Host, '', Host is not set",
    "Host, localhost:587, no scheme or port",
    "Host, smtp://localhost, no scheme or port",
    "From, '', From is not set",
    "From, Bank, one mail address",
    "From, 'a@x.test, b@x.test', one mail address",
    "Security, ssl, 'starttls, tls, none'",
    "Username, bank, Password is not set",
    "Password, secret, Username is not set",
    "CaFile, ca.pem, no use",
    "KeyStore, client.p12, no use",
    "ClientId, bank, TokenUrl is not set",
    "HelloName, two words, domain name",
    "MailSession, mail/main, Host cannot be set beside MailSession",
    "MailSession, unknown-scheme:name, JNDI name on this server"
  })
  void wrongSettingFailsTheStartByName(String name, String value, String error) {
    assertThatThrownBy(() -> open(name, value))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining(error);
  }

  @Test
  void passwordBesideTokensFailsTheStart() {
    assertThatThrownBy(() -> open("TokenUrl", "https://127.0.0.1/token", "Password", "secret"))
        .hasMessageContaining("Password cannot be set beside TokenUrl");
  }

  @Test
  void missingKeyStoreFailsTheStart() {
    assertThatThrownBy(() -> open("Security", "tls", "KeyStore", folder + "/absent.p12"))
        .hasMessageContaining("KeyStore names a file that cannot be read");
  }
}
