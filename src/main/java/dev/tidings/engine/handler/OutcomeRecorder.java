package dev.tidings.engine.handler;

import dev.tidings.Priority;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.log.SparseLog;
import dev.tidings.engine.stats.Count;
import dev.tidings.engine.stats.Counters;
import dev.tidings.engine.store.MessageQueue;
import dev.tidings.engine.store.Settlement;
import dev.tidings.engine.store.StoreHealth;
import dev.tidings.engine.store.WindowReport;
import java.util.List;

/** Takes the settlements of windows to the store. */
public record OutcomeRecorder(
    MessageQueue queue,
    StoreHealth health,
    Counters counters,
    HandlerWakeups wakeups,
    RetryPolicy policy,
    SparseLog troubles) {

  /**
   * Records what these windows have settled, in one commit. The caller holds their locks.
   *
   * @return false if the store failed, and the call must be repeated
   */
  boolean record(List<OpenWindow> windows) {
    List<WindowReport> reports = windows.stream().map(OpenWindow::unrecorded).toList();
    List<Settlement> offered =
        reports.stream().flatMap(report -> report.settlements().stream()).toList();
    if (offered.isEmpty()) {
      return true;
    }
    List<Settlement> recorded;
    try {
      recorded = queue.record(reports);
    } catch (StoreUnavailableException e) {
      health.failed(e);
      windows.forEach(OpenWindow::distrust);
      return false;
    }
    for (int i = 0; i < windows.size(); i++) {
      windows.get(i).markRecorded(reports.get(i).settlements().size());
    }
    if (attempted(recorded) < attempted(offered)) {
      windows.forEach(OpenWindow::distrust);
      troubles.warn(
          "an outcome was not recorded: its message was erased, or its lease ran out and it may be sent twice");
    }
    countRequeued(recorded);
    settleMoves(moves(offered), moves(recorded));
    return true;
  }

  /** Renews a window's lease if it is time. The caller holds its lock. */
  boolean renew(OpenWindow window, long nanos) {
    try {
      window.renew(queue, nanos);
      return true;
    } catch (StoreUnavailableException e) {
      health.failed(e);
      return false;
    }
  }

  private void countRequeued(List<Settlement> recorded) {
    boolean requeued = false;
    boolean urgent = false;
    for (Settlement settlement : recorded) {
      if (settlement instanceof Settlement.Postponed later) {
        counters.add(Count.RETRIED, later.attempts() - later.message().attempts());
        requeued = true;
      }
      requeued |= settlement instanceof Settlement.Released;
      urgent |= settlement.message().priority() == Priority.URGENT;
    }
    if (requeued) {
      wakeups.signal(urgent);
    }
  }

  private void settleMoves(int reserved, int moved) {
    FallbackTarget fallback = policy.fallback();
    if (fallback != null && reserved > 0) {
      counters.add(Count.MOVED_OUT, moved);
      fallback.settle(reserved, moved);
    }
  }

  private static long attempted(List<Settlement> settlements) {
    return settlements.stream().filter(settlement -> !settlement.isUnattempted()).count();
  }

  private static int moves(List<Settlement> settlements) {
    return (int) settlements.stream().filter(Settlement.Moved.class::isInstance).count();
  }
}
