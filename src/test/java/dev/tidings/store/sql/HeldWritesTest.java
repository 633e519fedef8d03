package dev.tidings.store.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.engine.thread.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeldWritesTest {
  private static final Insert NOTES = new Insert("notes", "id");

  private final HeldWrites held = new HeldWrites(new SqliteDialect(Clock.SYSTEM));

  @Test
  void rowsShareAStatementButPassNoOther() {
    addRow("a");
    addRow("b");
    held.add(new Command("DELETE FROM notes WHERE id = ?", "b"));
    addRow("b");

    assertThat(held.take().stream().map(it -> it.sql().split(" ", -1)[0] + List.of(it.values())))
        .containsExactly("INSERT[a, b]", "DELETE[b]", "INSERT[b]");
    assertThat(held.take()).isEmpty();
  }

  @Test
  void aSavepointOutlastsTheWritesThatAreDropped() {
    held.add(new Command("SAVEPOINT one"));
    addRow("a");
    held.add(new Command("DELETE FROM notes WHERE id = ?", "a"));
    addRow("b");

    held.dropWrites();

    assertThat(held.take()).extracting(Command::sql).containsExactly("SAVEPOINT one");
  }

  private void addRow(String id) {
    held.addRows(NOTES, List.of(id), it -> new Object[] {it});
  }
}
