package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.DeadLetters;
import dev.tidings.History;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.Notifier;
import dev.tidings.Person;
import dev.tidings.Telling;
import dev.tidings.engine.store.AuditEntry;
import dev.tidings.servers.DatabaseServer;
import dev.tidings.servers.MariaDbServer;
import dev.tidings.servers.PostgresServer;
import dev.tidings.spi.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every text that a user can give, on a database whose encoding lacks its characters. */
@Tag("slow")
class LatinDatabaseTest {
  private static final String TEXT = "заказ/7 é😀 \\u0041 \\\\u $1";
  private static final String URL = "https://x.test/отказ";

  @TempDir Path folder;

  @Test
  void postgres() throws Exception {
    try (DatabaseServer server = PostgresServer.start()) {
      keepsEveryText(server, "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    }
  }

  @Test
  void mariaDb() throws Exception {
    try (DatabaseServer server = MariaDbServer.start()) {
      keepsEveryText(server, "CREATE DATABASE latin CHARACTER SET latin1");
    }
  }

  private void keepsEveryText(DatabaseServer server, String create) throws Exception {
    server.execute(create);
    Files.writeString(folder.resolve("news.txt"), TEXT);
    String url = server.jdbcUrl().replace("/" + server.database(), "/latin");
    try (HikariDataSource pool = server.pool(config -> config.setJdbcUrl(url));
        Deployments apps = new Deployments(folder.resolve("data"))) {
      apps.gateway.answer = delivery -> Outcome.permanent("отказ");
      NotifierRegistry app = start(apps, pool);
      Notifier mail = app.get("mail");
      Message message =
          Message.to(TEXT).text(TEXT).key(TEXT).person(TEXT).about(TEXT).replaces().build();

      String id = mail.send(message);
      await().until(() -> mail.deadLetters().find(id).isPresent());
      assertThat(mail.send(message)).isEqualTo(id);
      assertThat(mail.deadLetters().find(id).orElseThrow().cause()).isEqualTo("отказ");
      assertThat(app.history().search(HistoryQuery.all().to(TEXT).person(TEXT).about(TEXT)).items())
          .extracting(HistoryEntry::person, HistoryEntry::about)
          .containsExactly(tuple(TEXT, TEXT));
      mail.deadLetters()
          .start(DeadLetters.Job.Action.DISCARD, new DeadLetters.Filter("отказ", null, null));
      await().until(() -> mail.deadLetters().find(id).isEmpty());

      mail.send(message.toBuilder().key(null).notBefore(Instant.now().plusSeconds(3600)).build());
      assertThat(mail.cancelAbout(TEXT).cancelled()).isOne();
      app.notices()
          .tell(Telling.of("news", Map.of()).to(Person.of(TEXT).build()).about(TEXT).key(TEXT));
      assertThat(app.history().forget(History.Who.person(TEXT)).entries()).isEqualTo(3);

      app.audit().record(TEXT, "set", "mail", TEXT);
      app.noticeCatalog().set("news", Map.of("Unsubscribe", URL), TEXT);
      app.close();

      NotifierRegistry again = start(apps, pool);
      assertThat(again.audit().page(null, 9).items())
          .extracting(AuditEntry::actor, AuditEntry::subject)
          .contains(tuple(TEXT, TEXT));
      assertThat(again.noticeCatalog().get("news").settings().texts())
          .containsEntry("Unsubscribe", URL);
    }
  }

  private NotifierRegistry start(Deployments apps, DataSource pool) {
    Host host = PlainHost.on(pool);
    return apps.start(
        host,
        "tidings.TemplateDir=" + folder,
        "notifier.mail.Transport=gateway",
        "notifier.mail.Store=jdbc/latin",
        "notice.news.Route=mail");
  }
}
