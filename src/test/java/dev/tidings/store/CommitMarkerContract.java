package dev.tidings.store;

import static dev.tidings.store.Messages.addOne;
import static dev.tidings.store.Messages.keyed;
import static dev.tidings.store.Messages.stage;
import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.text;
import static dev.tidings.store.Messages.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.DeadLetter;
import dev.tidings.HistoryQuery;
import dev.tidings.LogLines;
import dev.tidings.Message;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.store.CallRefusedException;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.store.Transaction;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.CommitTable;
import dev.tidings.store.sql.Database;
import dev.tidings.store.sql.SchemaName;
import dev.tidings.store.sql.Transactions;
import dev.tidings.store.sql.embedded.EmbeddedStores;
import dev.tidings.store.sql.shared.PlainJta;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An embedded store whose callers' transactions leave a marker in a database of some make. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CommitMarkerContract {
  private final PlainJta jta = new PlainJta();
  private final ManualClock clock = new ManualClock();
  private final List<AutoCloseable> opened = new ArrayList<>();
  private HikariDataSource pool;
  private Path folder;
  private MessageStore storage;
  private Executor threads;
  private boolean databaseIsDown;

  /** How many more transactions the store takes before it fails. */
  private int storeLasts;

  /** A new pool of the one database, which is empty at first. */
  abstract HikariDataSource pool(Consumer<HikariConfig> settings);

  abstract XAConnection xaConnection() throws SQLException;

  @BeforeEach
  void start(@TempDir Path dataDir) {
    folder = dataDir;
    threads = Runnable::run;
    databaseIsDown = false;
    pool = pool(config -> {});
    opened.add(pool);
    storage = open("shop");
  }

  @AfterEach
  void stop() throws Exception {
    while (opened.size() > 1) {
      opened.remove(opened.size() - 1).close();
    }
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("DROP TABLE tidings_commit");
    } finally {
      opened.remove(0).close();
    }
  }

  @Test
  void aTransactionHasOneRowHoweverManyCallsItMakesAndThatSoonGoes() throws SQLException {
    String old = addOne(mail(), text("old"));
    Transaction calls =
        commitInDatabase(
            it -> {
              stage(it, "mail", text("a"), text("b"));
              stage(it, "sms", text("c"));
              it.cancel(new Selector.ById(old, "mail"));
            });
    calls.end(Transaction.End.COMMITTED);

    assertThat(markers()).isOne();
    assertThat(due()).containsExactly("a", "b");
    settle(storage);
    assertThat(markers()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void afterACrashSendsCancelsAndErasuresFollowTheDatabase(boolean commit) throws SQLException {
    String old = addOne(mail(), text("cancelled"));
    addOne(mail(), text("erased").person("ann"));
    Connection caller = transaction();
    within(
        caller,
        it -> {
          stage(it, "mail", text("sent"));
          it.cancel(new Selector.ById(old, "mail"));
          it.forget(new Selector.ByPerson("ann"));
        });
    end(caller, commit);

    restart();

    assertThat(due()).isEqualTo(commit ? List.of("sent") : List.of("cancelled", "erased"));
    assertThat(storage.held()).isEmpty();
    assertThat(storage.history().search(HistoryQuery.all().person("ann"), Set.of()).items())
        .hasSize(commit ? 0 : 1);
    assertThat(markers()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitThatIsStillOnTheWireIsWaitedFor(boolean commit) throws SQLException {
    Connection caller = transaction();
    within(caller, it -> stage(it, "mail", text("late")));
    commitInDatabase(it -> stage(it, "mail", text("other")));

    restart();
    assertThat(due()).containsExactly("other");
    end(caller, commit);

    assertSettlesAs(commit, "late");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPreparedTransactionIsWaitedFor(boolean commit) throws Exception {
    XAConnection xa = xaConnection();
    opened.add(xa::close);
    Connection caller = xa.getConnection();
    XAResource resource = xa.getXAResource();
    Xid xid = new PlainJta.Branch(1);
    resource.start(xid, XAResource.TMNOFLAGS);
    within(caller, it -> stage(it, "mail", text("prepared")));
    resource.end(xid, XAResource.TMSUCCESS);
    resource.prepare(xid);

    restart();
    List<String> meanwhile = due();
    if (commit) {
      resource.commit(xid, false);
    } else {
      resource.rollback(xid);
    }

    assertThat(meanwhile).isEmpty();
    assertSettlesAs(commit, "prepared");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitWhoseAnswerIsLostIsLookedUp(boolean commit) throws SQLException {
    Connection caller = transaction();
    Transaction calls = within(caller, it -> stage(it, "mail", text("unknown")));
    end(caller, commit);

    calls.end(Transaction.End.UNKNOWN);

    assertSettlesAs(commit, "unknown");
  }

  @Test
  void whileTheDatabaseIsDownBatchesWaitWithTheirKeysAndOtherMessagesGo() throws SQLException {
    commitInDatabase(it -> stage(it, "mail", text("waits"), keyed("k")));
    databaseIsDown = true;

    try (LogLines log = new LogLines()) {
      restart();
      settle(storage);
      assertThat(log.containing("jdbc/shop is unavailable"))
          .singleElement()
          .asString()
          .contains("wait for its answer: 1");
    }
    Messages.add(mail(), text("other"), text("repeat").key("k"));

    assertThat(due()).containsExactly("k", "other");
    assertThatThrownBy(() -> stage(mail(), text("refused")))
        .isInstanceOf(CallRefusedException.class)
        .hasMessageContaining("tidings.CommitDataSource jdbc/shop is unavailable");
    databaseIsDown = false;
    assertSettlesAs(true, "waits");
  }

  @Test
  void aRowStaysUntilTheStoreHasItsOutcome() throws SQLException {
    Transaction calls = commitInDatabase(it -> stage(it, "mail", text("a")));
    storeLasts = 0;
    calls.end(Transaction.End.COMMITTED);
    storage.storage.pending.markers.step();

    assertThat(markers()).isOne();
    restart();
    assertSettlesAs(true, "a");
  }

  @Test
  void commitsDoNotWaitForTheDiskAndShareOneWrite() throws SQLException {
    List<Runnable> tasks = new ArrayList<>();
    List<Boolean> told = new ArrayList<>();
    threads = tasks::add;
    for (String text : List.of("a", "b")) {
      Transaction calls = commitInDatabase(it -> stage(it, "mail", text(text)));
      calls.afterEnd(told::add);
      calls.end(Transaction.End.COMMITTED);
    }
    assertThat(told).as("handlers are woken only once they can claim").isEmpty();

    storeLasts = 1;
    tasks.remove(0).run();
    storeLasts = Integer.MAX_VALUE;

    assertThat(told).hasSize(2);
    assertThat(due()).containsExactly("a", "b");
  }

  @Test
  void aNodeDeletesNoRowOfAnother() throws SQLException {
    commitInDatabase(it -> stage(it, "mail", text("mine")));
    storage.close();
    storage = open("other");
    commitInDatabase(it -> stage(it, "mail", text("the other's")));
    storage.close();

    storage = open("other");
    assertThat(due()).containsExactly("the other's");
    assertThat(markers()).isOne();
    storage = open("shop");

    assertSettlesAs(true, "mine");
  }

  @Test
  void ofTwoLargeCallsOnlyTheOneThatWasStoredWholeIsCommitted() throws SQLException {
    commitInDatabase(
        it -> {
          stage(it, "mail", many("whole"));
          storeLasts = 1;
          assertThatThrownBy(() -> stage(it, "mail", many("cut off")))
              .isInstanceOf(StoreUnavailableException.class);
        });

    restart();

    assertThat(due()).hasSize(many("").length).containsOnly("whole");
    assertThat(mail().deadLetters().count()).isZero();
  }

  @Test
  void aKeyThatATransactionHasFreedAndUsedAgainStandsAfterACrash() throws SQLException {
    String old = addOne(mail(), text("old").key("k"));
    commitInDatabase(
        it -> {
          it.cancel(new Selector.ById(old, "mail"));
          stage(it, "mail", text("new").key("k"));
        });

    restart();
    addOne(mail(), text("repeat").key("k"));

    assertThat(due()).containsExactly("new");
  }

  @Test
  void withoutTheSettingWhatWaitsIsInDoubt() throws SQLException {
    commitInDatabase(it -> stage(it, "mail", text("a")));
    storage.close();

    storage = file("shop");
    Chores.catchUp(storage);

    assertThat(mail().deadLetters().page("", 9)).singleElement().matches(DeadLetter::inDoubt);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDataSourceOutsideJtaIsRefused(boolean autoCommit) {
    try (HikariDataSource outside = pool(config -> config.setAutoCommit(autoCommit))) {
      useMarkers(storage, outside);

      assertThatThrownBy(() -> stage(mail(), text("a")))
          .isInstanceOf(CallRefusedException.class)
          .hasMessageContaining("must take part in JTA");
      assertThat(storage.held()).isEmpty();
    }
  }

  private void assertSettlesAs(boolean commit, String text) throws SQLException {
    settle(storage);
    assertThat(due()).isEqualTo(commit ? List.of(text) : List.of());
    assertThat(storage.held()).isEmpty();
    assertThat(markers()).isZero();
  }

  private static Message.Builder[] many(String text) {
    return Stream.generate(() -> text(text))
        .limit(Storage.SLICE + 1)
        .toArray(Message.Builder[]::new);
  }

  private Store mail() {
    return storage.open("mail");
  }

  /** Delivers what is due, and returns its texts. */
  private List<String> due() {
    Claim.Window window = take(mail(), 999);
    List<String> texts = texts(window);
    Messages.deliver(mail(), window);
    return texts;
  }

  private Connection transaction() throws SQLException {
    Connection caller = pool.getConnection();
    opened.add(caller);
    caller.setAutoCommit(false);
    return caller;
  }

  private Transaction within(Connection caller, Consumer<Transaction> calls) {
    return jta.within(
        caller,
        () -> {
          Transaction transaction = storage.join();
          calls.accept(transaction);
          return transaction;
        });
  }

  /** The store is not told. */
  private Transaction commitInDatabase(Consumer<Transaction> calls) throws SQLException {
    Connection caller = transaction();
    Transaction transaction = within(caller, calls);
    caller.commit();
    return transaction;
  }

  private static void end(Connection caller, boolean commit) throws SQLException {
    if (commit) {
      caller.commit();
    } else {
      caller.rollback();
    }
  }

  private int markers() throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet count = statement.executeQuery("SELECT count(*) FROM tidings_commit")) {
      count.next();
      return count.getInt(1);
    }
  }

  private void restart() {
    storage.close();
    storage = open("shop");
  }

  private MessageStore file(String node) {
    clock.advance(Duration.ofMillis(1));
    MessageStore file =
        EmbeddedStores.open(folder.resolve(node), clock, Transactions.PLAIN, KeyRing.none());
    opened.add(file);
    return file;
  }

  private MessageStore open(String node) {
    storeLasts = Integer.MAX_VALUE;
    Database failing =
        new ForwardingDatabase(file(node).database()) {
          @Override
          protected void beforeEach() {
            if (storeLasts-- <= 0) {
              throw new StoreUnavailableException("The disk has failed");
            }
          }
        };
    MessageStore store = MessageStore.local(failing, clock, KeyRing.none());
    DataSource enlisting = jta.around(pool);
    useMarkers(
        store,
        PlainJta.proxy(
            DataSource.class,
            (self, method, arguments) -> {
              if (databaseIsDown) {
                throw new SQLException("Connection refused", "08001");
              }
              return enlisting.getConnection();
            }));
    settle(store);
    return store;
  }

  private void useMarkers(MessageStore store, DataSource source) {
    CommitTable table = new CommitTable(source, "jdbc/shop", SchemaName.NONE, jta, jta.on(pool));
    store.storage.pending.markers =
        new CommitMarkers(store.storage, table, task -> threads.execute(task));
  }

  private static void settle(MessageStore store) {
    Chores.catchUp(store);
    store.storage.pending.markers.step();
  }
}
