package dev.tidings.store.sql.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.engine.thread.Clock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Database;
import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.Transactions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What deleted rows leave beside rows that stay, in a file of any size. */
class FragmentsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void nothingIsLeftAndTheRestIsSound(int seed, @TempDir Path folder) throws IOException {
    Path file = folder.resolve("tidings.db");
    try (MessageStore storage =
        EmbeddedStores.open(folder, Clock.SYSTEM, Transactions.PLAIN, KeyRing.none())) {
      Database database = storage.database();
      database.write(it -> it.update("CREATE TABLE ballast AS SELECT randomblob(17000000)"));
      database.write(it -> it.update("CREATE TABLE t (id INTEGER PRIMARY KEY, text TEXT UNIQUE)"));
      Random random = new Random(seed);
      for (int round = 0; round < 2; round++) {
        database.write(session -> churn(session, random));
        database.write(it -> it.update("DELETE FROM t WHERE text LIKE 'SECRET%'"));
        List<String> staying = texts(database);
        assertThat(content(file) + content(folder.resolve("tidings.db-wal"))).contains("SECRET");

        database.wipe(false);
        assertThat(content(file).indexOf("SECRET")).isNegative();
        assertThat(texts(database)).isEqualTo(staying);
        assertThat(
                database.<List<String>>write(
                    it -> it.list("PRAGMA integrity_check", row -> row.getString(1))))
            .containsExactly("ok");
      }
    }
  }

  private static boolean churn(Session session, Random random) {
    for (int i = 0; i < 5000; i++) {
      String word = random.nextInt(3) == 0 ? "SECRET" : "steady";
      String text = word.repeat(1 + random.nextInt(random.nextInt(50) == 0 ? 1500 : 40)) + i;
      session.update("INSERT OR REPLACE INTO t VALUES (?, ?)", random.nextInt(4000), text);
    }
    return true;
  }

  private static List<String> texts(Database database) {
    return database.write(it -> it.list("SELECT text FROM t ORDER BY id", row -> row.getString(1)));
  }

  private static String content(Path file) throws IOException {
    return Files.readString(file, ISO_8859_1);
  }
}
