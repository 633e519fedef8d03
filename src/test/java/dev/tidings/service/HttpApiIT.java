package dev.tidings.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.servers.Server;
import dev.tidings.service.Client.Answer;
import dev.tidings.service.Contract.Route;
import dev.tidings.service.input.MessageInput;
import dev.tidings.service.input.RequestBodies;
import dev.tidings.service.routes.Routes;
import jakarta.json.JsonValue;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged WAR, from outside. Every answer is also checked against its OpenAPI document. */
class HttpApiIT {
  private static final String SEND_TOKEN = "the-configured-send-token";
  private static final String HELLO = "{'to': 'ann@example.org', 'text': 'Hello'}";

  private static final String ANN =
      "{'id': 'c-7', 'addresses': {'box': 'ann@example.org', 'spare': ['phone', 'tablet']}, 'locale': 'de_DE'}";

  static final List<dev.tidings.service.routes.Route> ROUTES = Routes.ALL;

  @TempDir static Path templates;

  private static Hook hook;
  private static Server server;
  private static Contract contract;
  private static String adminToken;
  private static Client admin;
  private static Client sender;

  @BeforeAll
  static void start() throws IOException {
    hook = new Hook();
    Files.writeString(templates.resolve("signed.txt"), "Pay {{amount | number 2}}");
    server =
        hook.configure(hook.configure(Server.tidings(), "hook"), "outage")
            .env("TIDINGS_SEND_TOKEN", SEND_TOKEN)
            .config("tidings.TemplateDir", templates)
            .config(
                "tidings.EncryptionKey",
                Base64.getEncoder()
                    .encodeToString("0123456789abcdefghijklmnopqrstuv".getBytes(US_ASCII)))
            .config("notifier.box.Transport", "inbox")
            .config("notifier.box.TimerInterval", 10)
            .config("notifier.spare.Transport", "inbox")
            .env("NOTICE_SIGNED_ROUTE", "box, spare after 1h")
            .start("api");
    adminToken = Files.readString(server.dataDirectory().resolve("tidings/admin.token")).strip();
    Client anyone = new Client(server, "", answer -> {});
    Answer openApi = anyone.send(anyone.request("/openapi").header("Accept", "application/json"));
    contract = new Contract(openApi.is(200).json().asJsonObject());
    admin = new Client(server, "Bearer " + adminToken, contract::check);
    sender = admin.as("Bearer " + SEND_TOKEN);
  }

  @AfterAll
  static void stop() {
    hook.close();
    server.close();
  }

  /** Liberty's validator objects as soon as a scan adds its guesses to the description. */
  @Test
  void theServerFindsNoFaultInTheOpenApiDocument() {
    assertThat(server.log().lines("CWWKO1650E")).isEmpty();
  }

  @Test
  void openApiListsExactlyTheRoutesThatExist() {
    List<Route> routes =
        ROUTES.stream().map(it -> new Route(it.method(), "/api" + it.path())).toList();
    assertThat(contract.routes()).containsExactlyInAnyOrderElementsOf(routes);
    assertThat(
            contract.document().getValue("/components/schemas/Message/properties").asJsonObject())
        .containsOnlyKeys(MessageInput.FIELDS);
  }

  @Test
  void everyRouteRefusesNoTokenAndAWrongOne() {
    List<String> headers =
        List.of("", "Bearer", "Bearer wrong", "Bearer " + adminToken + "0", adminToken);
    assertThat(contract.routes()).isNotEmpty();
    for (Route route : contract.routes()) {
      for (String header : headers) {
        Answer answer = call(admin.as(header), route);
        assertThat(answer.problem(401)).doesNotContain(adminToken);
        assertThat(answer.header("WWW-Authenticate")).startsWith("Bearer");
      }
    }
  }

  @Test
  void aServerWithNoUsersRefusesEveryLogin() {

    Client stranger = new Client(server, Staff.basic("ada"), answer -> {});

    stranger.get("").is(401);
    stranger.at("GET", "/api/login", "").is(401);
  }

