package dev.tidings.transport.apns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.eatthepath.pushy.apns.server.RejectionReason;
import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.NotifierEvent.RecipientRejected;
import dev.tidings.Priority;
import dev.tidings.spi.ForwardingTransport;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.ApplicationLoader;
import dev.tidings.transport.common.SilentServer;
import dev.tidings.transport.common.TransportRig;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(90)
class ApnsTransportTest {
  private static final Message PUSH = Message.to(MockApns.DEVICE).text("Code 4711").build();

  private static final TransportFactory FACTORY = factory(Duration.ofMinutes(50));

  @TempDir private Path folder;
  @AutoClose private MockApns apns;

  @BeforeEach
  void start() throws Exception {
    apns = new MockApns("127.0.0.1", folder);
  }

  @Test
  void sendsTitleBodyDataAndExpiry() throws Exception {
    Message message =
        PUSH.toBuilder()
            .subject("Код \"😀\"")
            .data("order", 6)
            .payload("order", Map.of("id", 7))
            .header("Apns-Collapse-Id", "order-7")
            .expiresIn(Duration.ofMinutes(5))
            .build();
    long before = Instant.now().getEpochSecond();
    try (TransportRig rig = rig()) {
      assertThat(rig.send(message)).isInstanceOf(Outcome.Delivered.class);
    }
    assertThat(apns.requests.get(0).payload())
        .isEqualTo(
            """
            {"order":{"id":7},"aps":{"alert":{"title":"Код \\"😀\\"","body":"Code 4711"}}}""");
    assertThat(apns.requests.get(0).headers())
        .containsEntry("apns-push-type", "alert")
        .containsEntry("apns-priority", "10")
        .containsEntry("apns-collapse-id", "order-7");
    assertThat(Long.parseLong(header("apns-expiration").get(0)) - 300)
        .isBetween(before, Instant.now().getEpochSecond());
  }

  @Test
  void dataAndItsIdAloneAreABackgroundPushThatApnsKeeps() throws Exception {
    try (TransportRig rig = rig("IdField", "id")) {
      assertThat(rig.send(Message.to(MockApns.DEVICE).data("sync", true).build()))
          .isInstanceOf(Outcome.Delivered.class);
    }
    assertThat(apns.requests.get(0).payload())
        .isEqualTo("{\"sync\":true,\"id\":\"%s\",\"aps\":{\"content-available\":1}}", "msg_1");
    assertThat(apns.requests.get(0).headers())
        .containsEntry("apns-push-type", "background")
        .containsEntry("apns-priority", "5");
    assertThat(Instant.ofEpochSecond(Long.parseLong(header("apns-expiration").get(0))))
        .isAfter(Instant.now().plus(Duration.ofDays(29)));
  }

  @Test
  void priorityAndReplacementFollowTheMessage() throws Exception {
    try (TransportRig rig = rig()) {
      rig.send(PUSH.toBuilder().priority(Priority.URGENT).about("заказ/7").replaces().build());
      rig.send(PUSH.toBuilder().priority(Priority.BULK).about("заказ/7").replaces().build());
      rig.send(PUSH.toBuilder().about("заказ/8").replaces().build());
      rig.send(PUSH.toBuilder().about("заказ/7").build());
    }

    assertThat(header("apns-priority")).containsExactly("10", "5", "10", "10");
    List<String> keys = header("apns-collapse-id");
    assertThat(keys.get(0)).matches("\\w{32}").isEqualTo(keys.get(1)).isNotEqualTo(keys.get(2));
    assertThat(keys.get(3)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    ".voip, voip, true",
    ".voip-ptt, pushtotalk, true",
    ".push-type.liveactivity, liveactivity, false"
  })
  void theTopicsEndDecidesThePushType(String end, String type, boolean nowOrNever)
      throws Exception {
    try (TransportRig rig = rig("Topic", MockApns.TOPIC + end)) {
      rig.send(Message.to(MockApns.DEVICE).data("caller", "Ann").build());
    }

    assertThat(apns.requests.get(0).headers())
        .containsEntry("apns-push-type", type)
        .containsEntry("apns-priority", "10");
    assertThat(header("apns-expiration").get(0).equals("0")).isEqualTo(nowOrNever);
    assertThat(apns.requests.get(0).payload()).doesNotContain("content-available");
  }

