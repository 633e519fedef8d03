package dev.tidings.transport.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.NotifierEvent;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.spi.Settings;
import dev.tidings.transport.common.TransportRig;
import dev.tidings.transport.httpclient.Receiver;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookTransportTest {
  /** The bytes 0 to 31. */
  private static final String SECRET = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";

  private static final String OLD_SECRET = "whsec_b2xkIG9sZCBvbGQgb2xkIG9sZCBvbGQh";

  @AutoClose private final Receiver receiver = new Receiver();
  private TransportRig rig;

  @AfterEach
  void close() {
    Optional.ofNullable(rig).ifPresent(TransportRig::close);
  }

  @Test
  void signsTheKnownVector() {
    byte[] body = "{\"t\":\"Привет 😀\"}".getBytes(UTF_8);

    assertThat(
            Signer.SECRET
                .parse("Secret", SECRET)
                .headers("msg_1", Instant.ofEpochSecond(1_700_000_000), body))
        .containsEntry("webhook-signature", "v1,cUbmtU+1SKrFHQMJBtcsIMMvknCF1XyLgivjEnfafCQ=");
  }

  @Test
  void anEmptyTextDoesNotHideTheData() throws Exception {
    open("Url", receiver.url());

    rig.send(Message.builder().text("").data("a", 1).build());

    assertThat(receiver.last().body()).isEqualTo("{\"a\":1}");
  }

  @Test
  void theReferenceLibraryVerifiesWithEitherSecretAndNoOther() throws Exception {
    open("Url", receiver.url(), "Secret", SECRET + ", " + OLD_SECRET);

    rig.send(Message.builder().data("t", "Привет 😀").build());

    Receiver.Call call = receiver.last();
    Map<String, List<String>> headers = new HashMap<>();
    call.headers().forEach((name, value) -> headers.put(name, List.of(value)));
    new Webhook(SECRET).verify(call.body(), headers);
    new Webhook(OLD_SECRET).verify(call.body(), headers);
    assertThatThrownBy(() -> new Webhook("whsec_b3RoZXI=").verify(call.body(), headers))
        .isInstanceOf(WebhookVerificationException.class);
    assertThat(call.body()).isEqualTo("{\"t\":\"Привет 😀\"}");
    assertThat(call.headers()).containsEntry("content-type", "application/json");
  }

  @Test
  void textGoesAsItIsToTheConfiguredUrlWhateverTheRecipient() throws Exception {
    open("Url", receiver.url() + "//a%2Fb/é?x=%20&y#part", "ContentType", "text/plain");

    rig.send(Message.to("ann@example.org", "user:42").text("Привет\n").data("a", 1).build());

    assertThat(receiver.last().target()).isEqualTo("//a%2Fb/%C3%A9?x=%20&y");
    assertThat(receiver.last().body()).isEqualTo("Привет\n");
    assertThat(receiver.last().headers())
        .containsEntry("content-type", "text/plain")
        .containsEntry("webhook-id", "msg_1")
        .doesNotContainKey("webhook-signature");
  }

  @Test
  void userInfoInTheConfiguredUrlBecomesBasicAuthentication() throws Exception {
    open("Url", receiver.url().replace("://", "://Aladdin:open%20sesame@"));

    rig.send(Message.builder().build());

    assertThat(receiver.last().headers())
        .containsEntry("authorization", "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "X-Key: k1; Accept: a/b, c/d;q=1",
        "X-Key:k1,Accept:a/b, c/d;q=1;",
        "X-Key: k1\r\n  Accept: a/b, c/d;q=1\n"
      })
  void configuredHeadersOutrankAMessagesOwn(String headers) throws Exception {
    open("Url", receiver.url(), "Headers", headers);

    rig.send(Message.builder().header("x-key", "mine").header("X-Event", "signed").build());

    assertThat(receiver.last().headers())
        .contains(
            entry("x-key", "k1"), entry("accept", "a/b, c/d;q=1"), entry("x-event", "signed"));
  }

  @Test
  void aMessagesOwnUrlHasItsOwnBreakerAndNoConfiguredKey() throws Exception {
    try (Receiver own = new Receiver()) {
      open("Url", receiver.url(), "AllowedUrls", own.url() + "/hooks", "Headers", "X-Key: k1");
      Message message = Message.to(own.url() + "/hooks/a/../b?t=1").text("hi").build();

      assertThat(rig.send(message)).isEqualTo(Outcome.delivered());

      assertThat(own.last().target()).isEqualTo("/hooks/b?t=1");
      assertThat(own.last().headers()).doesNotContainKey("x-key");
      assertThat(receiver.calls()).isEmpty();
      assertThat(rig.transport().host(message)).isEqualTo(own.url());
      assertThat(rig.transport().host(Message.to("ann").build())).isEmpty();
    }
  }

  @Test
  void aStoredMessageWhoseUrlIsNoLongerAllowedIsNotSent() throws Exception {
    open("Url", receiver.url());
    Message stored = Message.to(receiver.url() + "/MARKER").build();

    Outcome outcome =
        rig.transport()
            .send(new Delivery("1", stored, 1, null, Progress.NONE, Map.of(), null, "1"));

    assertThat(outcome).isInstanceOf(Outcome.Permanent.class);
    assertThat(outcome.toString()).contains("AllowedUrls").doesNotContain("MARKER");
    assertThat(receiver.calls()).isEmpty();
  }

  @Test
  void refusesWhatItCouldNotSendWhole() {
    open("Url", receiver.url());
    Map.of(
            "attachments",
            Message.builder().attach("a", "text/plain", new byte[1]),
            "text or a payload",
            Message.builder().html("<p>"),
            "not both",
            Message.builder().text("a").payload("b", 1),
            "looks like an address",
            Message.to("hooks.partner.test").text("a"),
            "HOST",
            Message.builder().header("HOST", "other"),
            "Webhook-Id",
            Message.builder().header("Webhook-Id", "other"),
            "ASCII",
            Message.builder().header("X-Name", "瘍瘊"),
            "only entry",
            Message.builder().to(List.of(receiver.url(), "ann")))
        .forEach(
            (cause, message) ->
                assertThatThrownBy(() -> rig.transport().prepare(message.build()))
                    .isInstanceOf(InvalidMessageException.class)
                    .hasMessageContaining(cause));
  }

  @ParameterizedTest
  @CsvSource({
    "Url, example.test/MARKER",
    "Url, https://example.test/a b/MARKER",
    "Url, ftp://example.test/MARKER",
    "Url, https://example.test:99999/MARKER",
    "Secret, whsec_MARKER!",
    "Secret, whsec_",
    "Secret, whsec_YWJj",
    "Secret, '" + SECRET + ", whsec_MARKERAA'",
    "IdPattern, id=.*",
    "Secret, ','",
    "Headers, MARKER",
    "Headers, Host: MARKER",
    "Headers, A: MARKER; a: 2",
    "AllowedUrls, *",
    "AllowedUrls, https://example.test/?MARKER",
    "AllowedUrls, https://MARKER@example.test/",
    "AllowedUrls, https://example.test/*/MARKER",
    "Proxy, socks5://u:MARKER@example.test:1",
    "ContentType, json",
    "ContentType, text/plain; charset=latin1"
  })
  void aBadSettingIsNamedAndNotQuoted(String name, String value) {
    assertThatThrownBy(() -> open(name, value))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining("notifier.test." + name + " is '")
        .hasMessageNotContaining("MARKER");
  }

  @Test
  void needsSomewhereToSend() {
    assertThatThrownBy(this::open).hasMessageContainingAll("notifier.test.Url", "AllowedUrls");
  }

  @Test
  void showsOnlyTheOriginsOfUrls() {
    Map<String, String> values =
        Map.of(
            "Url", "https://u:MARKER@Example.test:443/MARKER?MARKER",
            "AllowedUrls", "https://*.a.test/MARKER http://b.test:81",
            "Proxy", "u:MARKER@proxy.test:3128",
            "Headers", "A: MARKER",
            "Secret", "MARKERAA".repeat(4));

    Settings settings = Settings.parse("", new WebhookTransportFactory().settings(), values);

    assertThat(settings.toString()).doesNotContain("MARKER");
    assertThat(settings.shown())
        .containsEntry("Url", "https://example.test/...")
        .containsEntry("AllowedUrls", "https://*.a.test/..., http://b.test:81");
  }

  @Test
  void thePayloadIsLaidOverTheData() throws Exception {
    open("Url", receiver.url());

    rig.send(Message.builder().data("a", 1).data("b", 2).payload("b", 3).payload("c", 4).build());

    assertThat(receiver.last().body()).isEqualTo("{\"a\":1,\"b\":3,\"c\":4}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://a.test, https://b.test",
        "https://*.a.test",
        "http://a.test https://a.test"
      })
  void secretsForNoOneReceiverFailTheStart(String allowed) {
    for (String[] secret :
        new String[][] {{"Headers", "X-Key: k1"}, {"TokenUrl", receiver.url()}}) {
      assertThatThrownBy(() -> open("AllowedUrls", allowed, secret[0], secret[1]))
          .isInstanceOf(InvalidSettingException.class)
          .hasMessageContainingAll("notifier.test." + secret[0], "set Url");
    }
  }

  @Test
  void secretHeadersGoToTheOneAllowedOrigin() throws Exception {
    open("AllowedUrls", receiver.url() + "/a " + receiver.url() + "/b", "Headers", "X-Key: k1");

    rig.send(Message.to(receiver.url() + "/b").text("hi").build());

    assertThat(receiver.last().headers()).containsEntry("x-key", "k1");
  }

  @Test
  void aMessagesOwnUrlNamesItsHostEvenAtTheConfiguredOne() {
    open("Url", receiver.url(), "AllowedUrls", receiver.url());

    assertThat(rig.transport().host(Message.to(receiver.url() + "/7").build()))
        .isEqualTo(receiver.url());
  }

  @ParameterizedTest
  @CsvSource({
    "FailurePattern, delivery failed, delivery failed, matches FailurePattern",
    "SuccessPattern, ^ok$, delivery failed, does not match SuccessPattern",
    "SuccessPattern, ^ok$, ok, Delivered",
    "IdPattern, id=(\\w+), id=A7, providerId=A7"
  })
  void judgesA200ByItsBody(String setting, String pattern, String body, String expected)
      throws Exception {
    receiver.answer(call -> call.reply(200, body));
    open("Url", receiver.url(), setting, pattern);

    assertThat(rig.send(Message.builder().build()).toString()).contains(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "400, Invalid signature, false, MESSAGE",
    "422, INVALID_API_KEY, false, MESSAGE",
    "400, order is missing, false, Permanent",
    "410, The account is closed, false, Permanent",
    "308, Moved, false, RECEIVER",
    "308, Moved, true, MESSAGE"
  })
  void aRefusalThatAnyMessageWouldGetIsNoDeadLetter(
      int status, String body, boolean ownUrl, String kind) throws Exception {
    receiver.answer(call -> call.reply(status, body));
    open("Url", receiver.url(), "AllowedUrls", receiver.url());

    Outcome outcome = rig.send(Message.to(ownUrl ? receiver.url() + "/7" : "ann").build());

    assertThat(outcome.toString()).contains(kind).doesNotContain(body);
  }

  @Test
  void a410SaysWhichUrlIsGoneAndHidesTheConfiguredOne() throws Exception {
    receiver.answer(call -> call.reply(410, ""));
    open("Url", receiver.url() + "/MARKER", "AllowedUrls", receiver.url());
    String own = receiver.url() + "/hooks/7";
    String cause = receiver.url() + " answered HTTP 410";

    assertThat(rig.send(Message.to(own).build())).isEqualTo(Outcome.permanent(cause));
    rig.send(Message.to("ann").build());

    assertThat(rig.events())
        .containsExactly(
            new NotifierEvent.RecipientRejected("test", "msg_1", own, true, cause),
            new NotifierEvent.RecipientRejected(
                "test", "msg_1", receiver.url() + "/...", true, cause));
  }

  @Test
  void a403ToOneSubscribersUrlDoesNotBlameTheWholeHost() throws Exception {
    receiver.answer(call -> call.reply(403, ""));
    open("AllowedUrls", receiver.url());

    assertThat(rig.send(Message.to(receiver.url() + "/7").build()))
        .isEqualTo(Outcome.retry(receiver.url() + " answered HTTP 403"));
  }

  private void open(String... namesAndValues) {
    Map<String, String> settings = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      settings.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    rig = new TransportRig(new WebhookTransportFactory(), settings);
  }
}
