package dev.tidings.store.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.HistoryQuery;
import dev.tidings.store.Chores;
import dev.tidings.store.MessageStore;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EmbeddedFormatTwoTest extends FormatTwoContract {
  @Test
  void noOldTableIsLeft() throws Exception {
    MessageStore store = open(PLAIN, Duration.ZERO);

    Chores.migrate(store);
    copy.time.freeze(Duration.ofMinutes(1).toMillis());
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
