package dev.tidings.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.engine.store.Retention;
import java.util.function.BooleanSupplier;

/** Does a store's chores on the test's thread, each to its end. */
public final class Chores {
  private Chores() {}

  /** Looks at the keys and the clock, and finishes what transactions have left. */
  public static void catchUp(MessageStore storage) {
    storage.watch();
    for (int look = 0; look < 2; look++) {
      storage.storage.pending.wake();
      finish(() -> storage.catchUp() <= 0);
    }
  }

  public static void trim(MessageStore storage, Retention byDefault) {
    finish(() -> storage.trimByAge(byDefault));
    finish(() -> storage.trimByCount(byDefault));
    storage.database().wipe(false);
  }

  public static void migrate(MessageStore storage) {
    finish(storage::migrate);
  }

  public static boolean migrateSome(MessageStore storage) {
    return storage.migrate();
  }

  public static boolean reencryptSome(MessageStore storage) {
    return storage.reencrypt();
  }

  /** It goes on until it must wait for something. */
  public static void reencrypt(MessageStore storage) {
    migrate(storage);
    finish(storage::reencrypt);
  }

  static void finish(BooleanSupplier step) {
    for (int steps = 0; step.getAsBoolean(); steps++) {
      assertThat(steps).as("steps of one chore").isLessThan(100_000);
    }
  }
}
