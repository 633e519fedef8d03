package dev.tidings.engine.advice;

import dev.tidings.engine.stats.Count;
import dev.tidings.engine.stats.Reading;

/** What happened between two readings. */
record Span(Reading from, Reading to) {

  double seconds() {
    return (to.nanos() - from.nanos()) / 1e9;
  }

  /** The messages that wanted a slot, whether or not they got one. */
  long offered() {
    return admitted() + refused();
  }

  long admitted() {
    return change(Count.ACCEPTED) + change(Count.MOVED_IN) + change(Count.REPLAYED);
  }

  long refused() {
    return change(Count.REJECTED);
  }

  /** By how many messages the queue has grown. */
  int growth() {
    return to.queueSize() - from.queueSize();
  }

  long attempts() {
    return change(Count.ATTEMPTS);
  }

  long failures() {
    return change(Count.FAILURES);
  }

  /** The attempts that the receiver answered for good, even if with a refusal. */
  long answered() {
    return attempts() - failures();
  }

  /** The failures that came with no request to wait. */
  long faults() {
    return Math.max(0, failures() - throttled());
  }

  long throttled() {
    return change(Count.THROTTLED);
  }

  double perSecond(long count) {
    return seconds() > 0 ? count / seconds() : 0;
  }

  double offeredRate() {
    return perSecond(offered());
  }

  double attemptRate() {
    return perSecond(attempts());
  }

  /** Zero if no attempt ended. */
  double receiverMillis() {
    return attempts() == 0 ? 0 : change(Count.RECEIVER_NANOS) / 1e6 / attempts();
  }

  /** How many calls the receiver had in progress, on average. */
  double concurrency() {
    return perSecond(change(Count.RECEIVER_NANOS)) / 1e9;
  }

  /** Whether the receiver got clearly fewer calls at once than there are handlers. */
  boolean handlersIdle() {
    return concurrency() < 0.75 * to.tuning().threadCount();
  }

  long change(Count count) {
    return to.counts().get(count) - from.counts().get(count);
  }
}
