package dev.tidings.store;

import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.Priority;
import dev.tidings.engine.lifecycle.AttemptLog;
import dev.tidings.engine.lifecycle.Digests;
import dev.tidings.engine.lifecycle.Labels;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Order;
import dev.tidings.engine.lifecycle.Phase;
import dev.tidings.engine.lifecycle.Plan;
import dev.tidings.engine.lifecycle.Stop;
import dev.tidings.engine.lifecycle.Waits;
import dev.tidings.engine.store.UnreadableMessageException;
import dev.tidings.engine.thread.Clock;
import dev.tidings.spi.Progress;
import dev.tidings.store.codec.EnvelopeForm;
import dev.tidings.store.codec.FrameReader;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Range;
import dev.tidings.store.sql.Session;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the rows of format 1 into the current tables, a batch a transaction. A script has renamed
 * the old tables, so a node of format 1 can no longer reach them. A row is in one place or the
 * other, and the heap holds one batch.
 */
final class FormatOneImport {
  static final String MESSAGES = "tidings_old_message";
  static final String DEAD = "tidings_old_dead";
  static final String FINISHED = "tidings_old_finished";

  private static final int BATCH = 1000;

  /** Format 1 added this to the due time of a message whose transaction was open. */
  private static final long HELD_BACK = 1L << 62;

  private final RowCodec plain = new RowCodec("", KeyRing.none());
  private final Ids ids = new Ids(Clock.SYSTEM);

  /** The last id moved from each table. Reading on from it spares a walk over deleted rows. */
  private final Map<String, String> cursors = new HashMap<>();

  @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
  private record OldRow(
      String id,
      String queue,
      Phase phase,
      int attempts,
      long dueAt,
      long expiresAt,
      byte[] progress,
      byte[] envelope,
      @Nullable String cause) {}

  /** Ids from {@code first} to {@code last} that ended alike. */
  private record Run(
      String last, String first, String queue, String state, int attempts, long at) {}

  /** Moves one batch, and returns whether there was one. */
  boolean moveSome(Session session) {
    String shared = "id, queue, attempts, expires_at, progress, envelope, ";
    return moveRows(session, MESSAGES, shared + "due_at", FormatOneImport::waiting)
        || moveRows(session, DEAD, shared + "died_at, in_doubt, cause", FormatOneImport::dead)
        || moveFinished(session);
  }

  private boolean moveRows(
      Session session, String table, String columns, Session.Reader<OldRow> reader) {
    List<OldRow> batch = next(session, table, columns, BATCH, reader);
    for (OldRow old : batch) {
      RowCodec codec = plain.of(old.queue());
      new QueueTable(session, codec).insert(convert(session, codec, old));
    }
    return moved(session, table, batch.stream().map(OldRow::id).toList());
  }

  /** Fills in what format 1 kept only inside the envelope. */
  private Row convert(Session session, RowCodec codec, OldRow old) {
    String notifier = RowCodec.notifier(old.queue());
    boolean hasBody = old.envelope().length == 0;
    AttemptLog.Builder log = new AttemptLog.Builder();
    log.cause = old.cause();
    String key = "";
    long notBefore = 0;
    boolean readable = true;
    try {
      byte[] envelope =
          hasBody ? new ContentTable(session, codec.ring()).body(old.id(), 0) : old.envelope();
      Message message = codec.ring().read(EnvelopeForm.ENVELOPE, old.id(), envelope).message();
      String given = message.key();
      Instant time = message.notBefore();
      key =
          given == null
              ? ""
              : HexFormat.of().formatHex(Digests.ofKey(codec.app(), notifier, given));
      notBefore = time == null ? 0 : time.toEpochMilli();
      log.to(message);
      if (old.progress().length > 0) {
        // Format 1 kept progress as one map, with no tag.
        log.progress = new Progress(FrameReader.read(old.progress(), FrameReader::textMap));
      }
    } catch (UnreadableMessageException e) {
      // It moves as it is, and becomes a dead letter when its turn comes.
      readable = old.phase().isDeadLetter();
    }
    AttemptLog whole = log.build();
    Supplier<AttemptLog> stored =
        readable ? () -> whole : new StoredLog(codec.ring(), old.id(), new byte[0], true);
    MessageRecord message =
        message(
            old.id(),
            notifier,
            notBefore,
            old.phase(),
            old.dueAt(),
            old.expiresAt(),
            old.attempts(),
            stored);
    Row.Content content = new Row.Content(old.envelope(), hasBody, 0);
    return new Row(
        message, Row.Lease.NONE, content, key, Terms.of(codec.ring(), message.labels(), whole));
  }

