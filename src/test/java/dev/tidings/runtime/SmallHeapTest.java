package dev.tidings.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.Person;
import dev.tidings.Programs;
import dev.tidings.StoreUnavailableException;
import dev.tidings.Telling;
import dev.tidings.manage.Administration;
import dev.tidings.service.input.MessageInput;
import dev.tidings.spi.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls that are legal and multiply, in a JVM with a heap of 256 MB. */
@Tag("slow")
class SmallHeapTest {
  private static final String LONG_TEXT = "я" + "x".repeat(140_000);

  @Test
  void eachIsAcceptedOrRefusedWithItsLimit(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("long.txt"), "{{n}}" + LONG_TEXT);
    Files.writeString(folder.resolve("square.txt"), "{{#i}}{{#i}}{{n}}я{{/i}}{{/i}}");
    Files.writeString(folder.resolve("news.txt"), "{{body}}{{#at}}{{at | time}}{{/at}}");
    Process jvm =
        Programs.java(
                SmallHeapTest.class,
                List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"),
                folder.toString())
            .start();

    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);

    assertThat(output.lines())
        .containsSubsequence(
            "different texts: too large",
            "equal texts: accepted",
            "sections: too large",
            "large notice: accepted",
            "zones that change nothing: accepted",
            "a text for each zone: too large",
            "a payload for each: too large",
            "many addresses: too large",
            "preview: too large",
            "side by side: true",
            "single renderings: true",
            "single files: true",
            "one file for many: true",
            "one rendering: accepted",
            "afterwards: accepted",
            "window: sent");
    assertThat(jvm.waitFor()).isZero();
  }

  public static void main(String[] arguments) throws IOException {
    try (Deployments apps = new Deployments(Path.of(arguments[0], "data"))) {
      NotifierRegistry app =
          apps.start(
              "tidings.TemplateDir=" + arguments[0],
              "notifier.mail.Transport=gateway",
              "notifier.mail.MessageWindow=10000",
              "notifier.mail.MaxQueueSize=1000000",
              "notice.news.Route=mail");
      app.running("mail").engine().pause("the test");
      Map<String, Object> large = Map.of("body", "x".repeat(1 << 20));
      Telling news = Telling.of("news", large);
      Telling timed =
          Telling.of("news", Map.of("body", LONG_TEXT.repeat(7), "at", "2030-01-01T00:00Z"));
      Telling small = Telling.of("news", Map.of("body", "x"));
      List<Integer> items = Collections.nCopies(500, 1);
      List<String> addresses = IntStream.range(0, 100).mapToObj(i -> "a" + i).toList();

      report("different texts", () -> send(app, 1000, "long", i -> Map.of("n", i)));
      report("equal texts", () -> send(app, 300, "long", i -> Map.of("n", 1)));
      report(
          "sections",
          () -> send(app, 1000, "square", i -> Map.of("n", i + "x".repeat(30), "i", items)));
      report("large notice", () -> app.notices().tell(news.to(people(1000, 1))));
      report("zones that change nothing", () -> app.notices().tell(news.to(people(100, 100))));
      report("a text for each zone", () -> app.notices().tell(timed.to(people(1000, 1000))));
      report(
          "a payload for each",
          () ->
              app.notices()
                  .tell(
                      small
                          .payload("p", Collections.nCopies(100_000, Map.of()))
                          .to(people(1000, 1))));
      report(
          "many addresses",
          () ->
              app.notices()
                  .tell(
                      small.to(
                          Collections.nCopies(
                              10_000, Person.of("p").at("mail", addresses).build()))));
      report(
          "preview",
          () ->
              new Administration(app)
                  .notices()
                  .preview(news.to(Person.of("p").at("mail", addresses).build())));
      sideBySide("side by side", 8, () -> send(app, 1000, "long", i -> Map.of("n", i)));
      Message square =
          Message.to("ann").template("square").data("n", "x".repeat(38)).data("i", items).build();
      sideBySide("single renderings", 16, () -> app.get("mail").send(square));
      Message file = Message.to("ann").attach("a", "text/plain", new byte[9 << 20]).build();
      sideBySide("single files", 24, () -> app.get("mail").send(file));
      Message brochure = Message.to("ann").attach("a", "text/plain", new byte[1 << 20]).build();
      sideBySide(
          "one file for many",
          1,
          () -> app.get("mail").sendAll(Collections.nCopies(300, brochure)));
      report("one rendering", () -> app.get("mail").send(square));
      report("afterwards", () -> send(app, 100, "long", i -> Map.of("n", i)));

      apps.gateway.answer =
          delivery -> {
            apps.gateway.attempts.clear();
            return Outcome.delivered();
          };
      app.running("mail").engine().resume("the test");
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> app.running("mail").engine().reading().queueSize() == 0);
      System.out.println("window: sent");
    }
  }

  /** As the HTTP API does. */
  private static void send(
      NotifierRegistry app, int count, String template, IntFunction<Map<String, Object>> data) {
    List<Message> batch =
        MessageInput.batch(
            IntStream.range(0, count)
                .mapToObj(i -> Map.of("to", "ann", "template", template, "data", data.apply(i)))
                .toList());
    app.get("mail").sendAll(batch);
  }

  private static List<Person> people(int count, int zones) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                Person.of("p" + i)
                    .at("mail", "a" + i)
                    .zone(ZoneOffset.ofTotalSeconds(i % zones * 60))
                    .build())
        .toList();
  }

  private static void sideBySide(String name, int threads, Runnable call) {
    List<CompletableFuture<String>> calls =
        IntStream.range(0, threads)
            .mapToObj(
                any ->
                    CompletableFuture.supplyAsync(
                        () -> outcome(call), task -> new Thread(task).start()))
            .toList();
    boolean answered = calls.stream().allMatch(it -> it.join().matches("accepted|too large|busy"));
    System.out.println(name + ": " + answered);
  }

  private static void report(String name, Runnable call) {
    System.out.println(name + ": " + outcome(call));
  }

  private static String outcome(Runnable call) {
    try {
      call.run();
      return "accepted";
    } catch (InvalidMessageException.TooLarge e) {
      return e.getMessage().contains("limit") ? "too large" : e.toString();
    } catch (StoreUnavailableException e) {
      return e.getMessage().contains("try again") ? "busy" : e.toString();
    }
  }
}
