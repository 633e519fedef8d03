package dev.tidings.store;

import dev.tidings.engine.lifecycle.Labels;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Order;
import dev.tidings.engine.lifecycle.Phase;
import dev.tidings.engine.lifecycle.Plan;
import dev.tidings.engine.lifecycle.Request;
import dev.tidings.engine.lifecycle.Review;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.lifecycle.Stop;
import dev.tidings.engine.lifecycle.Waits;
import dev.tidings.engine.thread.Clock;
import dev.tidings.store.crypt.KeyDigests;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves the queue of format 2 into the current table, a batch a transaction and in its order. It
 * copies what is encrypted as it is, and so needs no key. What that format had yet to do about a
 * row becomes a request.
 */
final class FormatTwoImport {
  static final String QUEUE = "tidings_old_queue";
  static final String FOLLOW_UPS = "tidings_old_follow_up";

  private static final int BATCH = 1000;
  private static final List<Phase> PHASES =
      List.of(Phase.READY, Phase.BLOCKED, Phase.STAGED, Phase.DEAD, Phase.IN_DOUBT);
  private static final List<Stop> STOPS = List.of(Stop.NONE, Stop.CANCEL, Stop.DOUBT, Stop.ERASE);

  private final RowCodec plain = new RowCodec("", KeyRing.none());
  private final Ids ids = new Ids(Clock.SYSTEM);

  /** Reading on from the last row that was moved spares a walk over deleted ones. */
  private long cursor = -1;

  private record OldRow(long seq, String queue, Row row) {}

  /** Moves one batch, and returns whether there was one. */
  boolean moveSome(Session session) {
    if (!session.dialect().hasTable(session, QUEUE)) {
      return false;
    }
    List<OldRow> batch =
        session.list(
            "SELECT * FROM "
                + QUEUE
                + " WHERE seq > ? ORDER BY seq LIMIT "
                + BATCH
                + session.dialect().suffix(Locking.WAIT),
            this::read,
            cursor);
    Map<String, Boolean> followUps = new HashMap<>();
    if (!batch.isEmpty()) {
      session.list(
          "SELECT message, stop FROM " + FOLLOW_UPS,
          it -> followUps.merge(it.getString(1), it.getInt(2) != 0, Boolean::logicalOr));
    }
    Map<String, Integer> delivered = new HashMap<>();
    Set<String> keyedNotices = new HashSet<>();
    Set<Map.Entry<RowCodec, Request>> requests = new LinkedHashSet<>();
    for (OldRow old : batch) {
      RowCodec codec = plain.of(old.queue());
      Row row = old.row();
      Labels labels = row.message().labels();
      if (labels.isOfNotice()) {
        int steps =
            delivered.computeIfAbsent(
                Terms.route(labels.notice(), labels.route()),
                any -> deliveredSteps(session, labels));
        row = row.with(row.message().withDelivered(steps));
        if (!row.key().isEmpty()
            && keyedNotices.add(labels.notice())
            && hasDelivered(session, labels.notice())) {
          CounterTable counters = new CounterTable(session, codec.app(), ids);
          new KeyTable(session, new KeyDigests(codec.ring(), codec.app()), counters)
              .noteReached(labels.notice());
        }
      }
      new QueueTable(session, codec).insert(row);
      requestsFor(row.message(), followUps.get(row.id()))
          .forEach(it -> requests.add(Map.entry(codec, it)));
    }
    requests.forEach(
        it -> new RequestTable(session, it.getKey()).insert(ids.next(), it.getValue()));
    session.deleteIds(QUEUE, batch.stream().map(old -> old.row().id()).toList());
    if (!batch.isEmpty()) {
      session.onCommit(() -> cursor = batch.get(batch.size() - 1).seq());
    }
    return !batch.isEmpty();
  }

  /** {@code tooLate} is whether a follow-up cancels it; null if it has no follow-up. */
  private static List<Request> requestsFor(MessageRecord message, @Nullable Boolean tooLate) {
    List<Request> requests = new ArrayList<>();
    Labels labels = message.labels();
    boolean cancelled = Boolean.TRUE.equals(tooLate);
    if (cancelled || message.stop() != Stop.NONE) {
      Request.Status status =
          !cancelled && message.stop() == Stop.DOUBT
              ? Request.Status.UNKNOWN
              : Request.Status.COMMITTED;
      requests.add(
          new Request.Withdraw(new Selector.ById(message.id(), labels.origin()), 0, status, ""));
    }
    // In that format, a message could also wait for a notice about its matter.
    if (labels.isOfNotice() ? tooLate != null : message.phase() == Phase.BLOCKED) {
      requests.add(new Request.Revisit(Review.of(labels)));
    }
    return requests;
  }

  /** Format 2 read how far a route had come from the history. */
  private static int deliveredSteps(Session session, Labels labels) {
    String sql =
        "SELECT step FROM tidings_old_history WHERE notice = ? AND notice <> '' AND route = ? AND state = 'DELIVERED'";
    return session.list(sql, row -> 1 << row.getInt(1), labels.notice(), labels.route()).stream()
        .reduce(0, (a, b) -> a | b);
  }

  private static boolean hasDelivered(Session session, String notice) {
    String sql =
        "SELECT 1 FROM tidings_old_history WHERE notice = ? AND notice <> '' AND state = 'DELIVERED' LIMIT 1";
    return session.number(sql, notice).isPresent();
  }

  private OldRow read(ResultSet it) throws SQLException {
    String id = it.getString("id");
    String queue = it.getString("queue");
    Labels labels = OldHistory.labels(it);
    Phase phase = PHASES.get(it.getInt("state"));
    boolean inOrder = it.getInt("in_order") != 0;
    MessageRecord message =
        new MessageRecord(
            id,
            0,
            labels,
            new Plan(
                RowCodec.PRIORITIES.get(it.getInt("priority")),
                inOrder ? Order.IN_ORDER : Order.ANY,
                it.getLong("not_before"),
                0,
                false),
            RowCodec.notifier(queue),
            phase,
            it.getLong("due_at"),
            it.getLong("expires_at"),
            it.getInt("attempts"),
            new Waits(
                inOrder && phase == Phase.READY,
                it.getInt("else_of"),
                it.getInt("after_of"),
                0,
                it.getInt("hurried") != 0),
            STOPS.get(it.getInt("stopped")),
            false,
            phase == Phase.STAGED ? List.of(Batch.OF_OLD_FORMAT) : List.of(),
            new StoredLog(plain.ring(), id, it.getBytes("trail"), true));
    Row.Lease lease =
        new Row.Lease(
            it.getLong("claim"),
            it.getLong("lease_until"),
            it.getInt("started") != 0,
            it.getInt("crashes"));
    byte[] envelope = it.getBytes("envelope");
    // Only the encrypted log tells providers' ids from recipients, so all but the first are
    // indexed.
    List<String> digests = OldHistory.digests(it);
    int first = Math.min(1, digests.size());
    String terms =
        Terms.of(labels, digests.subList(0, first), digests.subList(first, digests.size()));
    String key = HexFormat.of().formatHex(it.getBytes("key_digest"));
    return new OldRow(
        it.getLong("seq"),
        queue,
        new Row(message, lease, new Row.Content(envelope, envelope.length == 0, 0), key, terms));
  }
}
