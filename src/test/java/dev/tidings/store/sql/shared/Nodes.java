package dev.tidings.store.sql.shared;

import dev.tidings.engine.thread.Clock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.SchemaName;
import dev.tidings.store.sql.Transactions;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** Opens shared stores that work on their callers' threads. */
public final class Nodes {
  private Nodes() {}

  public static MessageStore open(
      DataSource source, String app, Transactions transactions, KeyRing ring) {
    return open(source, app, transactions, ring, Clock.SYSTEM);
  }

  public static MessageStore open(
      DataSource source, String app, Transactions transactions, KeyRing ring, Clock clock) {
    return SharedStores.open(
        source,
        "jdbc/shop",
        SchemaName.NONE,
        app,
        transactions,
        Runnable::run,
        clock,
        SharedStores.LEASE,
        ring);
  }

  /** Connections that are aborted at the statement that counts down to zero. */
  public static DataSource cutOff(Callable<Connection> connections, AtomicInteger statements) {
    return PlainJta.proxy(
        DataSource.class,
        (source, get, none) -> {
          Connection connection = connections.call();
          return PlainJta.proxy(
              Connection.class,
              (self, method, arguments) -> {
                if (method.getName().matches(".*Statement|commit")
                    && statements.decrementAndGet() <= 0) {
                  connection.abort(Runnable::run);
                }
                try {
                  return method.invoke(connection, arguments);
                } catch (InvocationTargetException e) {
                  throw e.getTargetException();
                }
              });
        });
  }
}