  @Test
  void theSendTokenMayOnlyDoWhatASenderNeeds() {
    assertThat(contract.routes().stream().filter(route -> call(sender, route).status() != 403))
        .containsExactlyInAnyOrder(
            new Route("GET", "/api/session"),
            new Route("POST", "/api/notices/{name}"),
            new Route("DELETE", "/api/notices/{name}/{id}"),
            new Route("POST", "/api/notice-cancellations"),
            new Route("POST", "/api/unsubscribe-tokens"),
            new Route("POST", "/api/notifiers/{name}/receipts"),
            new Route("POST", "/api/notifiers/{name}/messages"),
            new Route("GET", "/api/notifiers/{name}/messages/{id}"));
    sender.call("HEAD", "/box", "").is(403);
    assertThat(sender.post("/bix/messages", HELLO).problem(404)).doesNotContain("box");
  }

  @Test
  void aMessageArrivesWholeAndNoSecretIsShown() {
    String id =
        sender.sendMessage(
            "/box",
            """
            {'to': 'ann@example.org', 'cc': ['bo@example.org'], 'subject': 'Код 😀', 'text': 'private',
             'data': {'n': [1, null]}, 'headers': {'X-A': 'b'}, 'locale': 'de', 'expiresIn': '5m',
             'attachments': [{'name': 'a.txt', 'content': 'aGk='}]}""");

    sender.awaitState("/box", id, "delivered");
    assertThat(sender.get("/box/messages/" + id).text("/attempts")).isEqualTo("1");
    Answer inbox = admin.get("/box/inbox").is(200);
    assertThat(inbox.json().asJsonArray())
        .filteredOn(received -> received.asJsonObject().getString("id").equals(id))
        .singleElement()
        .asString()
        .contains("Код 😀", "bo@example.org", "[1,null]", "X-A", "\"size\":2");
    assertThat(inbox.header("Cache-Control")).isEqualTo("no-store");
    assertThat(admin.get("").is(200).response().body()).doesNotContain(Hook.SECRET);
    assertThat(server.log().text()).doesNotContain(adminToken, SEND_TOKEN, Hook.SECRET, "private");
  }

  @Test
  void aBatchIsAllOrNoneAndAFullQueueSaysWhenToRetry() {
    String small = admin.addInbox("small", "'MaxQueueSize': 3");
    assertThat(admin.post(small + "/pause", "").is(200).at("/paused")).isEqualTo(JsonValue.TRUE);

    assertThat(sender.post(small + "/messages", "[" + HELLO + ", {'txet': 1}]").problem(400))
        .contains("Message 2 of 2", "the nearest is text");
    Answer ids = sender.post(small + "/messages", batch(2)).is(202);
    Answer full = sender.post(small + "/messages", batch(2));

    assertThat(full.problem(429)).contains("MaxQueueSize is 3");
    assertThat(Integer.parseInt(full.header("Retry-After"))).isPositive();
    assertThat(admin.get(small).text("/queueSize")).isEqualTo("2");
    assertThat(sender.post(small + "/messages", "[]").is(202).json().asJsonArray()).isEmpty();
    admin.call("DELETE", small, "").problem(409);
    admin.post(small + "/resume", "").is(200);
    sender.awaitState(small, ids.text("/1/id"), "delivered");
  }

  @Test
  void aStoreThatCannotBeWrittenIsUnavailableUntilItCan() throws SQLException {
    String url = "jdbc:sqlite:" + server.dataDirectory().resolve("tidings/tidings.db");
    try (Connection other = DriverManager.getConnection(url + "?busy_timeout=30000");
        Statement statement = other.createStatement()) {
      statement.execute("BEGIN IMMEDIATE");
      Answer down = sender.post("/box/messages", HELLO);
      assertThat(down.problem(503)).contains("locked");
      assertThat(down.header("Retry-After")).isNotEmpty();
    }
    await()
        .atMost(Client.PATIENCE)
        .until(() -> sender.post("/box/messages", HELLO).status() == 202);
  }

  @Test
  void aRepeatedKeyGetsTheFirstId() {
    String keyed = "{'to': 'ann@example.org', 'text': 'Once', 'key': 'order-1'}";

    assertThat(sender.sendMessage("/box", keyed)).isEqualTo(sender.sendMessage("/box", keyed));
  }

