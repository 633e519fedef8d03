package dev.tidings.store.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.MessageState;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.store.Chores;
import dev.tidings.store.MessageStore;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stores in {@code format-2/}, and their migration. */
abstract class FormatTwoContract extends FilledStoreContract {
  @Override
  int format() {
    return 2;
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void theHistoryIsTheSameOnceItHasMoved(String app) throws Exception {
    MessageStore opened = open(app, Duration.ZERO);
    assertThat(opened.held()).containsOnlyKeys("mail", "push", "sms");
    List<HistoryQuery> queries =
        List.of(
            HistoryQuery.all(),
            HistoryQuery.all().person("c-42"),
            HistoryQuery.all().about("doc/7"),
            HistoryQuery.all().to("ann@example.org"),
            HistoryQuery.all().state(MessageState.DELIVERED));
    List<List<HistoryEntry>> before = queries.stream().map(it -> found(opened, it)).toList();
    assertThat(before).noneMatch(List::isEmpty);

    for (boolean more = true; more; ) {
      more = Chores.migrateSome(opened);
      assertThat(opened.encryption(app).migrationPercent()).isEqualTo(more ? 99 : null);
      assertThat(queries).map(it -> found(opened, it)).isEqualTo(before);
    }

    assertThat(
            opened
                .database()
                .<Integer>read(it -> it.count("SELECT count(*) FROM tidings_old_history")))
        .isZero();
    assertThat(opened.open("mail").events().knows("80")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, ENCRYPTED})
  void whoeverIsForgottenBeforeTheHistoryHasMovedStaysSo(String app) throws Exception {
    MessageStore opened = open(app, Duration.ZERO);

    assertThat(opened.autoCommit().forget(new Selector.ByPerson("c-42")).entries()).isEqualTo(3);

    assertThat(found(opened, HistoryQuery.all().person("c-42"))).isEmpty();
    Chores.migrate(opened);
    assertThat(found(opened, HistoryQuery.all()))
        .isNotEmpty()
        .noneMatch(it -> "c-42".equals(it.person()));
  }
}