  @Test
  void aConnectionWithTooManyTokenUpdatesIsReplaced() throws Exception {
    apns.script =
        request ->
            request.connection() == 1 ? RejectionReason.TOO_MANY_PROVIDER_TOKEN_UPDATES : null;
    try (TransportRig rig = rig()) {
      assertThat(rig.send(PUSH)).isInstanceOf(Outcome.Delivered.class);
    }
  }

  /** The mock server cannot give these reasons. */
  @ParameterizedTest
  @CsvSource({
    "403, BadEnvironmentKeyInToken, Environment",
    "403, BadEnvironmentKeyIdInToken, Environment",
    "400, NewReason, refused"
  })
  void aReasonThatBlamesNoMessageIsTheReceiversFailure(int status, String reason, String end) {
    assertThat(kind(ApnsTransport.refusal(status, reason, "refused")))
        .startsWith("RECEIVER")
        .endsWith(end);
  }

  @Test
  void thePayloadLimitIsTheServers() throws Exception {
    try (TransportRig rig = rig()) {
      assertThat(rig.send(PUSH.toBuilder().text("a".repeat(4067)).build()))
          .isInstanceOf(Outcome.Delivered.class);
      assertThat(apns.requests.get(0).payload()).hasSize(4096);
      assertThatThrownBy(
              () -> rig.transport().prepare(PUSH.toBuilder().text("a".repeat(4068)).build()))
          .isInstanceOf(InvalidMessageException.class);
    }
  }

  @Test
  void keepsTheConnectionAndTheTokenAndGivesARetryTheSameId() throws Exception {
    try (TransportRig rig = rig()) {
      rig.send("msg_1", PUSH, 1, Progress.NONE);
      rig.send("msg_1", PUSH, 2, Progress.NONE);
      rig.send("msg_2", PUSH, 1, Progress.NONE);
    }
    assertThat(apns.requests).map(MockApns.Request::connection).containsExactly(1, 1, 1);
    assertThat(Set.copyOf(header("authorization"))).hasSize(1);
    List<String> ids = header("apns-id");
    assertThat(ids.get(0)).isEqualTo(ids.get(1)).isNotEqualTo(ids.get(2));
  }

