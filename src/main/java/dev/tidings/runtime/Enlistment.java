package dev.tidings.runtime;

import dev.tidings.engine.store.Transaction;
import dev.tidings.store.MessageStore;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The stores that one JTA transaction has used, which it tells of its end. Thread-safe. */
final class Enlistment implements Synchronization {
  private final Map<MessageStore, Transaction> stores = new LinkedHashMap<>();
  private final TransactionSynchronizationRegistry transactions;
  private Transaction.@Nullable End ended;
  private volatile boolean committing;

  /** How this thread's transaction bears on what it sends now. */
  enum Standing {
    /** There is none, or the sender is being told of its end. */
    NONE,
    ACTIVE,
    /** It cannot commit, and a server lets nothing more register with it. */
    DOOMED
  }

  private Enlistment(TransactionSynchronizationRegistry transactions) {
    this.transactions = transactions;
  }

  static Standing standing(TransactionSynchronizationRegistry transactions) {
    return switch (transactions.getTransactionStatus()) {
      case Status.STATUS_ACTIVE -> Standing.ACTIVE;
      // No transaction is still marked at its completion, so that would be a new one.
      case Status.STATUS_MARKED_ROLLBACK ->
          CallStack.observesFailure() && !CallStack.completesTransaction()
              ? Standing.NONE
              : Standing.DOOMED;
      case Status.STATUS_ROLLING_BACK, Status.STATUS_ROLLEDBACK ->
          CallStack.completesTransaction() || CallStack.observesFailure()
              ? Standing.NONE
              : Standing.DOOMED;
      default -> Standing.NONE;
    };
  }

  /** That of this thread's transaction, which must be active. */
  static Enlistment in(TransactionSynchronizationRegistry transactions) {
    if (transactions.getResource(Enlistment.class) instanceof Enlistment known) {
      return known;
    }
    Enlistment enlistment = new Enlistment(transactions);
    transactions.registerInterposedSynchronization(enlistment);
    transactions.putResource(Enlistment.class, enlistment);
    return enlistment;
  }

  /** A time-out can end the transaction on another thread just before the first call. */
  synchronized Transaction on(MessageStore store) {
    Transaction known = stores.get(store);
    if (known == null) {
      known = store.join();
      stores.put(store, known);
      if (ended != null) {
        known.end(ended);
      }
    }
    return known;
  }

  /**
   * Payara, with one resource and no XA, reports a commit whose answer was lost as a rollback. Only
   * one that was asked for before the commit began is sure to be one. So this has itself called
   * once more, after all others who could ask for it.
   */
  @Override
  public void beforeCompletion() {
    if (CallStack.commitsLocallyOnPayara() && !transactions.getRollbackOnly()) {
      transactions.registerInterposedSynchronization(
          new Synchronization() {
            @Override
            public void beforeCompletion() {
              committing = !transactions.getRollbackOnly();
            }

            @Override
            public void afterCompletion(int status) {}
          });
    }
  }

  @Override
  public void afterCompletion(int status) {
    Transaction.End end =
        switch (status) {
          case Status.STATUS_COMMITTED -> Transaction.End.COMMITTED;
          case Status.STATUS_ROLLEDBACK,
              Status.STATUS_ROLLING_BACK,
              Status.STATUS_MARKED_ROLLBACK ->
              committing ? Transaction.End.UNKNOWN : Transaction.End.ROLLED_BACK;
          default -> Transaction.End.UNKNOWN;
        };
    List<Transaction> open;
    synchronized (this) {
      open = ended == null ? List.copyOf(stores.values()) : List.of();
      ended = end;
    }
    open.forEach(transaction -> transaction.end(end));
  }
}
