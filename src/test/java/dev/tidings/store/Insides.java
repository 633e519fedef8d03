package dev.tidings.store;

import dev.tidings.Priority;
import dev.tidings.engine.lifecycle.AttemptLog;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Phase;
import java.util.List;
import java.util.function.UnaryOperator;

/** What only a store's own package can reach, for tests of its locks and rows. */
public final class Insides {
  private Insides() {}

  /** Runs a check while a claim that has not committed has locked a notifier's first due rows. */
  public static void whileClaiming(MessageStore storage, String notifier, int max, Runnable check) {
    storage.storage.run(
        unit -> {
          unit.queue().lockDue(notifier, Priority.NORMAL, Long.MIN_VALUE, max, id -> false);
          check.run();
        });
  }

  /** The log that the history keeps of a message. */
  public static AttemptLog logOf(MessageStore storage, String id) {
    return storage.storage.read(unit -> unit.findEntries(List.of(id))).get(0).message().log().get();
  }

  public static void changeProperty(
      MessageStore storage, String name, UnaryOperator<String> change) {
    storage.storage.run(unit -> unit.settings().updateProperty(SettingTable.STORE, name, change));
  }

  /** The terms that the search index finds anything by. */
  public static int terms(MessageStore storage) {
    return storage
        .database()
        .write(
            session -> {
              int count = session.count("SELECT count(*) FROM tidings_term");
              if (session.dialect().hasFullTextIndex()) {
                session.execute(
                    "CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, tidings_search, row)");
                count += session.count("SELECT coalesce(sum(doc), 0) FROM temp.terms");
                session.close();
                session.execute("DROP TABLE temp.terms");
              }
              return count;
            });
  }

  /** The id whose counter is one more than this one's. */
  public static String following(String id) {
    return Ids.following(id);
  }

  /** How many rows PostgreSQL reads to find a notifier's expired entries. */
  public static long rowsReadForExpired(MessageStore storage, String notifier) {
    String sql =
        "SELECT idx_tup_fetch + seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = 'tidings_history'";
    return storage.storage.write(
        unit -> {
          long before = unit.session.number(sql).orElseThrow();
          unit.history().ids(notifier, Phase.EXPIRED, IdRange.ALL, 10);
          unit.history().oldest(notifier, MessageRecord.NEVER, 10);
          return unit.session.number(sql).orElseThrow() - before;
        });
  }
}
