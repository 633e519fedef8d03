package dev.tidings.store.sql.shared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.store.Chores;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Together;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.FormatOneContract;
import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.Transactions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** How a shared database gets from format 1 to this one. */
abstract class SharedMigrationContract extends SharedContract implements FormatOneContract {
  private static final int COPIES = 3;

  @Override
  public MessageStore openFormatOne() throws Exception {
    loadFormatOne();
    return node();
  }

  @Test
  void nodesThatStartTogetherMoveEachRowOnce() throws Exception {
    loadFormatOne();
    server.execute(FormatOneContract.copies(COPIES, "CONCAT(%s, %s)"));

    List<MessageStore> nodes = Together.run(4, this::node);

    assertThat(nodes).allSatisfy(this::assertWhole);
  }

  @Test
  void aMigrationThatIsCutOffAtAnyStatementGoesOnAtTheNextStart() throws Exception {
    loadFormatOne();
    server.execute(FormatOneContract.copies(COPIES, "CONCAT(%s, %s)"));
    int starts = 0;

    for (boolean finished = false; !finished; ) {
      assertThat(++starts).isLessThan(200);
      AtomicInteger statements = new AtomicInteger(starts);
      node(Nodes.cutOff(server::connect, statements));
      finished = statements.get() > 0;
    }

    assertThat(starts).isGreaterThan(10);
    assertWhole(node());
  }

  @Test
  void aNodeOfFormatOneCanNeitherAcceptNorSendNorDelete() throws Exception {
    openFormatOne();

    for (String table : List.of("tidings_message", "tidings_dead", "tidings_finished")) {
      assertThatThrownBy(() -> server.execute("DELETE FROM " + table))
          .isInstanceOf(SQLException.class);
    }
    assertThat(tables().<Integer>write(it -> it.count("SELECT max(version) FROM tidings_format")))
        .isGreaterThan(1);
  }

  private void assertWhole(MessageStore node) {
    assertThat(node.held()).isEqualTo(Map.of("mail", 7 + 1000 * COPIES, "sms", 1));
    Chores.migrate(node);
    assertThat(rows("tidings_history")).isEqualTo(4);
  }

  private void node(DataSource source) {
    Nodes.open(source, "shop", Transactions.PLAIN, KeyRing.none());
  }

  /** A server's clock cannot be set back, so what is stored is moved on. */
  private void loadFormatOne() throws Exception {
    String name =
        "/dev/tidings/store/sql/format-1/"
            + tables().write(Session::dialect).scriptFolder()
            + ".sql";
    dropTables();
    String dump = Files.readString(Path.of(getClass().getResource(name).toURI()));
    long age =
        System.currentTimeMillis() - Long.parseLong(dump.replaceFirst("(?s).*? at (\\d+).*", "$1"));
    server.execute(dump.replaceAll("(?m)^--.*", "").strip().split(";\\s*"));
    server.execute(
        "UPDATE tidings_message SET due_at = due_at + " + age,
        "UPDATE tidings_message SET expires_at = expires_at + "
            + age
            + " WHERE expires_at < "
            + Long.MAX_VALUE,
        "UPDATE tidings_finished SET ended_at = ended_at + " + age,
        "UPDATE tidings_key SET made_at = made_at + " + age);
  }
}
