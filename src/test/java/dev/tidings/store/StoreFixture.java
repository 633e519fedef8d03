package dev.tidings.store;

import dev.tidings.engine.store.Admission;
import dev.tidings.engine.store.Store;
import java.time.Duration;
import java.util.function.Supplier;

/** What a kind of store gives the contract suite. Each test has an empty storage. */
public interface StoreFixture {

  MessageStore storage();

  /** Moves the store's time on. Real time may pass as well, so tests step by minutes and hours. */
  void advance(Duration time);

  /** Stages messages in a new transaction of a caller's, and leaves that open. */
  default Open begin(Supplier<Staged<?>> staging) {
    return new Open(staging.get(), () -> {}, () -> {});
  }

  default Store store() {
    return storage().open("mail");
  }

  /** The same notifier on another node, where the store can have several. */
  default Store otherNode() {
    return store();
  }

  /**
   * Keeps dead letters and history for this long, and returns how many dead letters that removed.
   */
  default int tidy(Store store, Duration keep) {
    return Ended.tidy(storage(), store, keep);
  }

  /** A caller's open transaction. It ends first, and then the store is told, as under JTA. */
  record Open(Staged<?> staged, Runnable onCommit, Runnable onRollback) {

    public Admission admission() {
      return (Admission) staged.result();
    }

    public String id() {
      return admission().ids().get(0);
    }

    public void commit() {
      onCommit.run();
      staged.commit();
    }

    public void rollBack() {
      onRollback.run();
      staged.abort();
    }

    public void end(boolean commit) {
      if (commit) {
        commit();
      } else {
        rollBack();
      }
    }
  }
}
