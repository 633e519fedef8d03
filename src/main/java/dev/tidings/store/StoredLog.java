package dev.tidings.store;

import dev.tidings.engine.lifecycle.AttemptLog;
import dev.tidings.engine.store.UnreadableMessageException;
import dev.tidings.store.codec.AttemptLogForm;
import dev.tidings.store.crypt.KeyRing;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An attempt log that is read only when it is asked for, and is written back as it was. */
final class StoredLog implements Supplier<AttemptLog> {
  final byte[] bytes;
  final boolean hasProgress;

  private final KeyRing ring;
  private final String id;
  private volatile @Nullable AttemptLog read;

  StoredLog(KeyRing ring, String id, byte[] bytes, boolean hasProgress) {
    this.ring = ring;
    this.id = id;
    this.bytes = bytes;
    this.hasProgress = hasProgress;
  }

  /** The stored form of a message's log. */
  static StoredLog of(KeyRing ring, String id, Supplier<AttemptLog> log) {
    if (log instanceof StoredLog stored) {
      return stored;
    }
    AttemptLog value = log.get();
    byte[] bytes = ring.write(AttemptLogForm.TRAIL, id, value);
    StoredLog stored = new StoredLog(ring, id, bytes, !value.progress().isEmpty());
    stored.read = value;
    return stored;
  }

  /** A damaged one counts as empty, so that its message can still end. */
  @Override
  public AttemptLog get() {
    try {
      return sound();
    } catch (UnreadableMessageException e) {
      return AttemptLog.EMPTY;
    }
  }

  /** Throws {@link UnreadableMessageException} if it is damaged. */
  AttemptLog sound() {
    AttemptLog log = read;
    if (log == null) {
      log = ring.read(AttemptLogForm.TRAIL, id, bytes);
      read = log;
    }
    return log;
  }
}