  @Test
  void aNotifierIsAddedChangedResetAndRemoved() {
    String path = admin.addInbox("passing", "'ThreadCount': 2");
    admin.call("PUT", path, "{'Transport': 'inbox'}").problem(409);
    admin.call("PUT", "/Not%20a%20name", "{'Transport': 'inbox'}").problem(400);

    Answer set = admin.call("PATCH", path, "{'thread-count': 4, 'DelayedSend': [1, '2m']}").is(200);
    assertThat(set.text("/settings/DelayedSend")).isEqualTo("1, 120");
    server.log().await("passing", "HTTP", "ThreadCount", "4");
    assertThat(admin.call("PATCH", path, "{'ThreadCount': 5, 'MessageWindow': 0}").problem(400))
        .contains("MessageWindow is '0'");
    assertThat(admin.get(path).text("/settings/ThreadCount")).isEqualTo("4");
    assertThat(admin.post(path + "/reset", "").is(200).text("/settings/ThreadCount"))
        .isEqualTo("2");

    String id = admin.post(path + "/test", "{'to': 'ann@example.org'}").is(202).text("/id");
    admin.awaitState(path, id, "delivered");
    admin.awaitValue(path, "/queueSize", "0");
    admin.call("DELETE", path, "").is(204);
    admin.get(path).problem(404);
    admin.call("DELETE", "/hook", "").problem(409);
  }

  @Test
  void deadLettersArePagedShownReplayedAndDiscarded() {
    hook.accept(false);
    String letters = "/hook/dead-letters";
    for (int i = 0; i < 3; i++) {
      admin.awaitState("/hook", admin.sendMessage("/hook", "{'text': 'private'}"), "dead");
    }
    admin.awaitState("/hook", admin.post("/hook/test", "").is(202).text("/id"), "dead");

    Answer page = admin.get(letters + "?limit=3").is(200);
    Answer last = admin.get(letters + "?limit=3&after=" + page.text("/next")).is(200);
    assertThat(page.response().body()).contains("410").doesNotContain("private");
    assertThat(last.at("/items").asJsonArray()).hasSize(1);
    assertThat(last.at("/next")).isEqualTo(JsonValue.NULL);
    String first = page.text("/items/0/id");
    assertThat(admin.get(letters + "/" + first).is(200).text("/message/text")).isEqualTo("private");

    hook.accept(true);
    admin.post(letters + "/" + first + "/replay", "").is(202);
    admin.awaitState("/hook", first, "delivered");
    assertThat(admin.at("GET", "/api/history/" + first, "").text("/actions/0/by"))
        .isEqualTo("HTTP with the admin token");
    admin.post(letters + "/" + first + "/replay", "").problem(404);
    admin.call("DELETE", letters + "/" + page.text("/items/1/id"), "").is(204);
    admin.get(letters + "/" + page.text("/items/1/id")).problem(404);
    assertThat(admin.post(letters + "/replay", "").is(202).text("/replayed")).isEqualTo("2");
    admin.awaitState("/hook", last.text("/items/0/id"), "delivered");
  }

  @Test
  void deadLettersAreCountedByCauseAndAJobReplaysThemAsRoomFrees() {
    hook.accept(false);
    String letters = "/outage/dead-letters";
    admin
        .post(
            "/outage/messages", Collections.nCopies(6, "{'text': 'a', 'person': 'c-1'}").toString())
        .is(202);
    admin.awaitValue("/outage", "/deadLetters", "6");
    assertThat(admin.get(letters).text("/items/0/person")).isEqualTo("c-1");
    assertThat(admin.get(letters + "/causes").text("/0/count")).isEqualTo("6");
    assertThat(admin.get(letters + "/job").at("/job")).isEqualTo(JsonValue.NULL);
    assertThat(admin.post(letters + "/job/discard", "{'cause': ' '}").problem(400))
        .contains("cause");
    assertThat(admin.post(letters + "/job/discard", "{'since': 'yesterday'}").problem(400))
        .contains("since");
    admin.post(letters + "/job/discard", "{'cause': 'another'}").is(202);
    admin.awaitValue(letters + "/job", "/job/state", "finished");

    admin.post("/outage/pause", "").is(200);
    admin.call("PATCH", "/outage", "{'MaxQueueSize': 2}").is(200);
    assertThat(admin.post(letters + "/replay", "").is(202).json())
        .hasToString("{\"replayed\":2,\"remaining\":4}");
    admin.post(letters + "/job/replay", "").is(202);
    admin.post(letters + "/job/replay", "").problem(409);
    assertThat(admin.call("DELETE", letters + "/job", "").is(200).text("/state"))
        .isEqualTo("stopped");
    admin.call("DELETE", letters + "/job", "").problem(409);

    hook.accept(true);
    admin.post("/outage/resume", "").is(200);
    admin
        .post(letters + "/job/replay", "{'cause': '410', 'since': '2020-01-01 00:00 UTC'}")
        .is(202);
    admin.awaitValue("/outage", "/totals/delivered", "6");
    admin.awaitValue(letters + "/job", "/job/done", "4");
  }

