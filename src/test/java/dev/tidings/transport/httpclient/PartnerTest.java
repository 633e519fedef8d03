package dev.tidings.transport.httpclient;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.config.Configuration;
import dev.tidings.config.LiveConfiguration;
import dev.tidings.config.TransportCatalog;
import dev.tidings.runtime.Deployments;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.PlainHost;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.ForwardingTransport;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.TestAuthority;
import dev.tidings.transport.common.Tls;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's partner: a wrapped webhook with a token and a client certificate, which change. */
@Tag("slow")
class PartnerTest {
  private final TestAuthority authority = new TestAuthority();
  private final Map<String, String> keys = new ConcurrentHashMap<>();
  private final List<String> callers = new CopyOnWriteArrayList<>();
  @TempDir Path folder;

  @Test
  void aWrappedWebhookFollowsItsSecretAndItsKeyStore() throws Exception {
    Path keyStore = folder.resolve("in-use.p12");
    issue("first", "MARKER-a", keyStore);
    try (Receiver login = new Receiver();
        Receiver partner = Receiver.mutual(partnersTls());
        Deployments deployments = new Deployments(folder)) {
      login.answer(PartnerTest::grant);

      partner.answer(this::take);
      set("Transport", "partner");
      set("Store", "memory");
      set("Url", partner.url() + "/hooks/orders");
      set("TokenUrl", login.url() + "/oauth2/token");
      set("ClientId", "shop");
      set("ClientSecret", "MARKER-1");
      set("KeyStore", keyStore.toString());
      set("KeyStorePassword", "MARKER-a");
      set("CaFile", authority.writeTo(folder));
      try (NotifierRegistry registry = start()) {
        send(registry, "ann", MessageState.DELIVERED);
        send(registry, "withdrawn", MessageState.DEAD);

        issue("second", "MARKER-b", keyStore);
        eventually(() -> registry.running("partner").rotationProblem().isPresent());
        send(registry, "ann", MessageState.DELIVERED);

        set("ClientSecret", "MARKER-2");
        set("KeyStorePassword", "MARKER-b");
        eventually(() -> registry.running("partner").rotationProblem().isEmpty());
        send(registry, "ann", MessageState.DELIVERED);
      }

      assertThat(callers)
          .containsExactly(
              "CN=first Bearer shop:MARKER-1",
              "CN=first Bearer shop:MARKER-1",
              "CN=second Bearer shop:MARKER-2");
      assertThat(deployments.log)
          .anyMatch(line -> line.contains("KeyStorePassword does not open"))
          .noneMatch(line -> line.contains("MARKER"));
    }
  }

  private SSLContext partnersTls() throws Exception {
    Map<String, String> values =
        Map.of(
            "KeyStore", authority.issue("127.0.0.1").writeTo(folder, "partner"),
            "KeyStorePassword", "partner",
            "CaFile", authority.writeTo(folder));
    return Tls.context(Settings.parse("partner.", Tls.SETTINGS, values));
  }

  /** The token is the login that it was given for. */
  private static void grant(Receiver.Call call) throws Exception {
    String basic = call.headers().get("authorization").substring("Basic ".length());
    String token = new String(Base64.getDecoder().decode(basic), UTF_8);
    call.reply(200, "{\"access_token\":\"" + token + "\",\"expires_in\":3600}");
  }

  private void take(Receiver.Call call) throws Exception {
    String name = ((SSLSocket) call.socket()).getSession().getPeerPrincipal().getName();
    callers.add(name + " " + call.headers().get("authorization"));
    call.reply(200, "");
  }

  private void issue(String name, String password, Path file) throws Exception {
    Files.move(Path.of(authority.issue(name).writeTo(folder, password)), file, REPLACE_EXISTING);
  }

  private void set(String name, String value) {
    keys.put("notifier.partner." + name, value);
  }

  private NotifierRegistry start() {
    keys.put("tidings.DataDir", folder.toString());
    Config config = new SmallRyeConfigBuilder().withSources(new Source()).build();
    TransportCatalog catalog = TransportCatalog.builtIn().withFactory("partner", new Consenting());
    PlainHost host =
        new PlainHost() {
          @Override
          public LiveConfiguration liveConfiguration() {
            return new LiveConfiguration(config, catalog);
          }
        };
    NotifierRegistry registry = new NotifierRegistry(Configuration.from(config), catalog, host);
    registry.start();
    return registry;
  }

  private static void send(NotifierRegistry registry, String person, MessageState end) {
    String id = registry.get("partner").send(Message.builder().person(person).text("{}").build());
    eventually(() -> registry.get("partner").status(id).orElseThrow().state() == end);
  }

  private static void eventually(Callable<Boolean> condition) {
    await().atMost(Duration.ofSeconds(60)).until(condition);
  }

  private final class Source implements ConfigSource {
    @Override
    public Set<String> getPropertyNames() {
      return Set.copyOf(keys.keySet());
    }

    @Override
    public String getValue(String key) {
      return keys.get(key);
    }

    @Override
    public String getName() {
      return "changing";
    }
  }

  private static final class Consenting implements TransportFactory {
    private final TransportFactory webhook = TransportCatalog.builtInFactory("webhook");

    @Override
    public List<Setting<?>> settings() {
      return webhook.settings();
    }

    @Override
    public Transport open(TransportContext context) {
      return new ForwardingTransport(webhook.open(context)) {
        @Override
        public Outcome send(Delivery delivery) throws Exception {
          return "withdrawn".equals(delivery.message().person())
              ? Outcome.permanent("the consent was withdrawn")
              : super.send(delivery);
        }
      };
    }
  }
}
