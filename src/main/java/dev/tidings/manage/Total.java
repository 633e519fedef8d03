package dev.tidings.manage;

import dev.tidings.engine.stats.Count;
import dev.tidings.engine.stats.Counts;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;

/** The counts that administrators see, each named as its {@link Count}. */
public enum Total {
  ACCEPTED("AcceptedCount", "accepted", "Messages accepted"),
  REJECTED("RejectedCount", "refused", "Messages refused for lack of room"),
  DELIVERED("DeliveredCount", "delivered", "Messages delivered"),
  LIMITED("LimitedCount", "limited", "Messages refused by RecipientLimit or DailyLimit"),
  ARRIVED("ArrivedCount", "arrived", "Messages reported to have arrived"),
  NOT_ARRIVED("NotArrivedCount", "notarrived", "Messages reported not to have arrived"),
  UNCONFIRMED("UnconfirmedCount", "unconfirmed", "Messages with no receipt within AwaitReceipt"),
  RETRIED("RetriedCount", "retried", "Failed attempts that led to another"),
  EXPIRED("ExpiredCount", "expired", "Messages that went stale unsent"),
  CANCELLED("CancelledCount", "cancelled", "Messages cancelled or replaced unsent"),
  DEAD("DeadLetterCount", "dead", "Messages that became dead letters"),
  DEAD_REMOVED(
      "DeadLettersRemovedCount", "deadletters.removed", "Dead letters removed by KeepDeadLetters"),
  MOVED_OUT("FallbackCount", "fallback", "Messages given to the Fallback");

  public final Count count = Count.valueOf(name());
  public final String attribute;
  public final String metric;
  public final String description;

  Total(String attribute, String metric, String description) {
    this.attribute = attribute;
    this.metric = metric;
    this.description = description;
  }

  /** Each one's value in these counts. */
  static Map<Total, Long> in(Counts counts) {
    Map<Total, Long> totals = new EnumMap<>(Total.class);
    Stream.of(values()).forEach(total -> totals.put(total, counts.get(total.count)));
    return totals;
  }
}