  @Test
  void waitingMessagesAreCountedByPriorityReplacedAndCancelled() {
    String held = admin.addInbox("held", "'TimerInterval': 10");
    admin.post(held + "/pause", "").is(200);
    String old = sender.sendMessage(held, "{'text': 'a', 'about': 'code/1'}");
    String code =
        sender.sendMessage(
            held,
            "{'text': 'b', 'about': 'code/1', 'replaces': true, 'priority': 'URGENT', 'payload': {'n': 1234567890123456789}}");
    String statement = sender.sendMessage(held, "{'text': 'c', 'priority': 'bulk'}");
    sender.sendMessage(held, "{'text': 'd', 'about': 'order/2', 'in_order': 'yes'}");

    admin.awaitValue(held, "/priorities/urgent/queueSize", "1");
    admin.awaitValue(held, "/priorities/bulk/queueSize", "1");
    admin.call("DELETE", held + "/messages/" + statement, "").is(204);
    admin.call("DELETE", held + "/messages/" + statement, "").is(204);
    admin.call("DELETE", held + "/messages/unknown", "").problem(404);
    assertThat(admin.post(held + "/cancel", "{'about': 'order/2'}").is(200).json())
        .hasToString("{\"cancelled\":1,\"tooLate\":0}");
    assertThat(admin.post(held + "/cancel", "{}").problem(400)).contains("about");
    assertThat(sender.post(held + "/messages", "{'text': 'e', 'replaces': true}").problem(400))
        .contains("about");

    admin.post(held + "/resume", "").is(200);
    sender.awaitState(held, code, "delivered");
    sender.awaitState(held, old, "cancelled");
    admin.call("DELETE", held + "/messages/" + code, "").problem(409);
    assertThat(admin.get(held + "/inbox").json().asJsonArray())
        .singleElement()
        .asString()
        .contains("1234567890123456789", "urgent");
  }

  @Test
  void historyFindsSomeoneHoweverTheyAreTypedUntilTheyAreForgotten() {
    String first =
        sender.sendMessage(
            "/box", "{'to': 'Eva@Example.org', 'text': 'private', 'person': 'c-42'}");
    String second =
        sender.sendMessage("/box", "{'to': 'bo@example.org', 'text': 'private', 'about': 'c-42'}");
    sender.awaitState("/box", second, "delivered");

    Answer found =
        search(
                "{'to': ' eva@example.ORG', 'state': 'Delivered', 'notifier': 'box', 'since': 1500000000}")
            .is(200);
    assertThat(found.at("/items").asJsonArray())
        .containsExactly(admin.at("GET", "/api/history/" + first, "").is(200).json());
    assertThat(found.response().body())
        .contains("c-42")
        .doesNotContainIgnoringCase("private", "eva@");
    Answer page = search("{'any': 'c-42', 'limit': 1}").is(200);
    assertThat(page.text("/items/0/id")).isEqualTo(second);
    assertThat(search("{'any': 'c-42', 'after': '" + page.text("/next") + "'}").text("/items/0/id"))
        .isEqualTo(first);
    assertThat(search("{'any': '" + first + "'}").text("/items/0/id")).isEqualTo(first);
    assertThat(search("").is(200).at("/items").asJsonArray()).hasSizeGreaterThan(1);
    assertThat(search("{'state': 'canceled'}").problem(400)).contains("canceled", "cancelled");

    admin.at("POST", "/api/history/forget", "{}").problem(400);
    assertThat(
            admin
                .at("POST", "/api/history/forget/preview", "{'person': 'c-42'}")
                .is(200)
                .text("/entries"))
        .isEqualTo("1");
    assertThat(
            admin.at("POST", "/api/history/forget", "{'person': 'c-42'}").is(200).text("/entries"))
        .isEqualTo("1");
    admin.at("GET", "/api/history/" + first, "").problem(404);
    Answer record = admin.at("GET", "/api/audit?limit=1", "").is(200);
    assertThat(record.response().body()).contains("forget", "admin token").doesNotContain("c-42");
    assertThat(server.log().text()).doesNotContain("c-42");
  }

