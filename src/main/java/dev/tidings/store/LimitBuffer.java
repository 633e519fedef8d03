package dev.tidings.store;

import dev.tidings.store.sql.Insert;
import dev.tidings.store.sql.Session;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A write buffer in front of {@code tidings_limit}, for a store that one process has. Recipients
 * come in no order, so each message would write a page of that table, which costs half as much as
 * the rest of its send. A changed slot is appended to {@code tidings_limit_log} instead, and kept
 * on the heap. A chore writes the slots to the table in its order, and then deletes them from the
 * log.
 *
 * <p>The heap only mirrors the log, and is read from it again after a restart or a rollback. Only
 * the store's write transactions use it, and those take turns.
 */
final class LimitBuffer {
  private static final Insert LOG = new Insert("tidings_limit_log", LimitSlot.COLUMNS);

  /** About 13 MB of heap, and a dozen slots for each page of a table of a million. */
  private static final int FULL = 100_000;

  private static final int RECIPIENTS_A_STEP = 500;

  /** The recipients that the flush under way has yet to write, in order. */
  private final Queue<Long> unflushed = new ArrayDeque<>();

  private @Nullable Map<Long, List<LimitSlot>> byRecipient;
  private volatile boolean full;

  /** The last row of the log that the flush under way covers. */
  private long flushesUpTo;

  /** Any thread may ask. It stays so until the flush has ended. */
  boolean isFull() {
    return full;
  }

  /** A recipient's slots as they are now, given those in the table. */
  List<LimitSlot> over(Session session, long recipient, List<LimitSlot> stored) {
    return LimitSlot.latest(stored, mirror(session).getOrDefault(recipient, List.of()));
  }

  void put(Session session, LimitSlot slot) {
    Map<Long, List<LimitSlot>> mirror = mirror(session);
    session.onRollback(this::forget);
    session.insert(LOG, List.of(slot), LimitSlot::values);
    add(mirror, slot);
    full = full || mirror.size() >= FULL;
  }

  /** Does one step of a flush, and returns whether more are needed. */
  boolean flush(Session session) {
    Map<Long, List<LimitSlot>> mirror = mirror(session);
    session.onRollback(this::forget);
    if (unflushed.isEmpty()) {
      flushesUpTo =
          session.number("SELECT coalesce(max(seq), 0) FROM tidings_limit_log").orElseThrow();
      mirror.keySet().stream().sorted().forEach(unflushed::add);
    }

    List<LimitSlot> slots = new ArrayList<>();
    for (int i = 0; i < RECIPIENTS_A_STEP && !unflushed.isEmpty(); i++) {
      slots.addAll(mirror.remove(unflushed.remove()));
    }

    session.updateEach("INSERT OR REPLACE" + LimitSlot.INTO, slots, LimitSlot::values);
    if (!unflushed.isEmpty()) {
      return true;
    }
    session.update("DELETE FROM tidings_limit_log WHERE seq <= ?", flushesUpTo);
    full = mirror.size() >= FULL;
    return false;
  }

  private Map<Long, List<LimitSlot>> mirror(Session session) {
    if (byRecipient == null) {
      Map<Long, List<LimitSlot>> read = new HashMap<>();
      String sql = "SELECT " + LimitSlot.COLUMNS + " FROM tidings_limit_log ORDER BY seq";
      session.list(sql, LimitSlot::read).forEach(slot -> add(read, slot));
      byRecipient = read;
    }
    return byRecipient;
  }

  private void forget() {
    byRecipient = null;
    unflushed.clear();
  }

  private static void add(Map<Long, List<LimitSlot>> mirror, LimitSlot slot) {
    mirror.merge(slot.recipient(), List.of(slot), LimitSlot::latest);
  }
}
