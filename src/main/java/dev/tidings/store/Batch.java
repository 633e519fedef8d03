package dev.tidings.store;

import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one call has staged on a store that is no part of its caller's transaction. Its rows name
 * it, so that after a crash they can be settled together: by its stored outcome if it has one, and
 * else as in doubt.
 */
final class Batch {
  /** The kind of the counter that holds an outcome: 1 for committed, and 0 for rolled back. */
  static final String OUTCOME = "batch";

  /** Stands for the transactions that were open when a release with an older format crashed. */
  static final String OF_OLD_FORMAT = "0".repeat(26);

  final String id;
  final List<String> messages = new ArrayList<>();
  final List<RequestTable.Stored> requests = new ArrayList<>();
  final Map<String, KeyResolver.Takeover> takeovers = new HashMap<>();

  /** Whether an outcome is stored before its end. */
  final boolean hasOutcome;

  Batch(String id, boolean hasOutcome) {
    this.id = id;
    this.hasOutcome = hasOutcome;
  }

  /**
   * Call it in each write that stages. A call outside any transaction has not returned until it is
   * committed, so a crash before that leaves nothing in doubt.
   */
  void begin(UnitOfWork unit) {
    if (hasOutcome && messages.isEmpty() && requests.isEmpty()) {
      unit.counters().add(OUTCOME, id, 0, MessageRecord.NEVER);
    }
  }

  List<Request.Withdraw> withdrawals() {
    return requests.stream().map(it -> (Request.Withdraw) it.request()).toList();
  }
}
