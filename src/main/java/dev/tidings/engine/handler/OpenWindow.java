package dev.tidings.engine.handler;

import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.store.AttemptReport;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Claimed;
import dev.tidings.engine.store.MessageQueue;
import dev.tidings.engine.store.Settlement;
import dev.tidings.engine.store.WindowReport;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A window between its claim and the recording of its last outcome. Any handler may start its next
 * message, and messages are settled in any order.
 *
 * <p>The object's lock guards its lists, and is never held across a call of the store. Whoever
 * holds {@link #recording} takes settlements to the store and renews the lease.
 */
final class OpenWindow {
  final Lock recording = new ReentrantLock();

  private final Claim.Window claim;
  private final long claimNanos;
  private final Deque<Claimed> unstarted;
  private final Set<Claimed> started = new LinkedHashSet<>();
  private final List<Settlement> unrecorded = new ArrayList<>();

  /** How many of the unrecorded must be recorded before none is a message handed back. */
  private int withheld;

  private volatile long leaseNanos;
  private volatile boolean distrusted;

  /**
   * Opens a window.
   *
   * @param claimNanos a time just before the claim, so that times derived from it err on the safe
   *     side
   */
  OpenWindow(Claim.Window claim, long claimNanos) {
    this.claim = claim;
    this.claimNanos = claimNanos;
    unstarted = new ArrayDeque<>(claim.messages());
    leaseNanos = claimNanos;
  }

  int size() {
    return claim.messages().size();
  }

  /** The next message; null if none is left. */
  synchronized @Nullable Claimed peek() {
    return unstarted.peek();
  }

  /** Starts the next message, which the caller must settle. */
  synchronized void start() {
    started.add(unstarted.remove());
  }

  /** Asks the store whether an attempt at a started message may begin. */
  boolean begin(Claimed message) {
    return claim.starts().begin(message);
  }

  /** With no settlement, the message is simply no longer this window's. */
  synchronized void settle(Claimed message, @Nullable Settlement settlement) {
    started.remove(message);
    if (settlement != null) {
      add(settlement);
    }
  }

  long ageMillis(long nanos) {
    return TimeUnit.NANOSECONDS.toMillis(nanos - claimNanos);
  }

  synchronized void handBackTheRest() {
    unstarted.forEach(it -> add(new Settlement.Released(it, AttemptReport.NONE)));
    unstarted.clear();
  }

  /** Whether a message has been handed back, and the store does not know yet. */
  synchronized boolean withholdsAny() {
    return withheld > 0;
  }

  synchronized boolean isSettled() {
    return unstarted.isEmpty() && started.isEmpty();
  }

  /** The store's time, or a little later. */
  long storeMillis(long nanos) {
    return claim.now() + ageMillis(nanos);
  }

  boolean anyExpires() {
    return claim.messages().stream()
        .anyMatch(message -> message.expiresAt() != MessageRecord.NEVER);
  }

  boolean isStale(Claimed message, long nanos) {
    return message.expiresAt() <= storeMillis(nanos);
  }

  /**
   * Whether the claim is sure to hold, and outcomes are being recorded. No attempt starts in the
   * last sixth of a lease, when another node may soon take the message.
   */
  boolean isTrusted(long nanos) {
    Duration lease = claim.lease();
    return !distrusted && (lease == null || nanos - leaseNanos < lease.toNanos() * 5 / 6);
  }

  void distrust() {
    distrusted = true;
  }

  synchronized WindowReport unrecorded() {
    return new WindowReport(claim, List.copyOf(unrecorded));
  }

  synchronized void markRecorded(int count) {
    unrecorded.subList(0, count).clear();
    withheld = Math.max(0, withheld - count);
  }

  /** Renews the lease on all that is not recorded, once a third of it has passed. */
  void renew(MessageQueue queue, long nanos) {
    claim.starts().tend();
    Duration lease = claim.lease();
    if (lease != null && nanos - leaseNanos >= lease.toNanos() / 3) {
      List<Claimed> held = held();
      if (!held.isEmpty() && !queue.renew(claim, held)) {
        distrust();
      }
      leaseNanos = nanos;
    }
  }

  private void add(Settlement settlement) {
    unrecorded.add(settlement);
    withheld = settlement instanceof Settlement.Released ? unrecorded.size() : withheld;
  }

  private synchronized List<Claimed> held() {
    List<Claimed> held = new ArrayList<>(started);
    held.addAll(unstarted);
    unrecorded.forEach(settlement -> held.add(settlement.message()));
    return held;
  }
}
