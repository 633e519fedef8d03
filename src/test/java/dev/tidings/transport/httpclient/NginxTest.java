package dev.tidings.transport.httpclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.Message;
import dev.tidings.Programs;
import dev.tidings.servers.Ports;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.AccountFault;
import dev.tidings.transport.common.TestAuthority;
import dev.tidings.transport.common.TransportRig;
import dev.tidings.transport.http.HttpTransportFactory;
import dev.tidings.transport.webhook.WebhookTransportFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Client certificates, against Debian's nginx. It is the token endpoint too. */
@Tag("slow")
class NginxTest {
  private static final String CONFIGURATION =
      """
      daemon off;
      master_process off;
      pid nginx.pid;
      error_log stderr;
      events {}
      http {
        access_log off;
        client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
        uwsgi_temp_path .; scgi_temp_path .;
        server {
          listen 127.0.0.1:%s ssl;
          ssl_protocols TLSv1.2 TLSv1.3;
          ssl_certificate server.pem;
          ssl_certificate_key server.pem;
          ssl_client_certificate %s;
          ssl_verify_client on;
          location /token { return 200 '{"access_token":"t1"}'; }
          location / { return 200 "$ssl_client_s_dn $http_authorization"; }
        }
      }
      """;

  private static final Message MESSAGE = Message.to("+12025550100").text("Hello").build();
  private static final TestAuthority AUTHORITY = new TestAuthority();

  @TempDir private static Path folder;
  private static Process nginx;
  private static String caFile;
  private static String url;

  @BeforeAll
  static void start() throws Exception {
    Path program = Programs.find("nginx", "nginx-light");
    int port = Ports.free();
    url = "https://127.0.0.1:" + port;
    caFile = AUTHORITY.writeTo(folder);
    Files.writeString(folder.resolve("server.pem"), AUTHORITY.issue("127.0.0.1").toPem());
    Files.writeString(folder.resolve("nginx.conf"), CONFIGURATION.formatted(port, caFile));
    nginx =
        new ProcessBuilder(
                program.toString(), "-p", folder.toString(), "-c", "nginx.conf", "-e", "stderr")
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    // It writes this file once it listens.
    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> Files.exists(folder.resolve("nginx.pid")) || !nginx.isAlive());
    assertThat(nginx.isAlive()).as(Files.readString(folder.resolve("log"))).isTrue();
  }

  @AfterAll
  static void stop() {
    Optional.ofNullable(nginx).ifPresent(process -> process.destroyForcibly().onExit().join());
  }

  @Test
  void aWebhookShowsItsCertificate() throws Exception {
    assertThat(send(new WebhookTransportFactory(), certified(AUTHORITY)))
        .isEqualTo(Outcome.delivered("CN=shop"));
  }

  @Test
  void aGatewayAndItsTokenEndpointBothSeeIt() throws Exception {
    Map<String, String> settings = certified(AUTHORITY);
    settings.putAll(Map.of("TokenUrl", url + "/token", "ClientId", "a", "ClientSecret", "b"));
    settings.put("Body", "n={to}&t={text}");

    assertThat(send(new HttpTransportFactory(), settings))
        .isEqualTo(Outcome.delivered("CN=shop Bearer t1"));
  }

  @Test
  void aMissingOrForeignCertificateMakesNoDeadLetter() throws Exception {
    assertThat(send(new WebhookTransportFactory(), Map.of()))
        .isEqualTo(AccountFault.CERTIFICATE.outcome(url + " answered HTTP 400"));
    assertThat(send(new WebhookTransportFactory(), certified(new TestAuthority())))
        .isInstanceOfSatisfying(
            Outcome.Transient.class,
            failure -> assertThat(failure.scope()).isEqualTo(Outcome.Scope.RECEIVER));
  }

  private static Map<String, String> certified(TestAuthority authority) throws Exception {
    String file = authority.issue("shop").writeTo(folder, "open sesame");
    return new HashMap<>(Map.of("KeyStore", file, "KeyStorePassword", "open sesame"));
  }

  private static Outcome send(TransportFactory factory, Map<String, String> more) throws Exception {
    Map<String, String> settings = new HashMap<>(more);
    settings.putAll(Map.of("Url", url, "CaFile", caFile, "IdPattern", "(.+)"));
    try (TransportRig rig = new TransportRig(factory, settings)) {
      return rig.send(MESSAGE);
    }
  }
}
