package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.servers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SharedNoticeSettingsTest {
  @TempDir Path folder;

  @Test
  void aChangedRouteReachesTheOtherNodeAndSoDoesAResetThatFollowsAtOnce() throws IOException {
    Files.writeString(folder.resolve("signed.txt"), "Signed");
    try (PostgresServer server = PostgresServer.start();
        HikariDataSource pool = server.pool(config -> {});
        Deployments first = new Deployments(folder.resolve("first"));
        Deployments second = new Deployments(folder.resolve("second"))) {
      NoticeCatalog here = node(first, pool);
      NoticeCatalog there = node(second, pool);

      here.set("signed", Map.of("Route", "sms else mail"), "ann");
      await()
          .untilAsserted(
              () ->
                  assertThat(there.get("signed").settings().route()).hasToString("sms else mail"));
      there.reset("signed", "bob");

      await()
          .untilAsserted(
              () -> assertThat(here.get("signed").settings().route()).hasToString("sms"));
    }
  }

  private NoticeCatalog node(Deployments apps, DataSource pool) {
    Host host = PlainHost.on(pool);
    return apps.start(
            host,
            "tidings.TemplateDir=" + folder,
            "notifier.defaults.Store=jdbc/shop",
            "notifier.sms.Transport=gateway",
            "notifier.mail.Transport=gateway",
            "notice.signed.Route=sms")
        .noticeCatalog();
  }
}
