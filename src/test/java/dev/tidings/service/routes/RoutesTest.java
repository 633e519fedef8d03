package dev.tidings.service.routes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.DeadLetters;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.manage.Administration;
import dev.tidings.runtime.Deployments;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.service.Problem;
import dev.tidings.service.access.Caller;
import dev.tidings.service.access.Login;
import dev.tidings.service.access.Role;
import dev.tidings.service.access.ServerLogin;
import dev.tidings.service.http.Exchange;
import dev.tidings.spi.Outcome;
import dev.tidings.store.crypt.TestKeys;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The routes on a real registry, with no server. */
class RoutesTest {
  private static final String LETTERS = "/notifiers/{name}/dead-letters";
  private static final String ONE_CAUSE = "{'cause': 'credit'}";

  @TempDir Path folder;
  private Deployments apps;
  private Routes routes;
  private DeadLetters letters;

  @BeforeEach
  void startWithTwoDeadLetters() throws IOException {
    Files.writeString(folder.resolve("signed.txt"), "Signed");
    apps = new Deployments(folder);
    apps.gateway.answer =
        delivery ->
            Outcome.permanent(delivery.message().text().equals("1") ? "no credit" : "no user");
    NotifierRegistry registry =
        apps.start(
            "tidings.TemplateDir=" + folder,
            "notifier.mail.Transport=gateway",
            "notifier.mail.TimerInterval=10",
            "notice.signed.Route=mail");
    Administration administration = new Administration(registry);
    routes = new Routes(administration);
    letters = administration.notifier("mail").deadLetters("the test");
    registry.get("mail").send(Message.to("ann").text("1").build());
    registry.get("mail").send(Message.to("bob").text("2").build());
    await().until(() -> letters.list(null, 3).items().size() == 2);
  }

  @AfterEach
  void close() {
    apps.close();
  }

  @Test
  void aFilterInTheUrlIsRefusedAndDoesNotPickEverything() {
    for (String path :
        List.of(
            LETTERS + "/job/discard",
            LETTERS + "/job/replay",
            LETTERS + "/replay",
            "/history/search")) {
      assertRefused(() -> post(path, "mail", request("cause=credit", "")), "in the URL");
    }
    assertThat(letters.job()).isEmpty();

    post(LETTERS + "/job/discard", "mail", request(null, ONE_CAUSE));
    await().until(() -> letters.list(null, 3).items().size() == 1);
  }

  @Test
  void aDiscardWithNoBodyDoesNotPickEverything() {
    assertRefused(() -> post(LETTERS + "/job/discard", "mail", request(null, "")), "{} picks all");
    assertThat(letters.job()).isEmpty();

    post(LETTERS + "/job/discard", "mail", request(null, "{}"));
    await().until(() -> letters.list(null, 3).items().isEmpty());
  }

  @Test
  void theReplayOfAllTakesNoFilter() {
    assertRefused(() -> post(LETTERS + "/replay", "mail", request(null, ONE_CAUSE)), "job/replay");

    assertThat(post(LETTERS + "/replay", "mail", request(null, "{}")).getInt("replayed"))
        .isEqualTo(2);
  }

  @Test
  void aBodyThatTheApplicationHasReadAsAFormDoesNotCountAsNone() throws IOException {
    HttpServletRequest request = request(null, ONE_CAUSE);
    assertThat(request.getInputStream().readAllBytes()).isNotEmpty();

    assertRefused(() -> post(LETTERS + "/job/discard", "mail", request), "application/json");
    assertThat(letters.job()).isEmpty();
  }

