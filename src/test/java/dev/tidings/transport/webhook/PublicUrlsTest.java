package dev.tidings.transport.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.spi.Endpoint;
import dev.tidings.spi.Endpoints;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.HostLookup;
import dev.tidings.transport.common.TestAuthority;
import dev.tidings.transport.common.TransportRig;
import dev.tidings.transport.httpclient.Receiver;
import dev.tidings.transport.httpclient.WebUrl;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The resolver is a stub, and nothing but this test's own receivers is dialled. */
class PublicUrlsTest {
  @AutoClose private final Receiver receiver = new Receiver();
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private final String url = "https://client.test:" + receiver.port() + "/MARKER";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNameWithAPrivateAddressIsADeadLetterAndIsNotDialled(boolean byKey) throws Exception {
    try (TransportRig rig = open(Map.of("AllowedUrls", " Public"))) {
      Outcome outcome = rig.send(Message.to(byKey ? "client-1" : url).build());

      assertThat(outcome).isInstanceOf(Outcome.Permanent.class);
      assertThat(outcome.toString()).contains("not public").doesNotContain("MARKER", "127.0");
      assertThat(asked).containsExactly("client.test");
      assertThat(receiver.connections()).isZero();
    }
  }

  @Test
  void behindAProxyTheNameIsJudgedBeforeTheProxyIsAsked() throws Exception {
    try (TransportRig rig = open(Map.of("AllowedUrls", "public", "Proxy", receiver.url()))) {
      assertThat(rig.send(Message.to(url).build()).toString()).contains("not public");
      assertThat(asked).containsExactly("client.test");
      assertThat(receiver.connections()).isZero();
    }
  }

  /** The public address is only judged: the client dials its proxy, which tunnels to loopback. */
  @Test
  void aPublicNameIsDeliveredToSignedAndWithoutTheNotifiersHeaders(@TempDir Path folder)
      throws Exception {
    TestAuthority authority = new TestAuthority();
    InetAddress loopback = InetAddress.getLoopbackAddress();
    InetAddress judged = InetAddress.getByAddress(new byte[] {11, 0, 0, 1});
    Map<String, String> settings =
        Map.of(
            "AllowedUrls",
            "public",
            "Proxy",
            receiver.url(),
            "CaFile",
            authority.writeTo(folder),
            "Url",
            "https://client.test:" + receiver.port(),
            "Headers",
            "X-Key: k1",
            "Secret",
            "whsec_b2xkIG9sZCBvbGQgb2xkIG9sZCBvbGQh");
    try (Receiver client = new Receiver(authority.issue("client.test").serverContext());
        TransportRig rig = open(settings, host -> host.equals("client.test") ? judged : loopback)) {
      receiver.answer(call -> call.tunnel(client.port()));

      assertThat(rig.send(Message.to("client-1").text("hello").build()))
          .isEqualTo(Outcome.delivered());

      assertThat(asked).containsExactly("client.test", "127.0.0.1");
      assertThat(client.last().body()).isEqualTo("hello");
      assertThat(client.last().headers())
          .containsKey("webhook-signature")
          .doesNotContainKey("x-key");
    }
  }

  @Test
  void whatIsConfiguredOrListedBesideItMayBePrivate() throws Exception {
    try (TransportRig rig =
        open(Map.of("Url", receiver.url(), "AllowedUrls", "public, " + receiver.url() + "/in"))) {
      assertThat(rig.send(Message.builder().build())).isEqualTo(Outcome.delivered());
      assertThat(rig.send(Message.to(receiver.url() + "/in/1").build()))
          .isEqualTo(Outcome.delivered());
      assertThat(asked).isEmpty();
    }
  }

  @Test
  void aUrlThatIsOnlyPublicGetsNoCredentialsEvenAtTheConfiguredHost() {
    Destinations destinations =
        new Destinations(
            WebUrl.parse("https://a.test/hooks"), AllowedUrls.SETTING.parse("", "public"), null);

    assertThat(destinations.of(Message.to("https://a.test/admin").build()).access())
        .isEqualTo(Target.Access.IF_PUBLIC);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://client.test",
        "https://ann@client.test",
        "https://localhost",
        "https://a.LOCALHOST.",
        "https://10.0.0.1",
        "https://[::1]",
        "https://[::ffff:10.0.0.1]",
        "https://[1:2]",
        "https://0177.0.0.1",
        "https://0x7f.1",
        "https://2130706433",
        "https://127.1",
        "https://１２７.0.0.1"
      })
  void sendRefusesWhatPlainlyIsNotPublic(String to) {
    try (TransportRig rig = open(Map.of("AllowedUrls", "public"))) {
      assertThatThrownBy(() -> rig.transport().prepare(Message.to(to).build()))
          .isInstanceOf(InvalidMessageException.class);
      assertThat(asked).isEmpty();
    }
  }

  private TransportRig open(Map<String, String> settings) {
    return open(settings, host -> InetAddress.getLoopbackAddress());
  }

  private TransportRig open(Map<String, String> settings, Function<String, InetAddress> names) {
    HostLookup lookup =
        host -> {
          asked.add(host);
          return new InetAddress[] {names.apply(host)};
        };
    Endpoints endpoints = key -> Optional.of(Endpoint.of(url));
    return new TransportRig(
        TransportRig.opening(
            new WebhookTransportFactory(),
            it ->
                new WebhookTransport(
                    new TransportContext(
                        it.notifier(),
                        it.settings(),
                        it.sendTimeout(),
                        it.threads(),
                        it.events(),
                        it.reports(),
                        endpoints,
                        it.onlyTo()),
                    lookup)),
        settings);
  }
}
