package dev.tidings.store.sql.shared;

import dev.tidings.engine.thread.Clock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Transactions;
import javax.sql.DataSource;

/** Opens shared stores that work on their callers' threads. */
public final class Nodes {
  private Nodes() {}

  public static MessageStore open(
      DataSource source, String app, Transactions transactions, KeyRing ring) {
    return SharedStores.open(
        source,
        "jdbc/shop",
        app,
        transactions,
        Runnable::run,
        Clock.SYSTEM,
        SharedStores.LEASE,
        ring);
  }
}
