package dev.tidings.transport.httpclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.spi.Deadline;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.HostLookup;
import dev.tidings.transport.common.UnstoredReports;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only compares addresses: the resolver is a stub, and nothing is connected to. */
class PublicAddressesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.0.0.1",
        "9.255.255.255",
        "11.0.0.0",
        "100.63.255.255",
        "100.128.0.0",
        "172.15.255.255",
        "172.32.0.0",
        "198.20.0.0",
        "223.255.255.255",
        "[2a00::1]",
        "[2001:200::1]",
        "[::ffff:11.0.0.1]",
        "[64:ff9b::11.0.0.1]"
      })
  void passesAPublicAddress(String address) throws Exception {
    assertThat(resolve(InetAddress.getByName(address))).hasSize(1);
    assertThat(PublicAddresses.mayHold(WebUrl.parse("https://" + address))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0.0",
        "10.255.255.255",
        "100.64.0.0",
        "100.127.255.255",
        "127.8.8.8",
        "169.254.0.1",
        "172.16.0.0",
        "172.31.255.255",
        "192.0.0.1",
        "192.0.2.1",
        "192.168.0.1",
        "198.19.255.255",
        "203.0.113.1",
        "224.0.0.1",
        "255.255.255.255",
        "[::]",
        "[::1]",
        "[::10.0.0.1]",
        "[::ffff:0:10.0.0.1]",
        "[64:ff9b::10.0.0.1]",
        "[64:ff9b:1::1]",
        "[2001::1]",
        "[2001:db8::1]",
        "[2002:a00:1::1]",
        "[3fff::1]",
        "[fc00::1]",
        "[fd12::1]",
        "[fe80::1]",
        "[fec0::1]",
        "[ff02::1]"
      })
  void refusesAHostWithAnyOtherAddress(String address) {
    assertThatThrownBy(
            () -> resolve(InetAddress.getByName("11.0.0.1"), InetAddress.getByName(address)))
        .isInstanceOf(PublicAddresses.Refusal.class);
  }

  /** The JDK unwraps a mapped literal, but not such an answer of a name server. */
  @Test
  void judgesAMappedAnswerByItsIpv4Address() throws Exception {
    assertThat(resolve(mapped("0b000001"))).hasSize(1);
    assertThatThrownBy(() -> resolve(mapped("7f000001")))
        .isInstanceOf(PublicAddresses.Refusal.class);
  }

  @Test
  void aClientForgetsTheHostsThatItHasCalled() throws Exception {
    TransportContext context =
        new TransportContext(
            "test",
            Settings.parse("", WebClient.settingsWith(), Map.of()),
            Duration.ofSeconds(9),
            Thread::new,
            event -> {},
            new UnstoredReports("test", event -> {}),
            null,
            any -> true);
    HostLookup none =
        host -> {
          throw new UnknownHostException();
        };
    Deadline never =
        new Deadline() {
          @Override
          public Duration remaining() {
            return Duration.ofDays(1);
          }

          @Override
          public void onExpiry(AutoCloseable abort) {}
        };
    try (WebClient client = new WebClient(context, SSLContext.getDefault(), none, true)) {
      for (int i = 0; i < 1000; i++) {
        Request request = new Request("POST", WebUrl.parse("https://client-" + i + ".test"));
        assertThatThrownBy(() -> client.call(request, never)).hasMessageContaining("not found");
      }
      assertThat(client.hosts()).isLessThan(300);
    }
  }

  private static InetAddress mapped(String hex) throws UnknownHostException {
    return Inet6Address.getByAddress(
        "client.test", HexFormat.of().parseHex("00".repeat(10) + "ffff" + hex), -1);
  }

  private static InetAddress[] resolve(InetAddress... answer) throws UnknownHostException {
    return PublicAddresses.only(host -> answer).addresses("client.test");
  }
}
