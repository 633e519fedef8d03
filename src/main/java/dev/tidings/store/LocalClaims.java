package dev.tidings.store;

import dev.tidings.Priority;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Starts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The claims of a store that one process has. They are on the heap, so a claim writes nothing and
 * ends with the process. The object's lock guards them, and is never held across a transaction.
 */
final class LocalClaims implements Claims {
  /**
   * A message that has killed the last process is among the first that the next one tries. So this
   * many of each notifier's inherited messages are marked on disk before they begin.
   */
  private static final int CAREFUL_STARTS = 100;

  private final Map<String, Long> tokens = new HashMap<>();
  private final Set<String> begun = new HashSet<>();
  private final Map<String, Integer> carefulStarts = new HashMap<>();
  private final Storage storage;
  private long lastToken;

  LocalClaims(Storage storage) {
    this.storage = storage;
  }

  @Override
  public List<Row> lockDue(UnitOfWork unit, String notifier, Priority priority, int max) {
    return unit.queue().lockDue(notifier, priority, Long.MIN_VALUE, max, this::isTaken);
  }

  @Override
  public synchronized Claim.Window take(UnitOfWork unit, List<ClaimedRow> rows) {
    long token = ++lastToken;
    unit.session.onRollback(() -> rows.forEach(row -> revoke(row.id())));
    rows.forEach(row -> tokens.put(row.id(), token));
    Starts starts = message -> begin(token, ((ClaimedRow) message).row());
    return new Claim.Window(token, unit.now(), null, starts, List.copyOf(rows));
  }

  @Override
  public synchronized boolean isTaken(String id) {
    return tokens.containsKey(id);
  }

  @Override
  public boolean isClaimed(Row row, long now) {
    return isTaken(row.id());
  }

  @Override
  public boolean isUnderWay(Row row, long now) {
    return hasBegun(row);
  }

  @Override
  public synchronized boolean hasBegun(Row row) {
    return begun.contains(row.id());
  }

  /** A rollback does not undo it: the message is then simply claimed anew. */
  @Override
  public synchronized boolean revoke(String id) {
    boolean revoked = !begun.contains(id);
    if (revoked) {
      tokens.remove(id);
    }
    return revoked;
  }

  @Override
  public synchronized boolean release(UnitOfWork unit, Row row, long token) {
    String id = row.id();
    boolean held = tokens.remove(id, token);
    if (held) {
      boolean hadBegun = begun.remove(id);
      unit.session.onRollback(() -> restore(id, token, hadBegun));
    }
    return held;
  }

  @Override
  public synchronized boolean renew(UnitOfWork unit, long token, List<String> ids) {
    return ids.stream().allMatch(id -> tokens.getOrDefault(id, 0L) == token);
  }

  private synchronized void restore(String id, long token, boolean hadBegun) {
    tokens.put(id, token);
    if (hadBegun) {
      begun.add(id);
    }
  }

  private boolean begin(long token, Row row) {
    boolean careful;
    synchronized (this) {
      if (tokens.getOrDefault(row.id(), 0L) != token) {
        return false;
      }
      begun.add(row.id());
      careful =
          !storage.ids.made(row.id())
              && (row.lease().started()
                  || row.lease().crashes() > 0
                  || carefulStarts.merge(row.message().notifier(), 1, Integer::sum)
                      <= CAREFUL_STARTS);
    }
    if (careful) {
      storage.run(unit -> unit.queue().claim(List.of(row.id()), 0, 0, true));
    }
    return true;
  }
}
