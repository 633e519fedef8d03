package dev.tidings.transport.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An example from the manual, pointed at a server of the test's own. */
final class DocumentedSettings {
  private DocumentedSettings() {}

  /** Each {@code ${NAME}} becomes {@code NAME}. */
  static Map<String, String> of(String notifier, int port) throws IOException {
    return read(notifier, port, page().split("\n### Gateway receipts\n", 2)[0]);
  }

  /** The example with the lines for receipts laid over it, as those of a notifier named sms. */
  static String[] withReceipts(String notifier, int port, String... more) throws IOException {
    Stream<String> lines =
        read(notifier, port, page()).entrySet().stream().map(it -> "notifier.sms." + it);
    return Stream.of(Stream.of("notifier.sms.Transport=http"), lines, Stream.of(more))
        .flatMap(it -> it)
        .toArray(String[]::new);
  }

  private static String page() throws IOException {
    return Files.readString(Path.of("docs/channels/sms.md"));
  }

  private static Map<String, String> read(String notifier, int port, String page) {
    Map<String, String> settings = new HashMap<>();
    Pattern.compile("(?m)^notifier\\." + notifier + "\\.(\\w+)=(.*)$")
        .matcher(page)
        .results()
        .forEach(
            line -> settings.put(line.group(1), line.group(2).replaceAll("\\$\\{(.*)}", "$1")));
    assertThat(settings.remove("Transport")).isEqualTo("http");
    settings.put("Url", "http://127.0.0.1:" + port + "/" + settings.get("Url").split("/", 4)[3]);
    return settings;
  }
}
