package dev.tidings.store.sql.shared;

import dev.tidings.store.sql.SqlFailure;
import dev.tidings.store.sql.Transactions;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** The part of an application server that ties a DataSource to a thread's transaction. */
public final class PlainJta implements Transactions {
  private static final Set<String> FORBIDDEN =
      Set.of("commit", "rollback", "setSavepoint", "setAutoCommit");
  private static final int TRIES = 4;

  @SuppressWarnings("ThreadLocalUsage") // Each test has a server of its own.
  private final ThreadLocal<Connection> enlisted = new ThreadLocal<>();

  /** A DataSource that gives a thread in a transaction its connection, under JDBC's rules. */
  public DataSource around(DataSource pool) {
    return proxy(
        DataSource.class,
        (self, method, arguments) ->
            enlisted.get() == null ? pool.getConnection() : handle(enlisted.get()));
  }

  public <T> T within(Connection transaction, Supplier<T> work) {
    enlisted.set(transaction);
    try {
      return work.get();
    } finally {
      enlisted.remove();
    }
  }

  @Override
  public <T> T own(Supplier<T> work) {
    Connection suspended = enlisted.get();
    enlisted.remove();
    try {
      for (int tried = 1; ; tried++) {
        try {
          return work.get();
        } catch (SqlFailure.Retryable e) {
          if (tried == TRIES) {
            throw e;
          }
        }
      }
    } finally {
      enlisted.set(suspended);
    }
  }

  private static Connection handle(Connection connection) {
    return proxy(
        Connection.class,
        (self, method, arguments) -> {
          if (FORBIDDEN.contains(method.getName())) {
            throw new AssertionError(method.getName() + " on an enlisted connection");
          }
          try {
            return method.getName().equals("close") ? null : method.invoke(connection, arguments);
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          }
        });
  }

  public static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(PlainJta.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
