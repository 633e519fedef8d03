package dev.tidings.store.sql.embedded;

import static dev.tidings.store.Messages.add;
import static dev.tidings.store.Messages.addOne;
import static dev.tidings.store.Messages.deliver;
import static dev.tidings.store.Messages.fill;
import static dev.tidings.store.Messages.ids;
import static dev.tidings.store.Messages.keyed;
import static dev.tidings.store.Messages.stage;
import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.DeadLetter;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.store.Claim;
import dev.tidings.store.Chores;
import dev.tidings.store.Ended;
import dev.tidings.store.LocalStagingContract;
import dev.tidings.store.ManualClock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Messages;
import dev.tidings.store.QuietHoursContract;
import dev.tidings.store.Together;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.SqlContract;
import dev.tidings.store.sql.SqlFailure;
import dev.tidings.store.sql.Transactions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedStoreTest implements SqlContract, QuietHoursContract, LocalStagingContract {
  private final ManualClock clock = new ManualClock();
  private Path folder;
  private MessageStore storage;

  @BeforeEach
  void open(@TempDir Path dataDir) {
    folder = dataDir.resolve("my shop?a=1#%41");
    storage = EmbeddedStores.open(folder, clock, Transactions.PLAIN, KeyRing.none());
  }

  @AfterEach
  void close() {
    storage.close();
  }

  @Override
  public MessageStore storage() {
    return storage;
  }

  @Override
  public void advance(Duration time) {
    clock.advance(time);
  }

  @Test
  void aRestartFreesClaimsAtOnceAndKeepsKeys() {
    List<String> ids = add(store(), keyed("k"), text("b"));
    take(store(), 2);
    restart();

    assertThat(ids(take(store(), 2))).isEqualTo(ids);
    assertThat(addOne(store(), keyed("k"))).isEqualTo(ids.get(0));
    assertThat(addOne(store(), text("c"))).isGreaterThan(ids.get(1));
  }

  @Test
  void whatWasStagedAtACrashIsInDoubtAfterIt() {
    stage(store(), text("committed")).commit();
    String id = stage(store(), text("open")).result().ids().get(0);
    restart();

    assertThat(store().queue().size()).isOne();
    assertThat(store().deadLetters().find(id).orElseThrow())
        .matches(DeadLetter::inDoubt)
        .matches(letter -> letter.cause().startsWith("In doubt"));
    assertThat(store().deadLetters().message(id)).contains(text("open").build());
  }

  @Test
  void aDeadLetterThatWasBeingCancelledAtACrashIsInDoubt() {
    String id = Messages.kill(store(), text("old code"), "503");
    Messages.stageCancel(store(), id);
    restart();

    assertThat(store().deadLetters().find(id).orElseThrow()).matches(DeadLetter::inDoubt);
  }

  @Test
  void aFullDiskRefusesSendsUntilThereIsRoom() {
    List<String> accepted = fill(store(), 3);
    tables().write(session -> session.runToEnd("PRAGMA incremental_vacuum"));
    limitPages(1);

    assertThatThrownBy(() -> fill(store(), 500))
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContainingAll("tidings.db", "disk is full");
    assertThatThrownBy(store().queue()::probe).isInstanceOf(StoreUnavailableException.class);
    assertThat(ids(take(store(), 999))).isEqualTo(accepted);
    limitPages(1_000_000);
    store().queue().probe();
    assertThat(fill(store(), 500)).isEqualTo(ids(take(store(), 999)));
  }

  @Test
  void workThatFailsHarmsNoOtherInItsCommit() throws Exception {
    AtomicInteger delivered = new AtomicInteger();
    Function<Session, Boolean> failing =
        session -> {
          session.execute("DELETE FROM tidings_queue");
          throw new SqlFailure("fault");
        };
    Together.run(
        8,
        () -> {
          for (int i = 0; i < 30; i++) {
            fill(store(), 1);
            Claim.Window window = take(store(), 1);
            assertThatThrownBy(() -> tables().write(failing)).hasMessageContaining("fault");
            delivered.addAndGet(deliver(store(), window).size());
          }
          return true;
        });

    assertThat(delivered).hasValue(240);
    assertThat(store().queue().size()).isZero();
  }

  @Test
  void anInterruptedSenderIsServedAndStaysInterrupted() throws Exception {
    List<Boolean> interrupted =
        Together.run(
            8,
            () -> {
              Thread.currentThread().interrupt();
              fill(store(), 1);
              return Thread.interrupted();
            });

    assertThat(interrupted).containsOnly(true);
    assertThat(store().queue().size()).isEqualTo(8);
  }

  @Test
  void aFileThatAToolHasLockedIsRetriedThroughTheHost() throws SQLException {
    storage.close();
    try (Connection tool =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("tidings.db").toUri());
        Statement statement = tool.createStatement()) {
      Transactions host =
          new Transactions() {
            @Override
            public <T> T own(Supplier<T> work) {
              assertThatThrownBy(work::get).isInstanceOf(SqlFailure.Retryable.class);
              assertThatCode(() -> statement.execute("ROLLBACK")).doesNotThrowAnyException();
              return work.get();
            }
          };
      storage = EmbeddedStores.open(folder, clock, host, KeyRing.none());
      statement.execute("BEGIN IMMEDIATE");

      assertThat(fill(store(), 1)).isEqualTo(ids(take(store(), 9)));
    }
  }

  @Test
  void aClosedStoreSaysSo() {
    storage.close();

    assertThatThrownBy(() -> fill(store(), 1))
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContaining("closed");
    assertThatThrownBy(() -> tables().wipe(false)).isInstanceOf(StoreUnavailableException.class);
  }

  private void limitPages(int pages) {
    tables().write(session -> session.count("PRAGMA max_page_count = " + pages));
  }

  private void restart() {
    storage.close();
    clock.advance(Duration.ofMillis(1));
    storage = EmbeddedStores.open(folder, clock, Transactions.PLAIN, KeyRing.none());
    Ended.of(store());
    Chores.catchUp(storage);
  }

  @Test
  void whatAToolHasChangedInTheFileIsSeenAtOnce() throws SQLException {
    fill(store(), 1);
    try (Connection tool =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("tidings.db").toUri());
        Statement statement = tool.createStatement()) {
      statement.execute("UPDATE tidings_queue SET crashes = 1");
    }

    assertThat(take(store(), 1).messages().get(0).crashes()).isOne();
  }
}
