package dev.tidings.manage;

import dev.tidings.engine.store.EncryptionStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An {@link EncryptionStatus} as administrators see it. Nothing in it is secret. */
public record EncryptionView(
    String store,
    List<EncryptionStatus.Key> keys,
    boolean plainRows,
    boolean rewriting,
    @Nullable Integer rewritePercent,
    @Nullable Integer migrationPercent,
    @Nullable String fault) {

  static EncryptionView of(EncryptionStatus it) {
    return new EncryptionView(
        it.store(),
        it.keys(),
        it.plainRows(),
        it.rewriting(),
        it.rewritePercent(),
        it.migrationPercent(),
        it.fault());
  }
}