  @Test
  void renewsATokenThatHasServedItsTime() {
    try (TransportRig rig = new TransportRig(factory(Duration.ofMillis(100)), apns.settings())) {
      await()
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () -> {
                rig.send(PUSH);
                assertThat(Set.copyOf(header("authorization"))).hasSizeGreaterThan(1);
              });
    }
    assertThat(apns.requests).map(MockApns.Request::connection).containsOnly(1);
  }

  @Test
  void handlersShareOneRefreshOfAnExpiredToken() throws Exception {
    ExecutorService handlers = Executors.newCachedThreadPool();
    try (TransportRig rig = rig()) {
      rig.send(PUSH);
      String old = header("authorization").get(0);
      apns.script =
          request ->
              request.headers().containsValue(old) ? RejectionReason.EXPIRED_PROVIDER_TOKEN : null;

      Callable<Outcome> send = () -> rig.send(PUSH);
      for (Future<Outcome> outcome : handlers.invokeAll(Collections.nCopies(8, send))) {
        assertThat(outcome.get()).isInstanceOf(Outcome.Delivered.class);
      }
    } finally {
      handlers.shutdownNow();
    }
    // The old token, the new one, and one if the old client reconnects just before it is closed.
    assertThat(Set.copyOf(header("authorization"))).hasSizeBetween(2, 3);
  }

  @Test
  void refreshesOnceAnAttempt() throws Exception {
    apns.script = request -> RejectionReason.EXPIRED_PROVIDER_TOKEN;
    try (TransportRig rig = rig()) {
      assertThat(kind(rig.send(PUSH)))
          .startsWith("RECEIVER APNs answered 403 ExpiredProviderToken");
    }
    assertThat(header("authorization")).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void anUnregisteredDeviceIsGoneAndAForeignOneIsNot() throws Exception {
    String foreign = "0c".repeat(32);
    try (TransportRig rig = rig()) {
      assertThat(rig.send(Message.to(MockApns.UNREGISTERED).text("x").build()))
          .isEqualTo(Outcome.permanent("APNs answered 410 Unregistered"));
      assertThat(rig.send(Message.to(foreign).text("x").build()))
          .isInstanceOf(Outcome.Permanent.class);

      assertThat(rig.events())
          .containsExactly(
              new RecipientRejected(
                      "test",
                      "msg_1",
                      MockApns.UNREGISTERED,
                      true,
                      "APNs answered 410 Unregistered")
                  .since(MockApns.UNREGISTERED_AT),
              new RecipientRejected(
                  "test", "msg_1", foreign, false, "APNs answered 400 DeviceTokenNotForTopic"));
    }
  }

  @Test
  void sortsRejections() throws Exception {
    Map<RejectionReason, String> kinds =
        Map.of(
            RejectionReason.BAD_TOPIC,
            "RECEIVER",
            RejectionReason.TOPIC_DISALLOWED,
            "RECEIVER",
            RejectionReason.BAD_COLLAPSE_ID,
            "permanent",
            RejectionReason.PAYLOAD_TOO_LARGE,
            "permanent",
            RejectionReason.TOO_MANY_REQUESTS,
            "MESSAGE",
            RejectionReason.TOO_MANY_PROVIDER_TOKEN_UPDATES,
            "RECEIVER",
            RejectionReason.IDLE_TIMEOUT,
            "RECEIVER",
            RejectionReason.INTERNAL_SERVER_ERROR,
            "RECEIVER",
            RejectionReason.SHUTDOWN,
            "RECEIVER");
    try (TransportRig rig = rig()) {
      for (RejectionReason reason : kinds.keySet()) {
        apns.script = request -> reason;
        assertThat(kind(rig.send(PUSH)))
            .as("%s", reason)
            .startsWith(kinds.get(reason) + " APNs answered");
      }
      assertThat(rig.events()).isEmpty();
    }
  }

  @Test
  void waitsFifteenMinutesAfterAServerError() throws Exception {
    try (TransportRig rig = rig()) {
      for (RejectionReason reason :
          List.of(RejectionReason.INTERNAL_SERVER_ERROR, RejectionReason.SERVICE_UNAVAILABLE)) {
        apns.script = request -> reason;
        assertThat(((Outcome.Transient) rig.send(PUSH)).retryAfter()).hasMinutes(15);
      }
    }
  }

  @Test
  void aPayloadAloneIsSentAndApplesIdIsReported() throws Exception {
    try (TransportRig rig = rig()) {
      assertThat(rig.send(Message.to(MockApns.DEVICE).payload("aps", Map.of("badge", 3)).build()))
          .isEqualTo(Outcome.delivered(header("apns-id").get(0)));
    }
    assertThat(apns.requests.get(0).payload()).isEqualTo("{\"aps\":{\"badge\":3}}");
  }

  @Test
  void anotherKeyIsTheReceiversFailure() throws Exception {
    try (TransportRig rig = rig("Key", MockApns.pem(MockApns.keys(256)))) {
      assertThat(kind(rig.send(PUSH)))
          .startsWith("RECEIVER APNs answered 403 InvalidProviderToken");
    }
  }

  @Test
  void nothingIsSentToAnUntrustedOrMisnamedServer() throws Exception {
    try (MockApns misnamed = new MockApns("other.test", folder);
        TransportRig toMisnamed = new TransportRig(FACTORY, misnamed.settings());
        TransportRig untrusting = rig("CaFile", "")) {
      assertThat(kind(toMisnamed.send(PUSH))).startsWith("RECEIVER").contains("alternative names");
      assertThat(kind(untrusting.send(PUSH))).startsWith("RECEIVER").contains("certification path");
      assertThat(misnamed.requests).isEmpty();
      assertThat(apns.requests).isEmpty();
    }
  }

  @Test
  void sendTimeoutHoldsWhenTheServerNeverSpeaks() throws Exception {
    try (SilentServer silent = new SilentServer();
        TransportRig rig =
            new TransportRig(
                FACTORY, apns.settings("Port", silent.port()), Duration.ofMillis(300))) {
      assertThat(kind(rig.send(PUSH))).endsWith("no answer within SendTimeout");
    }
  }

  @Test
  void aConnectionThatStopsAnsweringIsReplaced() throws Exception {
    CompletableFuture<RejectionReason> held = new CompletableFuture<>();
    try (TransportRig rig = new TransportRig(FACTORY, apns.settings(), Duration.ofSeconds(2))) {
      awaitDelivery(rig);
      int first = apns.requests.get(apns.requests.size() - 1).connection();
      apns.script = request -> held.join();
      try {
        assertThat(kind(rig.send(PUSH))).endsWith("no answer within SendTimeout");
      } finally {
        held.complete(null);
      }
      awaitDelivery(rig);
      assertThat(apns.requests).last().matches(request -> request.connection() > first);
    }
  }

  @Test
  void closeLeavesNoThread() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (TransportRig rig = new TransportRig(new ApnsTransportFactory(), apns.settings())) {
      assertThat(rig.send(PUSH)).isInstanceOf(Outcome.Delivered.class);
    }
    Set<Thread> left = new HashSet<>(Thread.getAllStackTraces().keySet());
    left.removeAll(before);
    assertThat(left)
        .map(Thread::getName)
        .noneMatch(name -> name.matches("tidings.*|global.*|nio.*"));
  }

  @Test
  void theApplicationCanBeUnloadedAfterClose() throws Exception {
    WeakReference<ClassLoader> application = deploySendAndStop();

    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              System.gc();
              return application.get() == null;
            });
  }

  /** This thread opens and closes, and lives on, as a server's deployment thread does. */
  private WeakReference<ClassLoader> deploySendAndStop() throws Exception {
    List<String> own = List.of("dev.tidings.transport.apns.", "com.eatthepath.", "io.netty.");
    ClassLoader loader = new ApplicationLoader(own, List.of());
    Class<?> type = loader.loadClass(ApnsTransportFactory.class.getName());
    TransportFactory factory = (TransportFactory) type.getConstructor().newInstance();
    try (TransportRig rig = new TransportRig(factory, apns.settings())) {
      FutureTask<Outcome> handler = new FutureTask<>(() -> rig.send(PUSH));
      new Thread(handler).start();
      assertThat(handler.get()).isInstanceOf(Outcome.Delivered.class);
    }
    return new WeakReference<>(loader);
  }

  @Test
  void readsTheKeyFromAFileOrFromOneLine() throws Exception {
    String pem = MockApns.pem(apns.keys);
    String file = Files.writeString(folder.resolve("AuthKey.p8"), pem).toString();

    assertThat(parse("Key", "", "KeyFile", file).key()).isEqualTo(apns.keys.getPrivate());
    for (String lineBreak : List.of(" ", "\\n", "\r\n", "")) {
      assertThat(parse("Key", pem.replace("\n", lineBreak)).key())
          .isEqualTo(apns.keys.getPrivate());
    }
  }

  @Test
  void refusesABadKeyWithoutShowingIt() throws Exception {
    String otherCurve = MockApns.pem(MockApns.keys(384));
    String file = Files.writeString(folder.resolve("bad.p8"), "PRIVATE").toString();
    for (String[] wrong :
        new String[][] {
          {"Key", otherCurve},
          {"Key", ""},
          {"KeyFile", file},
          {"Key", "", "KeyFile", file},
          {"Key", "", "KeyFile", file + ".absent"},
          {"Key", "", "KeyFile", otherCurve}
        }) {
      assertThatThrownBy(() -> parse(wrong))
          .isInstanceOf(InvalidSettingException.class)
          .hasMessageStartingWith("notifier.test.Key")
          .hasMessageNotContaining("PRIVATE");
    }
  }

  @Test
  void theEnvironmentChoosesApplesHost() {
    assertThat(parse("Host", "", "Port", "")).hasToString("api.push.apple.com:443");
    assertThat(parse("Host", "", "Environment", "Sandbox").host())
        .isEqualTo("api.sandbox.push.apple.com");
  }

  /** Its transports close on an interrupted thread, and so do not wait a second for Netty's. */
  private static TransportFactory factory(Duration tokenLifetime) {
    return TransportRig.opening(
        new ApnsTransportFactory(),
        context ->
            new ForwardingTransport(new ApnsTransport(context, tokenLifetime)) {
              @Override
              public void close() {
                Thread.currentThread().interrupt();
                super.close();
                Thread.interrupted();
              }
            });
  }

  private TransportRig rig(String... more) {
    return new TransportRig(FACTORY, apns.settings(more));
  }

  private ApnsSettings parse(String... more) {
    return ApnsSettings.of(Settings.parse("notifier.test.", ApnsSettings.ALL, apns.settings(more)));
  }

  private List<String> header(String name) {
    return apns.requests.stream().map(request -> request.headers().get(name)).toList();
  }

  private static void awaitDelivery(TransportRig rig) {
    await().atMost(Duration.ofSeconds(40)).until(() -> rig.send(PUSH) instanceof Outcome.Delivered);
  }

  private static String kind(Outcome outcome) {
    return outcome instanceof Outcome.Transient failure
        ? failure.scope() + " " + failure.cause()
        : "permanent " + ((Outcome.Permanent) outcome).cause();
  }
}
