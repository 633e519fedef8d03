package dev.tidings.transport.httpclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Message;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.AccountFault;
import dev.tidings.transport.common.TransportRig;
import dev.tidings.transport.http.HttpTransportFactory;
import dev.tidings.transport.webhook.WebhookTransportFactory;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClientCredentialsTest {
  private static final Message MESSAGE = Message.to("+12025550100").text("Hello").build();

  @AutoClose private final Receiver issuer = new Receiver();
  @AutoClose private final Receiver receiver = new Receiver();
  private final AtomicInteger issued = new AtomicInteger();
  private final AtomicInteger oldestValid = new AtomicInteger(1);

  @BeforeEach
  void start() {
    issuer.answer(this::issue);
    receiver.answer(
        call -> {
          int token = Integer.parseInt(call.headers().get("authorization").replace("Bearer t", ""));
          call.reply(token >= oldestValid.get() ? 200 : 401, "");
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"webhook", "http"})
  void handlersShareATokenAndOneNewOneWhenItIsRefused(String transport) throws Exception {
    ExecutorService handlers = Executors.newFixedThreadPool(8);
    try (TransportRig rig = open(transport, Map.of("Scope", "send, read"))) {
      Callable<Outcome> send = () -> rig.send(MESSAGE);
      for (int round = 1; round <= 2; round++) {
        oldestValid.set(round);
        for (Future<Outcome> outcome : handlers.invokeAll(Collections.nCopies(8, send))) {
          assertThat(outcome.get()).isEqualTo(Outcome.delivered());
        }
        assertThat(issuer.calls()).hasSize(round);
      }
    } finally {
      handlers.shutdownNow();
    }
    assertThat(issuer.last().body()).isEqualTo("grant_type=client_credentials&scope=send%20read");
    assertThat(issuer.last().headers())
        .containsEntry("authorization", new Login("shop%3A1", "a%2Bb%26c").basic());
  }

  @Test
  void aRefusalOfTheSecondTokenEndsTheAttempt() throws Exception {
    oldestValid.set(Integer.MAX_VALUE);

    try (TransportRig rig = open("webhook", Map.of())) {
      assertThat(rig.send(MESSAGE))
          .isEqualTo(AccountFault.LOGIN.outcome(receiver.url() + " answered HTTP 401"));
    }
    assertThat(issuer.calls()).hasSize(2);
    assertThat(receiver.calls()).hasSize(2);
  }

  @Test
  void remembersThatAnEndpointWantsTheLoginInTheForm() throws Exception {
    issuer.answer(
        call -> {
          if ("a+b&c".equals(Receiver.fields(call.body()).get("client_secret"))) {
            issue(call);
          } else {
            call.reply(401, "{\"error\":\"invalid_client\"}");
          }
        });

    try (TransportRig rig = open("webhook", Map.of())) {
      assertThat(rig.send(MESSAGE)).isEqualTo(Outcome.delivered());
      oldestValid.set(2);
      assertThat(rig.send(MESSAGE)).isEqualTo(Outcome.delivered());
    }
    assertThat(issuer.calls()).hasSize(3);
    assertThat(issuer.last().headers()).doesNotContainKey("authorization");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          401 | {"error":"invalid_client","error_description":"MARKER"} | 401 invalid_client
          400 | {"error":"marker"}                                      | 400
          200 | <html>MARKER                                            | 200
          200 | {"access_token":"a\\r\\nX: MARKER"}                     | 200
          """)
  void noTokenIsTheReceiversFailure(int status, String body, String end) throws Exception {
    issuer.answer(call -> call.reply(status, body));

    try (TransportRig rig = open("http", Map.of())) {
      assertThat(rig.send(MESSAGE))
          .isEqualTo(
              Outcome.receiverFailed("No access token: " + issuer.url() + " answered HTTP " + end));
    }
    assertThat(receiver.calls()).isEmpty();
  }

  @Test
  void aTokenGoesToNoOtherHost() throws Exception {
    try (Receiver other = new Receiver();
        TransportRig rig = open("webhook", Map.of("AllowedUrls", other.url()))) {
      rig.send(MESSAGE);
      assertThat(rig.send(Message.to(other.url()).build())).isEqualTo(Outcome.delivered());
      assertThat(other.last().headers()).doesNotContainKey("authorization");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "webhook, ClientSecret, '', ClientSecret is not set",
    "webhook, TokenUrl, '', TokenUrl is not set",
    "webhook, Headers, authorization: MARKER, Headers and TokenUrl",
    "webhook, Url, https://ann:MARKER@a.test, Url and TokenUrl",
    "http, Token, MARKER, Token and TokenUrl",
    "http, TokenUrl, http://login.test/MARKER, TokenUrl would send credentials in clear",
    "webhook, TokenUrl, http://127.0.0.1.login.test, TokenUrl would send credentials in clear",
    "webhook, Proxy, proxy.test:3128, CredentialsInClear is false",
    "webhook, Url, http://a.test/MARKER, CredentialsInClear is false",
    "http, Headers, Authorization: MARKER, Headers and TokenUrl"
  })
  void settingsThatDoNotFitFailTheStart(String transport, String name, String value, String error) {
    assertThatThrownBy(() -> open(transport, Map.of(name, value)))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining("notifier.test." + error)
        .hasMessageNotContaining("MARKER");
  }

  @Test
  void asksForItsAudienceAndResource() throws Exception {
    try (TransportRig rig =
        open("webhook", Map.of("Audience", "https://a.test/", "Resource", "urn:a&b"))) {
      rig.send(MESSAGE);
    }

    assertThat(Receiver.fields(issuer.last().body()))
        .containsEntry("audience", "https://a.test/")
        .containsEntry("resource", "urn:a&b");
  }

  /** Opening connects to nothing. */
  @ParameterizedTest
  @CsvSource({
    "webhook, Url, http://ann:secret@a.test, ContentType, text/plain",
    "webhook, Url, http://a.test, Headers, X-Key: k",
    "webhook, AllowedUrls, http://a.test, Headers, X-Key: k",
    "http, Url, http://a.test/?n={to}&t={text}&p={password}, Password, secret",
    "http, Url, http://a.test/?n={to}&t={text}, Token, secret"
  })
  void otherCredentialsGoInClearOnlyIfThatIsAskedFor(
      String transport, String place, String url, String name, String value) {
    TransportFactory factory =
        transport.equals("http") ? new HttpTransportFactory() : new WebhookTransportFactory();

    assertThatThrownBy(() -> new TransportRig(factory, Map.of(place, url, name, value)))
        .hasMessageContaining("credentials would go in clear to http://a.test;");
    new TransportRig(factory, Map.of(place, url, name, value, "CredentialsInClear", "true"))
        .close();
    for (String loopback : List.of("localhost", "[::1]")) {
      new TransportRig(factory, Map.of(place, url.replace("a.test", loopback), name, value))
          .close();
    }
  }

  private void issue(Receiver.Call call) throws IOException {
    call.reply(
        200, "{\"access_token\":\"t" + issued.incrementAndGet() + "\",\"expires_in\":\"600\"}");
  }

  private TransportRig open(String transport, Map<String, String> more) {
    boolean gateway = transport.equals("http");
    Map<String, String> settings =
        new HashMap<>(
            Map.of("TokenUrl", issuer.url(), "ClientId", "shop:1", "ClientSecret", "a+b&c"));
    settings.put("Url", receiver.url() + (gateway ? "/?n={to}&t={text}" : ""));
    settings.putAll(more);
    return new TransportRig(
        gateway ? new HttpTransportFactory() : new WebhookTransportFactory(), settings);
  }
}
