package dev.tidings.store.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.store.Chores;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.shared.Nodes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A migration on a database server takes many transactions. */
abstract class SharedFormatTwoContract extends FormatTwoContract {
  @Test
  void aMigrationThatIsCutOffAtAnyStatementGoesOnAtTheNextStart() throws Exception {
    MessageStore whole = open(PLAIN, Duration.ZERO);
    Map<String, Integer> held = whole.held();
    List<String> entries = ids(whole);
    copy(PLAIN, Duration.ZERO);

    int starts = 0;
    for (boolean finished = false; !finished; ) {
      assertThat(++starts).isLessThan(300);
      AtomicInteger statements = new AtomicInteger(starts);
      Throwable failure =
          catchThrowable(
              () ->
                  Chores.migrate(
                      copy.open(
                          Nodes.cutOff(() -> copy.withClock(server.connect()), statements),
                          KeyRing.none())));
      finished = statements.get() > 0;
      assertThat(failure == null || !finished).as("only a cut fails it: %s", failure).isTrue();
    }

    assertThat(starts).isGreaterThan(10);
    MessageStore last = copy.open(KeyRing.none());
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
}
