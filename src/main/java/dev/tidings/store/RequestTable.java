package dev.tidings.store;

import dev.tidings.engine.lifecycle.Labels;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Request;
import dev.tidings.engine.lifecycle.Review;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.store.UnreadableMessageException;
import dev.tidings.store.codec.RequestForm;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Range;
import dev.tidings.store.sql.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The requests of {@code tidings_queue}, which share its order with the messages. */
record RequestTable(Session session, RowCodec codec) {
  /** In place of a turn. */
  private static final int TURN = 3;

  /** The target of a request that any message may fall under. */
  private static final String ANY = "*";

  /** Up to so many are simply all read. That is nearly always none. */
  private static final int FEW = 16;

  private static final String COLUMNS = "id, seq, trail, queue";

  /** A request and its row's place. */
  record Stored(String id, long seq, Request request) {}

  /** A {@link Request.Withdraw} whose {@code before} is 0 covers what the store has had so far. */
  void insert(String id, Request request) {
    byte[] none = {};
    Object[] values = {
      codec.queue(""),
      RowCodec.REQUEST,
      0L,
      MessageRecord.NEVER,
      0L,
      0L,
      0,
      0,
      TURN,
      "",
      none,
      encode(id, request),
      id,
      0,
      0L,
      targetOf(request),
      "",
      none
    };
    session.insert(QueueTable.INSERT, Collections.singletonList(values), Function.identity());
  }

  void update(String id, Request request) {
    session.update("UPDATE tidings_queue SET trail = ? WHERE id = ?", encode(id, request), id);
  }

  void delete(List<String> ids) {
    session.deleteIds(QueueTable.TABLE, ids);
  }

  List<Stored> load(List<String> ids, Locking locking) {
    return session.byIds(QueueTable.TABLE, COLUMNS, ids, locking, this::read);
  }

  /** Whether none of these ids is a request under an old encryption key. */
  boolean areCurrent(List<String> ids) {
    Session.Reader<Boolean> old =
        it -> codec.queue("").equals(it.getString(4)) && !codec.ring().isCurrent(it.getBytes(3));
    return !session.byIds(QueueTable.TABLE, COLUMNS, ids, Locking.NONE, old).contains(true);
  }

  /** The first that came after {@code seq}, in order. */
  List<Stored> after(long seq, int max) {
    String where =
        "state = "
            + RowCodec.REQUEST
            + " AND queue = ? AND priority = 0 AND due_at = 0 AND seq > ?";
    Range rest =
        new Range(
            QueueTable.TABLE,
            QueueTable.LANE,
            COLUMNS,
            where,
            "seq",
            List.of(codec.queue(""), seq));
    return session.page(rest, max, Locking.NONE, this::read);
  }

  /** All that may cover these rows, and maybe others, in order. */
  List<Request> covering(Supplier<List<Row>> rows) {
    List<Stored> found = after(0, FEW + 1);
    if (found.size() > FEW) {
      Set<String> targets = new HashSet<>(Set.of(ANY));
      for (Row row : rows.get()) {
        Labels labels = row.message().labels();
        targets.addAll(Terms.all(row.terms()));
        targets.addAll(List.of(row.id(), Terms.route(labels.notice(), labels.route())));
      }
      String sql =
          "SELECT %s FROM tidings_queue WHERE matter <> '' AND turn = %s AND matter%s"
              .formatted(COLUMNS, TURN, Session.IN);
      found = new ArrayList<>(session.listIds(sql, this::read, List.copyOf(targets)));
      found.sort(Comparator.comparing(Stored::seq));
    }
    return found.stream().map(Stored::request).toList();
  }

  private String targetOf(Request request) {
    if (request instanceof Request.Settle it) {
      return it.id();
    } else if (request instanceof Request.Revisit it) {
      return it.review() instanceof Review.Route route
          ? Terms.route(route.notice(), route.route())
          : "";
    }
    Selector selector = ((Request.Withdraw) request).selector();
    if (selector instanceof Selector.ById it) {
      return it.id();
    }
    return selector instanceof Selector.ByAddress ? ANY : Terms.of(codec.ring(), selector).get(0);
  }

  private byte[] encode(String id, Request request) {
    return codec.ring().write(RequestForm.REQUEST, id, request);
  }

  /** A damaged one is read as one that does nothing, so that it holds nothing up. */
  private @Nullable Stored read(ResultSet columns) throws SQLException {
    if (!codec.owns(columns.getString(4))) {
      return null;
    }
    String id = columns.getString(1);
    long seq = columns.getLong(2);
    Request request;
    try {
      request = codec.ring().read(RequestForm.REQUEST, id, columns.getBytes(3));
    } catch (UnreadableMessageException e) {
      request = new Request.Withdraw(new Selector.ById("", ""), 0, Request.Status.COMMITTED, "");
    }
    if (request instanceof Request.Withdraw it && it.before() == 0) {
      request = new Request.Withdraw(it.selector(), seq, it.status(), it.batch());
    }
    return new Stored(id, seq, request);
  }
}
