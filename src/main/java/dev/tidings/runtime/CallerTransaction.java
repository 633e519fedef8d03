package dev.tidings.runtime;

import dev.tidings.engine.store.CallRefusedException;
import dev.tidings.engine.store.Transaction;
import dev.tidings.store.MessageStore;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The JTA transaction of whichever thread calls.
 *
 * @param transactions null where callers have none, or are to be kept out of theirs
 */
record CallerTransaction(@Nullable TransactionSynchronizationRegistry transactions) {
  static final CallerTransaction NONE = new CallerTransaction(null);

  /**
   * Makes calls of a store that take effect with this transaction, or at once if there is none.
   *
   * @param doomed gives the result in a transaction that can only roll back, with which a server
   *     would not let us register
   */
  <T> T join(MessageStore store, Function<Transaction, T> calls, Supplier<T> doomed) {
    try {
      return switch (transactions == null
          ? Enlistment.Standing.NONE
          : Enlistment.standing(transactions)) {
        case NONE -> calls.apply(store.autoCommit());
        case DOOMED -> doomed.get();
        case ACTIVE -> calls.apply(Enlistment.in(Objects.requireNonNull(transactions)).on(store));
      };
    } catch (CallRefusedException e) {
      throw e.forCaller();
    }
  }
}
