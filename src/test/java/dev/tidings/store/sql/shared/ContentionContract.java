package dev.tidings.store.sql.shared;

import static dev.tidings.store.Messages.add;
import static dev.tidings.store.Messages.addOne;
import static dev.tidings.store.Messages.deliver;
import static dev.tidings.store.Messages.stage;
import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.text;
import static dev.tidings.store.Messages.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.Arrival;
import dev.tidings.Message;
import dev.tidings.Priority;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.store.Submission;
import dev.tidings.engine.thread.Clock;
import dev.tidings.store.Chores;
import dev.tidings.store.HistoryContract;
import dev.tidings.store.LimitContract;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Messages;
import dev.tidings.store.Staged;
import dev.tidings.store.Together;
import dev.tidings.store.crypt.KeyRing;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Callers that hold locks, snapshots or connections, beside the store's own work. */
abstract class ContentionContract extends ClusterContract {

  @Test
  void anOpenErasureOfAMessageInFlightHoldsUpNoOtherOfItsWindow() {
    add(store(), text("hers").person("ann"), text("his").person("bob"));
    Claim.Window window = take(store(), 2);
    window.messages().forEach(window.starts()::begin);
    Open erasure = begin(() -> Staged.in(storage(), it -> it.forget(new Selector.ByPerson("ann"))));

    assertThat(deliver(store(), window)).hasSize(2);
    add(store(), text("code").priority(Priority.URGENT));
    Claim.Window next = take(store(), 9);
    assertThat(texts(next)).containsExactly("code");
    deliver(store(), next);

    advance(SharedStores.LEASE.multipliedBy(2));
    erasure.rollBack();
    Chores.catchUp(storage());
    assertThat(take(store(), 9).messages()).isEmpty();
    assertThat(storage().held()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ofTwoThatReplaceEachOtherAtOnceOneGoes(boolean inTransactions) throws Exception {
    for (int pair = 0; pair < 25; pair++) {
      Message.Builder code = text("code " + pair).about("login/" + pair).replaces();
      if (inTransactions) {
        List<Open> both =
            List.of(begin(() -> stage(store(), code)), begin(() -> stage(store(), code)));
        both.get(pair % 2).commit();
        both.get(1 - pair % 2).commit();
      } else {
        Together.run(2, () -> add(store(), code));
      }
    }
    Chores.catchUp(storage());

    assertThat(texts(take(store(), 99))).hasSize(25).doesNotHaveDuplicates();
    assertThat(store().queue().size()).isEqualTo(25);
  }

  @Test
  void aNoticeThatCommitsLastReplacesItsRivalThoughItsFirstStepHasGone() {
    Open last = begin(() -> Staged.in(storage(), it -> Messages.tell(it, replacing("last"), true)));
    Messages.tell(storage(), replacing("first"), true);
    last.commit();
    Claim.Window window = take(store(), 1);
    assertThat(texts(window)).containsExactly("last 0");
    deliver(store(), window);
    Chores.catchUp(storage());

    assertThat(texts(take(store(), 9))).containsExactly("last 1");
  }

  private static Submission replacing(String name) {
    List<Submission.Entry> steps = new ArrayList<>();
    for (int step = 0; step < 2; step++) {
      Message message = text(name + " " + step).about("doc/7").replaces().build();
      steps.add(
          new Submission.Entry(
              "mail",
              new Envelope(message, Map.of()),
              new Submission.RouteStep(0, step, 0, 0, 0, false, null, null)));
    }
    return new Submission("signed", null, steps);
  }

  @ParameterizedTest
  @ValueSource(strings = {"replaces", "cancelAbout", "forget"})
  void aMessageCommittedAfterTheCallersSnapshotIsStopped(String call) throws Exception {
    Connection caller = transaction();
    caller.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    try (Statement snapshot = caller.createStatement()) {
      snapshot.execute("SELECT count(*) FROM tidings_queue");
    }
    add(otherNode(), text("old").about("code").person("ann"));

    Staged<?> staged =
        host.within(
            caller,
            () ->
                switch (call) {
                  case "replaces" -> stage(store(), text("new").about("code").replaces());
                  case "forget" ->
                      Staged.in(storage(), it -> it.forget(new Selector.ByPerson("ann")));
                  default ->
                      Staged.in(storage(), it -> it.cancel(new Selector.ByMatter("code", "mail")));
                });
    caller.commit();
    staged.commit();

    assertThat(texts(take(otherNode(), 9))).doesNotContain("old");
  }

  @Test
  void aSendInATransactionNeedsNoSecondConnection() throws Exception {
    try (HikariDataSource one = server.pool(config -> config.setMaximumPoolSize(1))) {
      MessageStore node = Nodes.open(host.around(one), "shop", host, KeyRing.none());
      Chores.catchUp(node);
      Store store = node.open("mail");
      try (Connection caller = one.getConnection()) {
        caller.setAutoCommit(false);
        Thread.sleep(100);
        Staged<?> staged = host.within(caller, () -> stage(store, text("paid")));
        caller.commit();
        staged.commit();
      }
      assertThat(texts(take(store, 9))).containsExactly("paid");
    }
  }

  @Test
  void whileThePoolIsExhaustedTheStoreDoesNotQueueForEachTransaction() throws Exception {
    AtomicInteger waits = new AtomicInteger();
    DataSource exhausted =
        PlainJta.proxy(
            DataSource.class,
            (self, method, arguments) -> {
              waits.incrementAndGet();
              Thread.sleep(100);
              return pool.getConnection();
            });
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      Store store =
          SharedStores.open(
                  exhausted,
                  JNDI_NAME,
                  schema(),
                  "shop",
                  host,
                  threads,
                  Clock.SYSTEM,
                  SharedStores.LEASE,
                  KeyRing.none())
              .open("mail");
      Messages.fill(store(), 100);
      waits.set(0);

      for (int i = 0; i < 100; i++) {
        assertThat(deliver(store, take(store, 1))).hasSize(1);
      }

      assertThat(waits).as("of 200 transactions").hasValueLessThan(50);
      await().until(() -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void afterAFailOverSessionsThatAreReadOnlyAreReplaced() throws Exception {
    try (HikariDataSource two = server.pool(config -> config.setMaximumPoolSize(2))) {
      Store store = Nodes.open(two, "shop", host, KeyRing.none()).open("mail");
      try (Connection first = two.getConnection();
          Connection second = two.getConnection()) {
        makeReadOnly(first);
        makeReadOnly(second);
      }

      String id = addOne(store, text("after"));

      assertThat(Messages.ids(take(store, 9))).containsExactly(id);
    }
  }

  private static void makeReadOnly(Connection session) throws SQLException {
    boolean postgres = session.getMetaData().getDatabaseProductName().equals("PostgreSQL");
    try (Statement statement = session.createStatement()) {
      statement.execute(
          postgres
              ? "SET default_transaction_read_only = on"
              : "SET SESSION TRANSACTION READ ONLY");
    }
  }

  @ParameterizedTest
  @ValueSource(
      ints = {Connection.TRANSACTION_READ_COMMITTED, Connection.TRANSACTION_REPEATABLE_READ})
  void aFloodForOneRecipientDeadlocksNoCaller(int isolation) throws Exception {
    for (int round = 0; round < 15; round++) {
      String to = round + "@example.org";
      List<Boolean> accepted =
          Together.run(
              8,
              () -> {
                try (Connection caller = pool.getConnection()) {
                  caller.setTransactionIsolation(isolation);
                  caller.setAutoCommit(false);
                  Staged<Boolean> sent =
                      host.within(
                          caller,
                          () -> Staged.in(storage(), it -> LimitContract.sendOneOfFive(it, to)));
                  caller.commit();
                  sent.commit();
                  return sent.result();
                }
              });

      assertThat(accepted).filteredOn(it -> it).hasSize(5);
    }
  }

  @Test
  void aReceiptFindsItsMessageThoughAnotherApplicationHasSinceGotTheSameProviderId() {
    Store other = Nodes.open(pool, "other", host, KeyRing.none()).open("mail");
    String ours = addOne(store(), text("ours"));
    HistoryContract.deliverAs(store(), "7f");
    assertThat(addOne(other, text("theirs"))).isGreaterThan(ours);
    HistoryContract.deliverAs(other, "7f");

    store()
        .events()
        .receive(List.of(Messages.receipt(Arrival.ofProviderId("7f", Arrival.State.FAILED), "7f")));

    assertThat(storage().history().find(ours).orElseThrow().arrival())
        .isEqualTo(Arrival.State.FAILED);
  }
}