  @Test
  void aNoticeIsPreviewedToldCancelledAndRerouted() {
    String body = "{'person': " + ANN + ", 'data': {'amount': 1234.5}, 'key': 'k'}";
    Answer preview = admin.at("POST", "/api/notices/signed/preview", body).is(200);
    assertThat(preview.text("/steps/0/message/text")).isEqualTo("Pay 1.234,50");
    assertThat(preview.text("/steps/2/to")).isEqualTo("tablet");
    assertThat(search("{'person': 'c-7'}").at("/items").asJsonArray()).isEmpty();

    String id = sender.at("POST", "/api/notices/signed", body).is(202).text("/id");
    assertThat(sender.at("POST", "/api/notices/signed", body).is(202).text("/id")).isEqualTo(id);
    await()
        .atMost(Client.PATIENCE)
        .until(() -> search("{'any': '" + id + "'}").response().body().contains("\"delivered\""));
    assertThat(sender.at("DELETE", "/api/notices/signed/" + id, "").is(200).text("/cancelled"))
        .isEqualTo("2");
    assertThat(sender.at("POST", "/api/notices/sined", body).problem(404)).doesNotContain("signed");

    assertThat(admin.at("PATCH", "/api/notices/signed", "{'Route': 'bix'}").problem(400))
        .contains("'bix' is no notifier");
    admin
        .at("PATCH", "/api/notices/signed", "{'route': 'spare else box', 'Required': true}")
        .is(200);
    assertThat(admin.at("GET", "/api/notices", "").text("/0/settings/Route"))
        .isEqualTo("spare else box");
    assertThat(
            admin
                .at("POST", "/api/notices/signed/preview", body)
                .text("/steps/2/onlyIfUndelivered/0"))
        .isEqualTo("spare");
    assertThat(admin.at("POST", "/api/notices/signed/reset", "").is(200).text("/settings/Required"))
        .isEqualTo("false");

    sender.at("POST", "/api/notices/signed", body.replace("'key'", "'about'")).is(202);
    assertThat(
            admin
                .at("POST", "/api/notice-cancellations", "{'about': 'k'}")
                .is(200)
                .text("/cancelled"))
        .isIn("2", "3");
  }

  @Test
  void theKeyInUseAndTheLastHourAreShown() {
    assertThat(admin.at("GET", "/api/encryption", "").is(200).text("/0/keys/0/state"))
        .isEqualTo("encrypts");
    await()
        .atMost(Client.PATIENCE)
        .until(() -> !admin.get("/box/trend").is(200).at("/samples").asJsonArray().isEmpty());
  }

  /** Java's own client refuses to send these. */
  @Test
  void aMalformedQueryOrHeaderGetsAProblemDocumentOrIsPassedOver() throws IOException {
    assertThat(raw("GET /api/notifiers/box/dead-letters?limit=%zz", "Accept: */*"))
        .contains(" 400 ", "problem+json", "limit");
    assertThat(raw("POST /api/notifiers/box/messages", "Content-Type: ;;/"))
        .containsPattern(" 4\\d\\d ")
        .contains("problem+json");
    assertThat(raw("GET /api/notifiers/", "Accept: nonsense;q=x")).contains(" 200 ");
  }

  @Test
  void everyKindOfErrorIsAProblemDocument() {
    admin.send(admin.request("/api/nowhere")).problem(404);
    admin.as("").send(admin.as("").request("/api/nowhere")).problem(401);
    admin.get("/box/messages/%3Cunknown%3E").problem(404);
    admin.get("/hook/inbox").problem(404);
    assertThat(admin.get("/box/dead-letters?limit=many").problem(400)).contains("1 to 1000");
    assertThat(admin.post("/box/messages", "{'text': 'private").problem(400))
        .doesNotContain("private");
    admin.post("/box/messages", "").problem(400);
    admin.post("/box/messages", "[".repeat(10_000)).problem(400);
    admin.post("/box/messages", batch(1001)).problem(413);
    Answer wrongMethod = admin.call("DELETE", "/box/messages", "");
    wrongMethod.problem(405);
    assertThat(wrongMethod.header("Allow")).contains("POST");
    admin.send(typed("application/xml")).problem(415);
    admin.send(typed("application/json; charset=klingon")).problem(415);
  }