  @Test
  void aSearchTakesAnIdAndANotifierInCapitals() {
    String id = letters.list(null, 1).items().get(0).id();
    String json = "{'notifier': 'Mail', 'any': '" + id.toUpperCase(Locale.ROOT) + "'}";

    assertThat(post("/history/search", "", request(null, json)).getJsonArray("items")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRewriteAndAMigrationShowTheirProgress(boolean encrypts) throws IOException {
    NotifierRegistry old =
        apps.start(
            apps.stalledOnAnOldStore("old"),
            "tidings.AppName=old",
            "notifier.mail.Transport=gateway",
            "tidings.EncryptionKey="
                + (encrypts ? Base64.getEncoder().encodeToString(TestKeys.NEW) : ""));
    old.history().search(HistoryQuery.all()); // It finds the old tables, as the first chore would.
    routes = new Routes(new Administration(old));

    JsonObject store =
        document("GET /encryption", "", request(null, "")).asJsonArray().getJsonObject(0);

    assertThat(store.get("rewritePercent")).hasToString(encrypts ? "0" : "null");
    assertThat(store.get("migrationPercent")).hasToString("0");
  }

  @Test
  void aPreviewIsForOnePerson() {
    String path = "/notices/{name}/preview";
    String ann = "{'id': 'ann', 'addresses': {'mail': 'ann'}}";

    assertThat(
            post(path, "signed", request(null, "{'person': [" + ann + "]}")).getJsonArray("steps"))
        .hasSize(1);
    assertRefused(
        () -> post(path, "signed", request(null, "{'person': [" + ann + ", {'id': 'bob'}]}")),
        "one person");
  }

  @Test
  void aHugeNameValueOrSearchTermIsRefusedByItsLength() {
    String huge = "a ".repeat(1 << 20) + "a";
    Map<String, String> bodies = new LinkedHashMap<>();
    for (String field : List.of("to", "person", "about", "noticeId", "any", "notifier", "after")) {
      bodies.put("{'" + field + "': '%s'}", "POST /history/search");
    }
    bodies.put("{'to': ['%s']}", "POST /history/forget");
    bodies.put("{'cause': '%s'}", "POST " + LETTERS + "/job/replay");
    bodies.put("{'%s': 1}", "PATCH /notifiers/{name}");
    bodies.put("{'RateLimit': '%s'}", "PATCH /notifiers/{name}");
    bodies.put("{'Route': '%s'}", "PATCH /notices/{name}");
    bodies.put("{'locale': '%s'}", "POST /notifiers/{name}/messages");
    bodies.put("{'person': {'id': 'a', 'muted': '%s'}}", "POST /notices/{name}");
    bodies.put("{'person': {'id': 'a', 'addresses': {'%s': 'a'}}}", "POST /notices/{name}");

    bodies.forEach(
        (body, route) ->
            assertRefused(
                () ->
                    call(
                        route,
                        route.contains("notices") ? "signed" : "mail",
                        request(null, body.replace("%s", huge))),
                "is longer than"));
  }

  @Test
  void anUnsubscribeUrlThatNoHeaderCouldHoldIsRefused() {
    String json = "{'Unsubscribe': 'https://x.test/" + "u".repeat(9000) + "'}";

    assertThatThrownBy(() -> call("PATCH /notices/{name}", "signed", request(null, json)))
        .hasMessageContaining("Unsubscribe is");
  }

  @Test
  void aPathMayEndInASlashButHaveNoEmptySegment() {
    assertThat(call("GET /notifiers/{name}/", "mail", request(null, "")).getJsonObject("totals"))
        .containsKeys("accepted", "notArrived", "deadRemoved", "movedOut");
    assertThatThrownBy(() -> call("GET " + LETTERS, "", request(null, "")))
        .hasMessage("There is no such path");
  }

  @Test
  void aMadeUpCursorIsRefused() {
    String next = letters.list(null, 1).next();

    assertRefused(
        () -> post("/history/search", "", request(null, "{'after': 'zz'}")), "after must");
    assertRefused(() -> call("GET /audit", "", request("after=2", "")), "after must");
    assertRefused(
        () -> call("GET " + LETTERS, "mail", request("after=" + next + "0", "")), "after must");
    assertThatIllegalArgumentException().isThrownBy(() -> letters.list("2", 1));
    assertThat(
            call("GET " + LETTERS, "mail", request("after=" + next.toUpperCase(Locale.ROOT), ""))
                .getJsonArray("items"))
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"RecipientLimit=1/10m, 600", "DailyLimit=1, 86400"})
  void aLimitIs429WithTheTimeToWait(String limit, long seconds) throws IOException {
    startAnother("notifier.sms." + limit);
    Runnable send =
        () ->
            post("/notifiers/{name}/messages", "sms", request(null, "{'to': 'ann', 'text': '1'}"));
    Map<String, Object> answer = new HashMap<>();
    HttpServletResponse response =
        (HttpServletResponse)
            Proxy.newProxyInstance(
                RoutesTest.class.getClassLoader(),
                new Class<?>[] {HttpServletResponse.class},
                (proxy, method, arguments) -> {
                  switch (method.getName()) {
                    case "setStatus" -> answer.put("status", arguments[0]);
                    case "setHeader" -> answer.put((String) arguments[0], arguments[1]);
                    default -> {}
                  }
                  return method.getName().equals("isCommitted") ? false : null;
                });
    send.run();

    new Exchange(request(null, ""), response, new ServerLogin()).guard(send::run);

    assertThat(answer).containsEntry("status", 429);
    assertThat(Long.parseLong((String) answer.get("Retry-After")))
        .isBetween(seconds - 120, seconds);
  }

  @Test
  void whatOnlyToHoldsBackIsReadInTheInbox() {
    assertThat(call("GET /environment", "", request(null, "")).getBoolean("onlyTo")).isFalse();
    startAnother("tidings.OnlyTo=none");

    post("/notifiers/{name}/messages", "sms", request(null, "{'to': 'ann', 'text': '4711'}"));

    assertThat(call("GET /environment", "", request(null, "")).getBoolean("onlyTo")).isTrue();
    await()
        .until(
            () ->
                document("GET /notifiers/{name}/inbox", "sms", request(null, ""))
                    .toString()
                    .contains("4711"));
  }

  private void startAnother(String setting) {
    NotifierRegistry registry =
        apps.start("tidings.AppName=other", "notifier.sms.Transport=gateway", setting);
    routes = new Routes(new Administration(registry));
  }

  private JsonObject post(String path, String name, HttpServletRequest request) {
    return call("POST " + path, name, request);
  }

  private JsonObject call(String line, String name, HttpServletRequest request) {
    return document(line, name, request).asJsonObject();
  }

  private JsonValue document(String line, String name, HttpServletRequest request) {
    String[] parts = line.replace("{name}", name).split(" ", 2);
    HttpServletRequest withMethod =
        new HttpServletRequestWrapper(request) {
          @Override
          public String getMethod() {
            return parts[0];
          }
        };
    Caller ada = new Caller("ada", Role.ADMIN, Login.Kind.SERVER);
    return routes.answer(ada, parts[1], withMethod, null).document();
  }

  /** What {@code curl -d} sends. */
  private static HttpServletRequest request(String query, String json) {
    byte[] bytes = json.replace('\'', '"').getBytes(UTF_8);
    ServletInputStream body = new Body(bytes);
    return (HttpServletRequest)
        Proxy.newProxyInstance(
            RoutesTest.class.getClassLoader(),
            new Class<?>[] {HttpServletRequest.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "getQueryString" -> query;
                  case "getContentType" -> "application/x-www-form-urlencoded";
                  case "getContentLengthLong" -> (long) bytes.length;
                  case "getInputStream" -> body;
                  case "getMethod" -> "HEAD"; // So that a refusal is written with no body.

                  default -> null;
                });
  }

  private static void assertRefused(ThrowingCallable call, String text) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            Problem.class, it -> assertThat(it.kind()).isEqualTo(Problem.Kind.BAD_REQUEST))
        .hasMessageContaining(text);
  }

  private static final class Body extends ServletInputStream {
    private final ByteArrayInputStream bytes;

    Body(byte[] content) {
      bytes = new ByteArrayInputStream(content);
    }

    @Override
    public int read() {
      return bytes.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      return bytes.read(into, offset, length);
    }

    @Override
    public boolean isFinished() {
      return bytes.available() == 0;
    }

    @Override
    public boolean isReady() {
      return true;
    }

    @Override
    public void setReadListener(ReadListener listener) {
      throw new UnsupportedOperationException();
    }
  }
}
