package dev.tidings.bench.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.ThreadMXBean;
import dev.tidings.Arrival;
import dev.tidings.History;
import dev.tidings.Message;
import dev.tidings.Person;
import dev.tidings.engine.stats.Counts;
import dev.tidings.servers.Jmx;
import dev.tidings.servers.Server;
import dev.tidings.service.routes.Json;
import dev.tidings.transport.common.DataJson;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.jspecify.annotations.Nullable;

/** The WAR on Liberty, through its HTTP API. */
record HttpAccess(Server server, String token, CloseableHttpClient client, Jmx jmx)
    implements Program {

  @Override
  public String name() {
    return "http";
  }

  @Override
  public String send(String notifier, Message message) {
    return post("notifiers/" + notifier + "/messages", message).getString("id");
  }

  @Override
  public List<String> sendAll(String notifier, List<Message> messages) {

    return call("POST", "notifiers/" + notifier + "/messages", messages).asJsonArray().stream()
        .map(it -> it.asJsonObject().getString("id"))
        .toList();
  }

  @Override
  public String tell(List<Person> people) {
    List<Json> all = people.stream().map(HttpAccess::json).toList();
    return post("notices/" + Tellings.NOTICE, Map.of("person", all, "data", Tellings.DATA))
        .getString("id");
  }

  @Override
  public void report(String notifier, List<Arrival> arrivals) {
    List<Json> batch =
        arrivals.stream()
            .map(it -> new Json().with("id", it.id()).with("arrival", it.state().name()))
            .toList();
    call("POST", "notifiers/" + notifier + "/receipts", batch);
  }

  @Override
  public int search(String text) {
    Json query = new Json().with(text.contains("@") ? "to" : "person", text);
    int found = 0;
    JsonObject page = JsonValue.EMPTY_JSON_OBJECT;
    do {
      page = post("history/search", query.with("after", page.getString("next", null)));
      found += page.getJsonArray("items").size();
    } while (!page.isNull("next"));
    return found;
  }

  @Override
  public void cancel(String notifier, String id) {
    call("DELETE", "notifiers/" + notifier + "/messages/" + id, null);
  }

  @Override
  public int cancelAbout(String notifier, String about) {
    return post("notifiers/" + notifier + "/cancel", Map.of("about", about)).getInt("cancelled");
  }

  @Override
  public void cancelNotice(String id, String person) {
    call("DELETE", "notices/" + Tellings.NOTICE + "/" + id, null);
  }

  @Override
  public String preview(String payee) {
    Json person = json(Person.of("preview").at(Deployments.INBOX, Tellings.PHONE).build());
    JsonObject answer =
        post(
            "notices/" + Tellings.NOTICE + "/preview",
            Map.of("person", person, "data", Map.of("payee", payee)));
    return answer.getJsonArray("steps").getJsonObject(0).getJsonObject("message").getString("text");
  }

  @Override
  public void forget(History.Who who) {
    post("history/forget", new Json().with("person", who.person()).with("to", who.address()));
  }

  @Override
  public int commonestCause(String notifier) {
    JsonValue causes = call("GET", "notifiers/" + notifier + "/dead-letters/causes", null);
    return causes.asJsonArray().getJsonObject(0).getInt("count");
  }

  @Override
  public void startReplay(String notifier) {
    post("notifiers/" + notifier + "/dead-letters/job/replay", Map.of());
  }

  @Override
  public String keptText(String id) {
    return call("GET", "history/" + id + "/content", null).asJsonObject().getString("text");
  }

  @Override
  public int resend(String person) {
    return post("history/resend", Map.of("person", person)).getInt("messages");
  }

  @Override
  public Counts counts(String notifier) {
    JsonObject view = call("GET", "notifiers/" + notifier, null).asJsonObject();
    return new Counts(
        view.getInt("queueSize"),
        view.getInt("deadLetters"),
        view.getJsonObject("totals").getInt("delivered"),
        view.getJsonObject("totals").getInt("arrived"));
  }

  @Override
  public void setPaused(String notifier, boolean paused) {
    post("notifiers/" + notifier + (paused ? "/pause" : "/resume"), null);
  }

  @Override
  public void add(String notifier, Map<String, String> settings) {
    call("PUT", "notifiers/" + notifier, settings);
  }

  @Override
  public void remove(String notifier) {
    call("DELETE", "notifiers/" + notifier, null);
  }

  @Override
  public ThreadMXBean threads() throws IOException {
    return ManagementFactory.getPlatformMXBean(jmx.connection(), ThreadMXBean.class);
  }

  /** The answer to a request for any path, which has to succeed. */
  String fetch(String method, String path, @Nullable Object body) {
    ClassicRequestBuilder request = ClassicRequestBuilder.create(method).setUri(server.uri(path));
    request.setHeader("Authorization", "Bearer " + token);
    if (body != null) {
      request.setEntity(Json.of(body).toString(), ContentType.APPLICATION_JSON);
    }
    try {
      return client.execute(
          request.build(),
          response -> {
            String text =
                response.getEntity() == null
                    ? ""
                    : EntityUtils.toString(response.getEntity(), UTF_8);
            if (response.getCode() >= 300) {
              throw new IOException(method + " " + path + " gave " + text);
            }
            return text;
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonObject post(String path, @Nullable Object body) {
    return call("POST", path, body).asJsonObject();
  }

  private JsonValue call(String method, String path, @Nullable Object body) {
    String answer = fetch(method, "/api/" + path, body);
    try (JsonReader reader = DataJson.PROVIDER.createReader(new StringReader(answer))) {
      return answer.isEmpty() ? JsonValue.NULL : reader.readValue();
    }
  }

  private static Json json(Person person) {
    Json addresses = new Json();
    List.of(Deployments.INBOX, Deployments.HELD)
        .forEach(it -> addresses.with(it, person.addresses(it)));
    return new Json().with("id", person.id()).with("addresses", addresses);
  }
}
