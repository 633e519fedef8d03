package dev.tidings.runtime;

import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Callers' transactions, one for each thread, that have no resource but Tidings. */
public final class ThreadTransactions implements TransactionSynchronizationRegistry {
  @SuppressWarnings("ThreadLocalUsage") // Each application has transactions of its own.
  private final ThreadLocal<Open> current = new ThreadLocal<>();

  /** A transaction that has begun. */
  public static final class Open {
    private final List<Synchronization> synchronizations = new ArrayList<>();
    private final Map<Object, Object> resources = new HashMap<>();

    /** Tells those who have registered that it has ended with this {@link Status}. */
    public void complete(int status) {
      synchronizations.forEach(it -> it.afterCompletion(status));
    }
  }

  /** Does the work in a transaction that ends with this {@link Status}, unless the work throws. */
  public <T> T run(int end, Supplier<T> work) {
    Open open = new Open();
    int status = Status.STATUS_ROLLEDBACK;
    try {
      T result = within(open, work);
      status = end;
      return result;
    } finally {
      open.complete(status);
    }
  }

  /** Does the work in a transaction, and leaves that open. */
  public <T> T within(Open open, Supplier<T> work) {
    current.set(open);
    try {
      return work.get();
    } finally {
      current.remove();
    }
  }

  @Override
  public void registerInterposedSynchronization(Synchronization synchronization) {
    current.get().synchronizations.add(synchronization);
  }

  @Override
  public int getTransactionStatus() {
    return current.get() == null ? Status.STATUS_NO_TRANSACTION : Status.STATUS_ACTIVE;
  }

  @Override
  public void putResource(Object key, Object value) {
    current.get().resources.put(key, value);
  }

  @Override
  public Object getResource(Object key) {
    return current.get().resources.get(key);
  }

  @Override
  public Object getTransactionKey() {
    return current.get();
  }

  @Override
  public void setRollbackOnly() {
    throw new AssertionError("The caller's transaction must be left alone");
  }

  @Override
  public boolean getRollbackOnly() {
    return false;
  }
}
