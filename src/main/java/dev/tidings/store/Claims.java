package dev.tidings.store;

import dev.tidings.Priority;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.store.Claim;
import java.util.List;

/** Keeps which window each claimed message of a store is in, and which have begun. Thread-safe. */
interface Claims {
  /** Locks the first rows of a priority that are due and in no window. */
  List<Row> lockDue(UnitOfWork unit, String notifier, Priority priority, int max);

  /** Makes a window of rows that the transaction has locked. */
  Claim.Window take(UnitOfWork unit, List<ClaimedRow> rows);

  /** Whether no claim may take this message, though its row does not say so. */
  boolean isTaken(String id);

  /** Whether it is in a window. */
  boolean isClaimed(Row row, long now);

  /** Whether an attempt at it has begun, and its handler may still report. */
  boolean isUnderWay(Row row, long now);

  /** Whether an attempt at it may have been made, whose outcome is not known. */
  boolean hasBegun(Row row);

  /**
   * Takes a locked message that was not under way out of its window. Returns false if it has begun
   * meanwhile.
   */
  boolean revoke(String id);

  /** Ends a claim on a locked row, and returns false if it no longer held that. */
  boolean release(UnitOfWork unit, Row row, long token);

  /** Extends a claim, and returns whether it still holds all of these. */
  boolean renew(UnitOfWork unit, long token, List<String> ids);

  /** Notes that the transaction has made a message ready that may be older than the last claim. */
  default void putBack(UnitOfWork unit, MessageRecord message) {}
}
