package dev.tidings.engine;

import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.store.CallRefusedException;
import dev.tidings.store.ForwardingDatabase;
import dev.tidings.store.sql.Database;
import dev.tidings.store.sql.Session;
import java.util.function.Function;
import java.util.function.Supplier;

/** A real database that can be taken down or filled, and whose messages outlast a restart. */
public final class FailingDatabase {
  /** The memory store refuses a call for lack of room; a full disk is a fault. */
  enum Room {
    PLENTY,
    HEAP_FULL,
    DISK_FULL
  }

  public boolean down;
  Room room = Room.PLENTY;

  public Database around(Database real) {
    return new ForwardingDatabase(real) {
      @Override
      protected void beforeEach() {
        if (down) {
          throw new StoreUnavailableException("the database is down");
        }
      }

      @Override
      public <T> T admit(long bytes, boolean light, Function<Session, T> work) {
        beforeEach();
        return switch (room) {
          case PLENTY -> super.admit(bytes, light, work);
          case HEAP_FULL -> throw new CallRefusedException("the heap is full");
          case DISK_FULL -> throw new StoreUnavailableException("the disk is full");
        };
      }
    };
  }

  /** Lets the test read what the engine cannot. */
  <T> T peek(Supplier<T> read) {
    boolean before = down;
    down = false;
    try {
      return read.get();
    } finally {
      down = before;
    }
  }
}
