package dev.tidings.it;

import static dev.tidings.it.Patience.eventually;
import static dev.tidings.it.Teller.COMMITTED;
import static dev.tidings.it.Teller.Step.BOOK;
import static dev.tidings.it.Teller.Step.BOOK_BY_JPA;
import static dev.tidings.it.Teller.Step.FAIL;
import static dev.tidings.it.Teller.Step.SEND;
import static dev.tidings.it.Teller.Step.SEND_AND_CATCH;
import static dev.tidings.it.Teller.Step.SEND_BETWEEN_BOOKINGS;
import static dev.tidings.it.Teller.Step.SEND_KEYED;
import static dev.tidings.it.Teller.Step.SEND_OUTSIDE;
import static dev.tidings.it.Teller.Step.TIME_OUT;
import static dev.tidings.it.Teller.Step.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.QueueFullException;
import dev.tidings.it.Bank.Errand;
import dev.tidings.it.Bank.Result;
import dev.tidings.it.Teller.Boundary;
import dev.tidings.it.Teller.Step;
import dev.tidings.servers.MBean;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sending inside the server's own transactions. Every queue has two slots and one handler. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TransactionsIT {
  @AutoClose private static Bank bank;

  private int receivedBefore;

  @BeforeAll
  static void start() throws Exception {
    bank = new Bank();
  }

  @BeforeEach
  void forgetEarlierDeliveries() {
    receivedBefore = bank.hook.received().size();
  }

  /** Each store. An XA store has the caller's bookings in the other database beside it. */
  static Stream<Errand> stores() {
    return Stream.of(
        errand("embedded", "postgres"),
        errand("memory", "postgres"),
        errand("postgres", "postgres"),
        errand("mariadb", "mariadb"),
        errand("postgres-xa", "mariadb-xa"),
        errand("mariadb-xa", "postgres-xa"));
  }

  static Stream<Errand> storesAndBoundaries() {
    return Stream.concat(stores(), stores().map(it -> it.within(Boundary.TRANSACTIONAL)));
  }

  @ParameterizedTest
  @MethodSource("storesAndBoundaries")
  void aMessageHoldsItsSlotAtOnceAndGoesAfterTheCommit(Errand errand) throws Exception {
    Callable<Result> open = bank.begin(errand, BOOK, SEND, WAIT);
    assertThat(bank.notifier(errand.notifier()).number("QueueSize")).isOne();
    String overtaker = committed(bank.run(errand, SEND)).get(0);
    eventually(() -> assertThat(received()).containsExactly(overtaker));

    String id = committed(open.call()).get(0);

    assertOnlyTheseGo(errand, List.of(overtaker, id));
    assertThat(bank.bookings(errand)).isOne();
  }

  @ParameterizedTest
  @MethodSource("storesAndBoundaries")
  void aRollbackSendsNothingAndFreesTheSlots(Errand errand) throws Exception {
    Callable<Result> open = bank.begin(errand, SEND, BOOK, SEND, WAIT, FAIL);
    Result meanwhile = bank.run(errand, SEND);

    assertThat(open.call().end()).isNotEqualTo(COMMITTED);

    assertThat(meanwhile.end()).startsWith(QueueFullException.class.getName());
    assertOnlyTheseGo(errand, List.of());
    assertThat(bank.bookings(errand)).isZero();
  }

  @ParameterizedTest
  @MethodSource("storesAndBoundaries")
  void aMessageSentOutsideOutlivesTheRollbackAndCommitsNothingElse(Errand errand) throws Exception {
    Result result = bank.run(errand, BOOK, SEND, SEND_OUTSIDE, BOOK, FAIL);

    assertThat(result.sends()).as(result.end()).hasSize(2);
    assertOnlyTheseGo(errand, result.sends().subList(1, 2));
    assertThat(bank.bookings(errand)).isZero();
  }

  @ParameterizedTest
  @MethodSource("storesAndBoundaries")
  void aFullQueueThatIsCaughtLeavesTheTransactionAlone(Errand errand) throws Exception {
    List<String> sends = committed(bank.run(errand, BOOK, SEND, SEND, SEND_AND_CATCH, BOOK));

    assertThat(sends).endsWith("QueueFullException");
    assertOnlyTheseGo(errand, sends.subList(0, 2));
    assertThat(bank.bookings(errand)).isEqualTo(2);
  }

  @ParameterizedTest
  @MethodSource("storesAndBoundaries")
  void aFullQueueThatIsNotCaughtRollsBackAndReachesTheClientUnwrapped(Errand errand)
      throws Exception {
    Result result = bank.run(errand, BOOK, SEND, SEND, SEND);

    assertThat(result.end()).startsWith(QueueFullException.class.getName());
    assertOnlyTheseGo(errand, List.of());
    assertThat(bank.bookings(errand)).isZero();
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aRepeatedKeyGivesTheFirstIdAndAbortsNothing(Errand errand) throws Exception {
    List<String> first = committed(bank.run(errand, SEND_KEYED, SEND_KEYED, BOOK));
    List<String> later = committed(bank.run(errand, BOOK, SEND_KEYED, BOOK));

    assertThat(first).containsExactly(later.get(0), later.get(0));
    assertOnlyTheseGo(errand, later);
    assertThat(bank.bookings(errand)).isEqualTo(3);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aTimeoutDropsWhatWasSentBeforeItAndAfter(Errand errand) throws Exception {
    Result result =
        bank.run(errand.within(Boundary.SHORT_TIMEOUT), SEND, BOOK, TIME_OUT, SEND_AND_CATCH);

    assertThat(result.end()).contains("RollbackException");
    assertThat(result.sends()).hasSize(2);
    assertOnlyTheseGo(errand, List.of());
    assertThat(bank.bookings(errand)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mariadb", "postgres-xa", "mariadb-xa"})
  void theOutboxJoinsACallerWhoseConnectionIsOpen(String store) throws Exception {
    checkOutbox(errand(store, store), SEND_BETWEEN_BOOKINGS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mariadb"})
  void theOutboxJoinsACallerWhoUsesJpa(String store) throws Exception {
    checkOutbox(errand(store, store), BOOK_BY_JPA, SEND, BOOK_BY_JPA);
  }

  @Test
  void aRowThatTheDatabaseRefusesLeavesTheCallersTransactionAlone() throws Exception {
    Errand errand = errand("postgres", "postgres");
    bank.postgres.execute("ALTER TABLE tidings_queue ADD CONSTRAINT shut CHECK (false) NOT VALID");
    try {
      assertThat(committed(bank.run(errand, BOOK, SEND_AND_CATCH, BOOK)))
          .containsExactly("StoreUnavailableException");
      assertThat(bank.run(errand, BOOK, SEND).end())
          .startsWith("dev.tidings.StoreUnavailableException");
    } finally {
      bank.postgres.execute("ALTER TABLE tidings_queue DROP CONSTRAINT shut");
    }

    assertOnlyTheseGo(errand, List.of());
    assertThat(bank.bookings(errand)).isEqualTo(2);
  }

  @Test
  void aSecondDataSourceWithoutXaIsRefusedAndNothingIsHalfDone() throws Exception {
    Errand errand = errand("postgres", "mariadb");

    Result result = bank.run(errand, BOOK, SEND);

    assertThat(result.end()).startsWith("dev.tidings.StoreUnavailableException");
    assertOnlyTheseGo(errand, List.of());
    assertThat(bank.bookings(errand)).isZero();
  }

  /** Last, since it leaves a dead connection in the pool. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aCommitWhoseAnswerIsLostLeavesADeadLetterInDoubt() throws Exception {
    Errand errand = errand("embedded", "postgres");
    bank.postgres.execute(
        "CREATE FUNCTION hang_up() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); RETURN NULL; END'",
        "CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON booking INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hang_up()");
    Result result;
    try {
      result = bank.run(errand, BOOK, SEND);
    } finally {
      bank.postgres.execute("DROP FUNCTION hang_up CASCADE");
    }

    assertThat(result.end()).isNotEqualTo(COMMITTED);
    MBean notifier = bank.notifier("embedded");
    TabularData letters = (TabularData) notifier.invoke("listDeadLetters", "");
    assertThat(letters.size()).as(result.end()).isOne();
    assertThat(((CompositeData) letters.values().iterator().next()).get("cause"))
        .asString()
        .startsWith("In doubt");
    notifier.invoke("discardDeadLetter", result.sends().get(0));
  }

  @Test
  void aCrashInMidTransactionLeavesADeadLetterInDoubtThatOnlyItsIdReplays() throws Exception {
    Errand errand = errand("embedded", "postgres");
    var unused = bank.begin(errand, SEND, WAIT);

    bank.crashAndRestart();

    MBean notifier = bank.notifier("embedded");
    assertThat(notifier.invoke("replayAllDeadLetters")).isEqualTo(0);
    assertOnlyTheseGo(errand, List.of());
    TabularData letters = (TabularData) notifier.invoke("listDeadLetters", "");
    assertThat(letters.size()).isOne();
    CompositeData letter = (CompositeData) letters.values().iterator().next();
    assertThat(letter.get("cause")).asString().startsWith("In doubt");

    forgetEarlierDeliveries();
    String id = (String) letter.get("id");
    notifier.invoke("replayDeadLetter", id);
    assertOnlyTheseGo(errand, List.of(id));
  }

  /** The steps book twice and send once. They are rolled back, and then committed. */
  private void checkOutbox(Errand errand, Step... steps) throws Exception {
    Step[] failing = Stream.concat(Stream.of(steps), Stream.of(FAIL)).toArray(Step[]::new);
    Result rolledBack = bank.run(errand, failing);
    assertThat(rolledBack.sends()).as(rolledBack.end()).hasSize(1);

    assertOnlyTheseGo(errand, committed(bank.run(errand, steps)));
    assertThat(bank.bookings(errand)).isEqualTo(2);
  }

  /** Two more messages show that both slots are free, and that nothing else stood before them. */
  private void assertOnlyTheseGo(Errand errand, List<String> ids) throws Exception {
    awaitEmpty(errand);
    List<String> expected = new ArrayList<>(ids);
    expected.addAll(committed(bank.run(errand, SEND, SEND)));
    awaitEmpty(errand);
    assertThat(received()).isEqualTo(expected);
  }

  private static void awaitEmpty(Errand errand) {
    eventually(() -> assertThat(bank.notifier(errand.notifier()).number("QueueSize")).isZero());
  }

  private List<String> received() {
    return bank.hook.received().stream().skip(receivedBefore).toList();
  }

  private static List<String> committed(Result result) {
    assertThat(result.end()).isEqualTo(COMMITTED);
    return result.sends();
  }

  private static Errand errand(String notifier, String books) {
    return new Errand(Boundary.EJB, notifier, books, UUID.randomUUID().toString());
  }
}
