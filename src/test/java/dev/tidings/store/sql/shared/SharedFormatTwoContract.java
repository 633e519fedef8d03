package dev.tidings.store.sql.shared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.servers.DatabaseServer;
import dev.tidings.store.Chores;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.FormatTwoContract;
import dev.tidings.store.sql.Transactions;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Loads a dump of format 2 into a database server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SharedFormatTwoContract implements FormatTwoContract {
  /** Milliseconds since 1970. No id, count or token of the dumps has this form. */
  private static final Pattern TIME = Pattern.compile("\\b1\\d{12}\\b");

  @AutoClose private DatabaseServer server;
  private HikariDataSource pool;

  abstract DatabaseServer startServer();

  abstract String dump();

  /** The statements that leave the database empty. */
  abstract String[] emptying();

  @BeforeAll
  void start() {
    server = startServer();
  }

  @AfterEach
  void disconnect() {
    if (pool != null) {
      pool.close();
    }
  }

  @Override
  public MessageStore open(String app, KeyRing codec, Duration later) throws Exception {
    load(later);
    return Nodes.open(pool, app, Transactions.PLAIN, codec);
  }

  @Test
  void aMigrationThatIsCutOffAtAnyStatementGoesOnAtTheNextStart() throws Exception {
    MessageStore whole = open(PLAIN, KeyRing.none(), Duration.ZERO);
    Map<String, Integer> held = whole.held();
    List<String> entries = ids(whole);
    load(Duration.ZERO);

    int starts = 0;
    for (boolean finished = false; !finished; ) {
      assertThat(++starts).isLessThan(300);
      AtomicInteger statements = new AtomicInteger(starts);
      Throwable failure =
          catchThrowable(
              () ->
                  Chores.migrate(
                      Nodes.open(
                          Nodes.cutOff(server, statements),
                          PLAIN,
                          Transactions.PLAIN,
                          KeyRing.none())));
      finished = statements.get() > 0;
      assertThat(failure == null || !finished).as("only a cut fails it: %s", failure).isTrue();
    }

    assertThat(starts).isGreaterThan(10);
    MessageStore last = Nodes.open(pool, PLAIN, Transactions.PLAIN, KeyRing.none());
    assertThat(last.held()).isEqualTo(held);
    assertThat(ids(last)).isEqualTo(entries);
    assertThat(
            last.database()
                .<Integer>read(it -> it.count("SELECT count(*) FROM tidings_old_history")))
        .isZero();
  }

  private static List<String> ids(MessageStore store) {
    return store.history().search(HistoryQuery.all(), Set.of()).items().stream()
        .map(HistoryEntry::id)
        .toList();
  }

  /** A server's clock cannot be set, so the times in the dump are moved. */
  private void load(Duration later) throws Exception {
    long shift =
        Duration.between(FormatTwoContract.writtenAt().plus(later), Instant.now()).toMillis();
    String statements =
        TIME.matcher(new String(FormatTwoContract.fixture(dump()), StandardCharsets.UTF_8))
            .replaceAll(time -> Long.toString(Long.parseLong(time.group()) + shift));
    disconnect();
    server.execute(emptying());
    server.execute(statements.replaceAll("(?m)^--.*", "").split(";\n"));
    pool = server.pool(config -> {});
  }
}
