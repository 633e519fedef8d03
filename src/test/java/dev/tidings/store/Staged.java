package dev.tidings.store;

import dev.tidings.engine.store.Transaction;
import java.util.function.Function;

/** Calls that wait for the end of a caller's transaction, and what the caller was told. */
public record Staged<T>(Transaction transaction, T result) {
  public static <T> Staged<T> in(MessageStore storage, Function<Transaction, T> calls) {
    Transaction transaction = storage.join();
    return new Staged<>(transaction, calls.apply(transaction));
  }

  public void commit() {
    transaction.end(Transaction.End.COMMITTED);
  }

  public void abort() {
    transaction.end(Transaction.End.ROLLED_BACK);
  }

  public void doubt() {
    transaction.end(Transaction.End.UNKNOWN);
  }
}
