package dev.tidings.runtime;

import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.store.AuditEntry;
import dev.tidings.store.MessageStore;
import dev.tidings.store.StoredAudit;
import dev.tidings.store.sql.Database;
import dev.tidings.text.Cursor;
import dev.tidings.text.Spelling;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored record of what administrators have done, kept for 400 days. It is written to the
 * application's most lasting store, and read from all. Thread-safe.
 */
public final class AuditLog {
  public static final int MAX_PAGE = 1000;

  private static final int MAX_NAME = 190;
  private static final int MAX_SUBJECT = 990;

  private final MessageStores stores;

  /** Newest first. {@code next} is the {@code after} of the following page; null on the last. */
  public record Page(List<AuditEntry> items, @Nullable String next) {}

  AuditLog(MessageStores stores) {
    this.stores = stores;
  }

  /**
   * Stores an action, whatever the caller's transaction does. No text may hold a secret, content or
   * an address. An application with no notifier has no store, and so no record.
   *
   * @throws StoreUnavailableException if no store can take it
   */
  public void record(String actor, String action, String notifier, String subject) {
    StoreUnavailableException failure = null;
    for (StoredAudit audit : audits()) {
      try {
        audit.add(
            Spelling.oneLine(actor, MAX_NAME),
            Spelling.oneLine(action, MAX_NAME),
            Spelling.oneLine(notifier, MAX_NAME),
            Spelling.oneLine(subject, MAX_SUBJECT));
        return;
      } catch (StoreUnavailableException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** Throws {@link IllegalArgumentException} for a limit out of range. */
  public Page page(@Nullable String after, int limit) {
    if (limit < 1 || limit > MAX_PAGE) {
      throw new IllegalArgumentException("limit is " + limit + "; it must be 1 to " + MAX_PAGE);
    }
    String cursor = after == null ? null : Cursor.parse(after);
    List<AuditEntry> items =
        audits().stream()
            .flatMap(audit -> audit.before(cursor, limit + 1).stream())
            .sorted(Comparator.comparing(AuditEntry::id).reversed())
            .toList();
    return items.size() > limit
        ? new Page(items.subList(0, limit), items.get(limit - 1).id())
        : new Page(items, null);
  }

  /** That of a store which nodes share first, and that in memory last. */
  private List<StoredAudit> audits() {
    return stores.all().stream()
        .map(OpenStore::messages)
        .sorted(
            Comparator.comparing((MessageStore it) -> !(it.database() instanceof Database.Shared))
                .thenComparing(it -> !it.database().outlastsProcess()))
        .map(MessageStore::audit)
        .toList();
  }
}