  @Test
  void aBodyIsJsonUnderAnyTypeThatClientsGiveIt() {
    for (String type : List.of("application/x-www-form-urlencoded", "Text/Plain;charset=UTF-8")) {
      admin.send(typed(type).header("Accept", "text/html")).is(202);
    }
    HttpRequest.BodyPublisher latin = BodyPublishers.ofString("{\"text\":\"ü\"}", ISO_8859_1);
    admin.send(typed("application/json; charset=ISO-8859-1").POST(latin)).is(202);
    admin.send(typed("application/json").POST(latin)).problem(400);
  }

  @Test
  void anOversizedBodyIsRefusedFromItsHeaderOrWhenItPassesTheLimit() throws IOException {
    URI uri = server.uri("/api/notifiers/box/messages");
    try (Socket socket = new Socket(uri.getHost(), uri.getPort())) {
      String head =
          "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"
              + "Content-Type: application/json\r\nContent-Length: 20000000\r\n\r\n{";
      socket.setSoTimeout(20_000);
      socket.getOutputStream().write(head.formatted(uri.getPath(), SEND_TOKEN).getBytes(US_ASCII));
      assertThat(socket.getInputStream().readNBytes(12)).asString(US_ASCII).endsWith("413");
    }
    byte[] tooMuch = new byte[RequestBodies.MAX_BYTES + 1];
    HttpRequest.BodyPublisher chunked =
        BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(tooMuch));
    admin.send(typed("application/json").POST(chunked)).problem(413);
  }

  /** Read all at once, these would take more than the server's heap. */
  @Test
  void manyLargeBodiesAtOnceTakeTurns() throws Exception {
    String large = admin.addInbox("large", "'Keep': 1, 'MaxQueueSize': 2");
    String content = Base64.getEncoder().encodeToString(new byte[10_000_000]);
    String json = "{\"attachments\": [{\"name\": \"a\", \"content\": \"" + content + "\"}]}";
    byte[] body = json.getBytes(US_ASCII);
    ExecutorService callers = Executors.newCachedThreadPool();
    Callable<Integer> upload = () -> upload("/api/notifiers" + large + "/messages", body, callers);
    List<Integer> statuses = new ArrayList<>();
    try {
      for (Future<Integer> status : callers.invokeAll(Collections.nCopies(20, upload))) {
        statuses.add(status.get());
      }
    } finally {
      callers.shutdownNow();
    }

    assertThat(statuses).contains(202).isSubsetOf(202, 429, 503);
    assertThat(server.log().text()).doesNotContain("OutOfMemoryError");
  }

  /** Java's own client loses a refusal if the server closes before it has read the whole body. */
  private static int upload(String path, byte[] body, ExecutorService writers) throws IOException {
    URI uri = server.uri(path);
    String head =
        "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n";
    try (Socket socket = new Socket(uri.getHost(), uri.getPort())) {
      socket.setSoTimeout(120_000);
      OutputStream out = socket.getOutputStream();
      out.write(head.formatted(path, adminToken, body.length).getBytes(US_ASCII));
      var unused =
          writers.submit(
              () -> {
                out.write(body);
                out.write("\r\n0\r\n\r\n".getBytes(US_ASCII));
                return null;
              });
      return Integer.parseInt(
          new String(socket.getInputStream().readNBytes(12), US_ASCII).substring(9));
    }
  }

  private static Answer search(String json) {
    return admin.at("POST", "/api/history/search", json);
  }

  private static String raw(String requestLine, String header) throws IOException {
    URI uri = server.uri("/");
    try (Socket socket = new Socket(uri.getHost(), uri.getPort())) {
      String head =
          "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
      socket.setSoTimeout(20_000);
      socket
          .getOutputStream()
          .write(head.formatted(requestLine, adminToken, header).getBytes(US_ASCII));
      return new String(socket.getInputStream().readAllBytes(), US_ASCII);
    }
  }

  private static Answer call(Client client, Route route) {
    String path = route.path().replace("{name}", "box").replace("{id}", "1");
    return client.at(route.method(), path, "");
  }

  private static HttpRequest.Builder typed(String contentType) {
    return admin
        .request("/api/notifiers/box/messages")
        .setHeader("Content-Type", contentType)
        .POST(BodyPublishers.ofString("{\"text\": \"a=b&c\"}"));
  }

  private static String batch(int size) {
    return Collections.nCopies(size, HELLO).toString();
  }
}
