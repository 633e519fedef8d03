package dev.tidings.bench.wide;

import static dev.tidings.bench.wide.Feature.millisEach;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.bench.Scratch;
import dev.tidings.engine.thread.Clock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.FormatOneContract;
import dev.tidings.store.sql.Transactions;
import dev.tidings.store.sql.embedded.EmbeddedStores;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;

/** The first start on an embedded store of format 1. */
final class Migration {
  /** What the tests' store holds for {@code mail} by itself. */
  private static final int IN_FIXTURE = 7;

  private Migration() {}

  static double millis(int messages) throws Exception {
    try (Scratch data = Scratch.create();
        InputStream fixture = FormatOneContract.class.getResourceAsStream("format-1/sqlite.db")) {
      Path file = data.folder().resolve("tidings.db");
      Files.copy(fixture, file);
      try (Connection tool = DriverManager.getConnection("jdbc:sqlite:" + file);
          Statement statement = tool.createStatement()) {
        statement.execute(FormatOneContract.copies(messages / 1000, "%s || %s"));
      }
      return millisEach(
          1,
          () -> {
            try (MessageStore opened =
                EmbeddedStores.open(
                    data.folder(), Clock.SYSTEM, Transactions.PLAIN, KeyRing.none())) {
              assertThat(opened.held()).containsEntry("mail", IN_FIXTURE + messages);
            }
          });
    }
  }
}