  private boolean moveFinished(Session session) {
    List<Run> runs =
        next(
            session,
            FINISHED,
            "id, first_id, queue, state, attempts, ended_at",
            BATCH / 10,
            it ->
                new Run(
                    it.getString(1),
                    it.getString(2),
                    it.getString(3),
                    it.getString(4),
                    it.getInt(5),
                    it.getLong(6)));
    for (Run run : runs) {
      String notifier = RowCodec.notifier(run.queue());
      Phase end = Phase.endOf(MessageState.valueOf(run.state()));
      List<Row> entries =
          Stream.iterate(run.first(), id -> id.compareTo(run.last()) <= 0, Ids::following)
              .map(
                  id ->
                      message(
                          id,
                          notifier,
                          0,
                          end,
                          run.at(),
                          MessageRecord.NEVER,
                          run.attempts(),
                          () -> AttemptLog.EMPTY))
              .map(message -> new Row(message, Row.Lease.NONE, Row.Content.NONE, "", ""))
              .toList();
      RowCodec codec = plain.of(run.queue());
      new HistoryTable(session, codec, new CounterTable(session, codec.app(), ids)).insert(entries);
    }
    return moved(session, FINISHED, runs.stream().map(Run::last).toList());
  }

  private static MessageRecord message(
      String id,
      String notifier,
      long notBefore,
      Phase phase,
      long dueAt,
      long expiresAt,
      int attempts,
      Supplier<AttemptLog> log) {
    return new MessageRecord(
        id,
        0,
        new Labels(notifier, "", "", "", 0, 0),
        new Plan(Priority.NORMAL, Order.ANY, notBefore, 0, false),
        notifier,
        phase,
        dueAt,
        expiresAt,
        attempts,
        Waits.NONE,
        Stop.NONE,
        false,
        phase == Phase.STAGED ? List.of(Batch.OF_OLD_FORMAT) : List.of(),
        log);
  }

  private <T> List<T> next(
      Session session, String table, String columns, int max, Session.Reader<T> reader) {
    if (!session.dialect().hasTable(session, table)) {
      return List.of();
    }
    List<Object> after = List.of(cursors.getOrDefault(table, ""));
    Range rest = new Range(table, Session.PRIMARY, columns, "id > ?", "id", after);
    return session.page(rest, max, Locking.WAIT, reader);
  }

  private boolean moved(Session session, String table, List<String> moved) {
    session.deleteIds(table, moved);
    if (!moved.isEmpty()) {
      session.onCommit(() -> cursors.put(table, moved.get(moved.size() - 1)));
    }
    return !moved.isEmpty();
  }

  private static OldRow waiting(ResultSet columns) throws SQLException {
    long dueAt = columns.getLong(7);
    return dueAt >= HELD_BACK
        ? read(columns, Phase.STAGED, dueAt - HELD_BACK, null)
        : read(columns, Phase.READY, dueAt, null);
  }

  private static OldRow dead(ResultSet columns) throws SQLException {
    Phase deadPhase = columns.getInt(8) == 0 ? Phase.DEAD : Phase.IN_DOUBT;
    return read(
        columns,
        deadPhase,
        columns.getLong(7),
        new String(columns.getBytes(9), StandardCharsets.UTF_8));
  }

  private static OldRow read(ResultSet columns, Phase phase, long dueAt, @Nullable String cause)
      throws SQLException {
    return new OldRow(
        columns.getString(1),
        columns.getString(2),
        phase,
        columns.getInt(3),
        dueAt,
        columns.getLong(4),
        columns.getBytes(5),
        columns.getBytes(6),
        cause);
  }
}
