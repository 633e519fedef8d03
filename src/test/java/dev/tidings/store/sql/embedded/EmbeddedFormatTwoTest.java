package dev.tidings.store.sql.embedded;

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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedFormatTwoTest implements FormatTwoContract {
  private final List<MessageStore> opened = new ArrayList<>();
  @TempDir private Path dataDir;

  @AfterEach
  void close() {
    opened.forEach(MessageStore::close);
  }

  @Override
  public MessageStore open(String app, KeyRing codec, Duration later) throws IOException {
    Path folder = Files.createTempDirectory(dataDir, app);
    Files.write(folder.resolve("tidings.db"), FormatTwoContract.fixture("sqlite-" + app + ".db"));
    ManualClock clock = new ManualClock(FormatTwoContract.writtenAt().plus(later));
    MessageStore store = EmbeddedStores.open(folder, clock, Transactions.PLAIN, codec);
    opened.add(store);
    return store;
  }
}
