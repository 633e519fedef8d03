package dev.tidings.store.crypt;

import dev.tidings.store.LocalStagingContract;
import dev.tidings.store.ManualClock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.sql.SqlContract;
import dev.tidings.store.sql.Transactions;
import dev.tidings.store.sql.embedded.EmbeddedStores;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The whole contract, on an embedded store with two keys. */
class EncryptedStoreTest implements SqlContract, LocalStagingContract {
  private final ManualClock clock = new ManualClock();
  @AutoClose private MessageStore storage;

  @BeforeEach
  void open(@TempDir Path folder) {
    KeyRing ring = TestKeys.ring(TestKeys.NEW, TestKeys.OLD);
    storage = EmbeddedStores.open(folder, clock, Transactions.PLAIN, ring);
  }

  @Override
  public MessageStore storage() {
    return storage;
  }

  @Override
  public void advance(Duration time) {
    clock.advance(time);
  }
}
