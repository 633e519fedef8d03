package dev.tidings.store.sql.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.HistoryQuery;
import dev.tidings.store.Chores;
import dev.tidings.store.ManualClock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.FormatTwoContract;
import dev.tidings.store.sql.Transactions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedFormatTwoTest implements FormatTwoContract {
  private final List<MessageStore> opened = new ArrayList<>();
  @TempDir private Path dataDir;
  private ManualClock clock;

  @AfterEach
  void close() {
    opened.forEach(MessageStore::close);
  }

  @Override
  public MessageStore open(String app, KeyRing codec, Duration later) throws IOException {
    Path folder = Files.createTempDirectory(dataDir, app);
    Files.write(folder.resolve("tidings.db"), FormatTwoContract.fixture("sqlite-" + app + ".db"));
    clock = new ManualClock(FormatTwoContract.writtenAt().plus(later));
    MessageStore store = EmbeddedStores.open(folder, clock, Transactions.PLAIN, codec);
    opened.add(store);
    return store;
  }

  @Test
  void noOldTableIsLeft() throws IOException {
    MessageStore store = open(PLAIN, KeyRing.none(), Duration.ZERO);

    Chores.migrate(store);
    clock.advance(Duration.ofMinutes(1));
    Chores.migrate(store);

    assertThat(
            store
                .database()
                .<Integer>read(
                    it ->
                        it.count("SELECT count(*) FROM sqlite_master WHERE tbl_name LIKE '%old%'")))
        .isZero();
    assertThat(store.history().search(HistoryQuery.all().person("c-42"), Set.of()).items())
        .hasSize(3);
  }
}
