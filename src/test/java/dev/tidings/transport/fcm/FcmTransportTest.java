package dev.tidings.transport.fcm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.NotifierEvent;
import dev.tidings.Priority;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Outcome;
import dev.tidings.transport.common.AccountFault;
import dev.tidings.transport.common.DataJson;
import dev.tidings.transport.common.PushFields;
import dev.tidings.transport.common.TransportRig;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FcmTransportTest {
  private static final String DEVICE = "dEv1ce:APA91b-x_y";
  private static final Message PUSH = Message.to(DEVICE).subject("Sign").text("Код 😀").build();

  private static final Outcome SENT = Outcome.delivered("projects/shop/messages/1");

  private final AtomicReference<Instant> clock =
      new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
  @AutoClose private final LocalGoogle google = new LocalGoogle(clock::get);
  @AutoClose private final TransportRig rig = open(Map.of("Credentials", google.keyFile()));
  @TempDir private Path folder;

  @Test
  void sendsTitleBodyAndDataAsStrings() throws Exception {
    Message message =
        PUSH.toBuilder()
            .to(List.of(" " + DEVICE))
            .data("s", "x")
            .data("n", 41)
            .payload("n", 42)
            .data("l", List.of(true))
            .build();

    assertThat(rig.send(message)).isEqualTo(SENT);

    assertThat(DataJson.read(google.lastMessage()))
        .isEqualTo(
            Map.of(
                "token", DEVICE,
                "notification", Map.of("title", "Sign", "body", "Код 😀"),
                "data", Map.of("s", "x", "n", "42", "l", "[true]")));
  }

  @ParameterizedTest
  @CsvSource({"URGENT, HIGH, 10, high", "BULK, NORMAL, 5, low"})
  void eachPlatformIsToldThePriority(Priority priority, String android, String apple, String web)
      throws Exception {
    assertThat(rig.send(PUSH.toBuilder().priority(priority).build())).isEqualTo(SENT);

    assertThat(sent("/android/priority", "/apns/headers/apns-priority", "/webpush/headers/Urgency"))
        .containsExactly(android, apple, web);
  }

  @Test
  void idFieldCarriesTheIdAndCountsTowardsTheSize() throws Exception {
    Message full = Message.to(DEVICE).payload("a", "x".repeat(4070)).build();
    assertThat(rig.send(full)).isEqualTo(SENT);

    try (TransportRig withId =
        open(Map.of("Credentials", google.keyFile(), "IdField", "messageId"))) {
      assertThat(withId.send(PUSH)).isEqualTo(SENT);
      assertThat(sent("/data/messageId")).containsExactly("msg_1");
      assertThatThrownBy(() -> withId.send(full)).isInstanceOf(InvalidMessageException.class);
    }
  }

  @Test
  void eachPlatformIsToldWhatAPushReplaces() throws Exception {
    Message message = PUSH.toBuilder().about("order/7").replaces().build();

    assertThat(rig.send(message)).isEqualTo(SENT);
    assertThat(
            sent(
                "/android/collapse_key",
                "/android/notification/tag",
                "/apns/headers/apns-collapse-id",
                "/webpush/headers/Topic"))
        .containsOnly(PushFields.collapseKey(message));

    // A tag would turn bare data into a notification.
    rig.send(Message.to(DEVICE).data("a", "b").about("order/7").replaces().build());
    assertThat(google.lastMessage().getJsonObject("android")).containsOnlyKeys("collapse_key");
  }

  @Test
  void apsAndAndroidSetThePlatformsOwnKeys() throws Exception {
    Message.Builder message =
        Message.to(DEVICE).priority(Priority.URGENT).payload("aps", Map.of("sound", "default"));
    message.payload(
        "android", Map.of("priority", "NORMAL", "notification", Map.of("channel_id", "codes")));

    assertThat(rig.send(message.build())).isEqualTo(SENT);
    assertThat(google.lastMessage()).doesNotContainKey("data");
    assertThat(google.lastMessage().getValue("/apns/payload/aps"))
        .hasToString("{\"sound\":\"default\"}");
    assertThat(sent("/android/priority", "/android/notification/channel_id"))
        .containsExactly("NORMAL", "codes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TokenUrl", "Endpoint"})
  void noCredentialGoesInClear(String setting) {
    assertThatThrownBy(
            () ->
                new TransportRig(
                    new FcmTransportFactory(),
                    Map.of("Credentials", google.keyFile(), setting, "http://a.test")))
        .hasMessageContaining(setting + " would send credentials in clear");
  }

  @Test
  void readsAKeyFileThatWasSavedOnWindows() throws Exception {
    Path file = Files.writeString(folder.resolve("key.json"), "\uFEFF" + google.keyFile() + "\r\n");

    try (TransportRig fromFile = open(Map.of("CredentialsFile", file.toString()))) {
      assertThat(fromFile.send(PUSH)).isEqualTo(SENT);
    }
  }

  @Test
  void bareDataIsABackgroundPushWithThePriorityOfTheSettings() throws Exception {
    Path file = Files.writeString(folder.resolve("key.json"), google.keyFile());
    Message message = Message.to(DEVICE).data("a", "b").expiresIn(Duration.ofDays(90)).build();

    try (TransportRig urgent =
        open(Map.of("CredentialsFile", file.toString(), "Priority", "high"))) {
      assertThat(urgent.send(message)).isEqualTo(SENT);
    }

    JsonObject sent = google.lastMessage();
    assertThat(sent).doesNotContainKey("notification");
    assertThat(sent.get("android")).hasToString("{\"priority\":\"HIGH\",\"ttl\":\"2419200s\"}");
    assertThat(sent.getValue("/apns/headers/apns-priority")).hasToString("\"5\"");
    assertThat(sent.getValue("/apns/payload/aps/content-available")).hasToString("1");
  }

  @ParameterizedTest
  @CsvSource({"300, 300", "-5, 0"})
  void theTimeLeftIsEachPlatformsTimeToLive(long left, long ttl) {
    Instant now = Instant.ofEpochSecond(1_700_000_000);

    assertThat(FcmPayload.of(PUSH).json(null, now.plusSeconds(left), now))
        .contains(
            "\"android\":{\"ttl\":\"" + ttl + "s\"}",
            "\"apns\":{\"headers\":{\"apns-expiration\":\"" + (1_700_000_000 + ttl) + "\"}}",
            "\"webpush\":{\"headers\":{\"TTL\":\"" + ttl + "\"}}");
  }

  @ParameterizedTest
  @CsvSource({"50, 1", "58, 2", "61, 2"})
  void keepsATokenUntilItIsNearItsEnd(int minutes, int fetches) throws Exception {
    rig.send(PUSH);
    clock.updateAndGet(now -> now.plus(Duration.ofMinutes(minutes)));

    assertThat(rig.send(PUSH)).isEqualTo(SENT);
    assertThat(google.oauth.calls()).hasSize(fetches);
    assertThat(google.fcm.calls()).hasSize(2);
  }

  @Test
  void handlersShareOneNewTokenWhenTheOldIsRevokedAndLoseNoAttempt() throws Exception {
    rig.send(PUSH);
    google.revokeTokens();
    ExecutorService handlers = Executors.newFixedThreadPool(16);
    Callable<Outcome> send = () -> rig.send(PUSH);

    try {
      for (Future<Outcome> outcome : handlers.invokeAll(Collections.nCopies(16, send))) {
        assertThat(outcome.get()).isEqualTo(SENT);
      }
    } finally {
      handlers.shutdownNow();
    }
    assertThat(google.oauth.calls()).hasSize(2);
  }

  @Test
  void aTokenThatIsAlwaysExpiredIsRefreshedOnceAnAttempt() throws Exception {
    rig.send(PUSH);
    google.fcm.answer(
        call -> call.reply(401, LocalGoogle.error(401, "UNAUTHENTICATED", null, "expired")));

    for (int attempt = 1; attempt <= 3; attempt++) {
      assertThat(rig.send(PUSH))
          .isEqualTo(
              AccountFault.LOGIN.outcome(google.fcm.url() + " answered HTTP 401 UNAUTHENTICATED"));
      assertThat(google.oauth.calls()).hasSize(1 + attempt);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "404, NOT_FOUND, UNREGISTERED, MARKER, Permanent, true",
    "403, PERMISSION_DENIED, SENDER_ID_MISMATCH, MARKER, Permanent, false",
    "400, INVALID_ARGUMENT, INVALID_ARGUMENT, The registration token is not valid, Permanent, false",
    "400, INVALID_ARGUMENT, , Invalid value MARKER, Permanent, ",
    "400, FAILED_PRECONDITION, , MARKER, scope=MESSAGE, ",
    "404, NOT_FOUND, , MARKER, scope=RECEIVER, ",
    "403, PERMISSION_DENIED, , MARKER, scope=RECEIVER, ",
    "401, UNAUTHENTICATED, THIRD_PARTY_AUTH_ERROR, MARKER, scope=MESSAGE, ",
    "429, RESOURCE_EXHAUSTED, QUOTA_EXCEEDED, MARKER, 'scope=RECEIVER, retryAfter=PT1M', ",
    "429, RESOURCE_EXHAUSTED, QUOTA_EXCEEDED, Device rate exceeded, scope=MESSAGE, ",
    "503, UNAVAILABLE, UNAVAILABLE, MARKER, 'scope=RECEIVER, retryAfter=PT1M', ",
    "500, INTERNAL, INTERNAL, MARKER, scope=RECEIVER, "
  })
  void sortsErrorsAndTellsOfRejectedDevices(
      int http, String status, String code, String text, String expected, Boolean gone)
      throws Exception {
    rig.send(PUSH);
    google.fcm.answer(
        call -> call.reply(http, LocalGoogle.error(http, status, code, text), "Retry-After: 60"));

    Outcome outcome = rig.send(PUSH);

    assertThat(outcome.toString())
        .contains(expected, code == null ? status : code)
        .doesNotContain("MARKER", DEVICE);
    assertThat(google.oauth.calls()).hasSize(1);
    assertThat(rig.events())
        .isEqualTo(
            gone == null
                ? List.of()
                : List.of(
                    new NotifierEvent.RecipientRejected(
                        "test", "msg_1", DEVICE, gone, ((Outcome.Permanent) outcome).cause())));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "<html>MARKER", "[]", "{\"error\":{\"details\":[1],\"status\":\"MARKER 1\"}}"})
  void anAnswerInNoKnownFormatIsJudgedByItsStatus(String body) throws Exception {
    google.fcm.answer(call -> call.reply(502, body));

    assertThat(rig.send(PUSH))
        .isEqualTo(Outcome.receiverFailed(google.fcm.url() + " answered HTTP 502"));
  }

  @Test
  void aKeyThatGoogleDoesNotKnowLosesNoMessage() throws Exception {
    try (TransportRig stranger =
        open(Map.of("Credentials", google.keyFile(LocalGoogle.newKeys())))) {
      assertThat(stranger.send(PUSH))
          .isEqualTo(
              Outcome.receiverFailed(
                  "No access token: " + google.oauth.url() + " answered HTTP 400 invalid_grant"));
    }
    assertThat(google.fcm.calls()).isEmpty();
  }

  @Test
  void theProjectAndTheTokenUrlCanBeSet() throws Exception {
    String tokenUrl = google.oauth.url() + "/other";
    try (TransportRig other =
        open(Map.of("Credentials", google.keyFile(), "ProjectId", "other", "TokenUrl", tokenUrl))) {
      assertThat(other.send(PUSH).toString()).contains("PERMISSION_DENIED");
    }
    assertThat(google.oauth.last().target()).isEqualTo("/other");
    assertThat(google.fcm.last().target()).isEqualTo("/v1/projects/other/messages:send");
  }

  @Test
  void refusesWhatFcmCouldNeverTake() {
    Message full = Message.to(DEVICE).data("ab", "я".repeat(2047)).build();

    assertThat(rig.transport().prepare(full)).isEqualTo(full);
    Map.of(
            "4097 bytes", full.toBuilder().data("c", ""),
            "not an FCM registration token", Message.to("ann@example.org").text("x"),
            "one registration token", Message.to(DEVICE, DEVICE).text("x"),
            "needs a subject", Message.to(DEVICE).text(""),
            "'from'", PUSH.toBuilder().data("from", "x"),
            "'google.a'", PUSH.toBuilder().data("google.a", "x"))
        .forEach(
            (cause, message) ->
                assertThatThrownBy(() -> rig.transport().prepare(message.build()))
                    .isInstanceOf(InvalidMessageException.class)
                    .hasMessageContaining(cause));
  }

  @Test
  void badCredentialsFailAtOnceAndAreNotQuoted() throws IOException {
    String broken = google.keyFile().replace("MII", "MARKER");
    Path file = Files.writeString(folder.resolve("broken.json"), broken);

    Stream.<Map<String, String>>of(
            Map.of(),
            Map.of("Credentials", broken),
            Map.of("Credentials", "MARKER"),
            Map.of("CredentialsFile", file.toString()),
            Map.of("CredentialsFile", folder.resolve("missing").toString()),
            Map.of("CredentialsFile", "{\"private_key\":\"MARKER\"}"),
            Map.of("CredentialsFile", file.toString(), "Credentials", google.keyFile()))
        .forEach(
            settings ->
                assertThatThrownBy(() -> open(settings))
                    .isInstanceOf(InvalidSettingException.class)
                    .hasMessageContaining("notifier.test.Credentials")
                    .hasMessageNotContaining("MARKER"));
  }

  @ParameterizedTest
  @CsvSource({"X-None: 1, 60", "Retry-After: 5, 5", "Retry-After: 300, 300"})
  void waitsAMinuteAfterA429UnlessToldOtherwise(String header, int seconds) throws Exception {
    google.fcm.answer(call -> call.reply(429, "", header));

    assertThat(((Outcome.Transient) rig.send(PUSH)).retryAfter()).hasSeconds(seconds);
  }

  @Test
  void aTokenIsUsedToItsEndWhileItCannotBeRenewed() throws Exception {
    rig.send(PUSH);
    google.oauth.answer(call -> call.reply(503, ""));

    clock.updateAndGet(now -> now.plus(Duration.ofMinutes(58)));
    assertThat(List.of(rig.send(PUSH), rig.send(PUSH))).containsOnly(SENT);
    assertThat(google.oauth.calls()).hasSize(2);

    clock.updateAndGet(now -> now.plus(Duration.ofMinutes(2)));
    assertThat(rig.send(PUSH).toString()).contains("No access token", "503");
  }

  private TransportRig open(Map<String, String> more) {
    Map<String, String> settings = new HashMap<>(more);
    settings.put("Endpoint", google.fcm.url());
    return new TransportRig(
        TransportRig.opening(new FcmTransportFactory(), it -> new FcmTransport(it, clock::get)),
        settings);
  }

  private List<String> sent(String... paths) {
    return Stream.of(paths)
        .map(path -> ((JsonString) google.lastMessage().getValue(path)).getString())
        .toList();
  }
}
