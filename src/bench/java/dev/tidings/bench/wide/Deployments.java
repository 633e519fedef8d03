package dev.tidings.bench.wide;

import dev.tidings.bench.Application;
import dev.tidings.servers.Jmx;
import dev.tidings.servers.Server;
import dev.tidings.servers.Setup;
import dev.tidings.service.Browser;
import dev.tidings.spi.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;

/** One configuration, running in this JVM and as the WAR on Liberty. */
final class Deployments implements AutoCloseable {
  static final String INBOX = "inbox";
  static final String MEMORY = "memory";
  static final String LIMITED = "limited";
  static final String KEPT = "kept";

  /** It is paused, so its messages wait. */
  static final String HELD = "held";

  private final Application application;
  private final Server server;
  private final Jmx jmx;
  private final Browser browser = new Browser();
  private final CloseableHttpClient client =
      HttpClients.createMinimal(
          PoolingHttpClientConnectionManagerBuilder.create()
              .setMaxConnTotal(200)
              .setMaxConnPerRoute(200)
              .build());
  private final List<Access> all;

  Deployments(Path folder, Peers peers) throws IOException {
    Map<String, String> config = configuration(folder, peers);
    application = new Application(folder, 1, config, delivery -> Outcome.delivered(), null);
    String token = UUID.randomUUID().toString();
    Setup setup =
        Server.tidings().jvmOption("-XX:TieredStopAtLevel=4").config("tidings.AdminToken", token);
    config.forEach(
        (key, value) -> setup.env(key.replace('.', '_').toUpperCase(Locale.ROOT), value));
    server = setup.start("wide");
    jmx = server.jmx();
    JavaAccess java = new JavaAccess(application.registry());
    HttpAccess http = new HttpAccess(server, token, client, jmx);
    java.setPaused(HELD, true);
    http.setPaused(HELD, true);
    all = List.of(java, http, new JmxAccess(jmx, http), ConsoleAccess.signIn(browser, http));
  }

  List<Access> all() {
    return all;
  }

  @Override
  public void close() throws IOException {
    try (application;
        server;
        jmx;
        client) {
      browser.close();
    }
  }

  private static Map<String, String> configuration(Path folder, Peers peers) throws IOException {
    Path templates = Files.createDirectory(folder.resolve("templates"));
    for (Map.Entry<String, String> file : Sending.ORDER_FILES.entrySet()) {
      Files.writeString(templates.resolve(file.getKey()), file.getValue());
    }
    Files.writeString(templates.resolve(Tellings.NOTICE + ".txt"), Tellings.TEMPLATE);
    Map<String, String> config = new HashMap<>();
    config.put("tidings.TemplateDir", templates.toString());
    config.put("notifier.defaults.MaxQueueSize", "1000000");
    config.put("notifier." + MEMORY + ".Store", "memory");
    config.put("notifier." + LIMITED + ".RecipientLimit", "10/10m, 20/d");
    config.put("notifier." + LIMITED + ".DailyLimit", "1000000");
    config.put("notifier." + KEPT + ".KeepContent", "1d");
    List.of(INBOX, MEMORY, LIMITED, KEPT, HELD)
        .forEach(name -> config.put("notifier." + name + ".Transport", "inbox"));
    config.put("notice." + Tellings.NOTICE + ".Route", INBOX + ", " + HELD + " after 1h");
    peers
        .settings()
        .forEach(
            (name, settings) ->
                settings.forEach(
                    (key, value) -> config.put("notifier." + name + "." + key, value)));
    return config;
  }
}
