package dev.tidings.engine;

import dev.tidings.LogLines;
import dev.tidings.engine.thread.Platform;
import dev.tidings.store.MessageStore;
import dev.tidings.store.sql.embedded.MemoryStores;
import org.junit.jupiter.api.AfterEach;

/** What every test in simulated time starts from. */
public abstract class Simulated {
  protected final Simulation time = new Simulation();
  protected final MessageStore storage = MemoryStores.open(time, null);
  protected final LogLines log = new LogLines();
  protected double jitter;

  private final Platform platform = time.platform(() -> jitter);

  @AfterEach
  final void closeLog() {
    log.close();
  }

  protected final Rehearsal notifier(String name, MessageStore store, String settings) {
    return new Rehearsal(name, time, platform, store, settings);
  }

  protected final Rehearsal start(String settings) {
    return notifier("mail", storage, settings).start();
  }

  /** A store that outlasts its engine, as far as the engine can tell. */
  final StoreDouble durable(StoreDouble.Kind kind) {
    return new StoreDouble(storage.open("mail"), kind);
  }

  final Rehearsal start(StoreDouble store, String settings) {
    return new Rehearsal("mail", time, platform, storage, store.store, settings).start();
  }
}
