package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.History;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.StoreUnavailableException;
import dev.tidings.spi.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

class StoreDownTest {
  @Test
  void theOtherStoresAreStillSearchedAndTheAnswerNamesIt(@TempDir Path folder) {
    PGSimpleDataSource down = new PGSimpleDataSource();
    down.setUrl("jdbc:postgresql://127.0.0.1:1/shop");
    Host host = PlainHost.on(down);
    try (Deployments apps = new Deployments(folder)) {
      apps.gateway.answer = any -> Outcome.permanent("refused");
      NotifierRegistry app =
          apps.start(
              host,
              "notifier.mail.Transport=gateway",
              "notifier.sms.Transport=gateway",
              "notifier.sms.Store=jdbc/shop");
      String id = app.get("mail").send(Message.to("ann").text("hi").build());
      await().until(() -> app.running("mail").engine().deadLetterCount() == 1);

      History.Page page = app.history().search(HistoryQuery.all());

      assertThat(page.items()).map(HistoryEntry::id).containsExactly(id);
      assertThat(page.unavailable()).containsExactly("jdbc/shop");
      assertThat(app.history().find(id)).isPresent();
      assertThatThrownBy(() -> app.history().find("0".repeat(id.length())))
          .isInstanceOf(StoreUnavailableException.class);
    }
  }
}
