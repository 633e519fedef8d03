package dev.tidings.store.sql;

import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.store.CallRefusedException;
import java.util.function.Function;

/**
 * Runs a store's own transactions, apart from any of the caller's. Thread-safe. Each does all of
 * its work or none. After a rollback the work may run again, and on another thread. Each throws
 * {@link StoreUnavailableException} if the database fails.
 */
public interface Database extends AutoCloseable {
  <T> T write(Function<Session, T> work);

  /** For work that changes nothing. However long it takes, it holds up no write. */
  <T> T read(Function<Session, T> work);

  /**
   * For work that stores new messages of this size. It is refused if they would leave too little
   * room to send the others.
   *
   * @param light whether it is short, a whole call, and takes no lock that another may have
   */
  <T> T admit(long bytes, boolean light, Function<Session, T> work);

  /** Whether its rows are still there for the next process. */
  boolean outlastsProcess();

  /**
   * Removes what deleted rows have left behind, where that is up to the store: in the next part of
   * it, or in {@code all}. Returns false if another program was in the way.
   */
  default boolean wipe(boolean all) {
    return true;
  }

  @Override
  default void close() {}

  /** A database that several nodes, and their callers' transactions, write to. */
  interface Shared extends Database {
    /**
     * Does all of the work or none in the caller's transaction, and never ends that.
     *
     * @throws CallRefusedException if it fails, since the caller's transaction may be the cause
     */
    <T> T join(Function<Session, T> work);
  }
}
