package dev.tidings.manage;

import dev.tidings.Cancellation;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.store.AuditEntry;
import dev.tidings.runtime.AuditLog;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.text.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Stores who did what. No text that it is given may hold content, an address or a person. */
final class AuditTrail {
  private static final Logger LOG = Logger.getLogger(AuditTrail.class.getName());
  private static final Duration INBOX_QUIET = Duration.ofMinutes(1);

  private final NotifierRegistry registry;

  /** By actor and notifier, for those who have read an inbox in the last minute. */
  private final Map<List<String>, InboxLook> inboxLooks = new ConcurrentHashMap<>();

  /** Someone's unbroken reading of an inbox, and the newest message at its last record. */
  private record InboxLook(Instant readAt, Instant recordedAt, String newest) {}

  AuditTrail(NotifierRegistry registry) {
    this.registry = registry;
  }

  /** Records a change that has been made. It stands whether or not a store takes the record. */
  void done(String actor, String action, String notifier, String subject) {
    try {
      store(actor, action, notifier, subject);
    } catch (StoreUnavailableException e) {
      String details = subject.isEmpty() ? "-" : Spelling.oneLine(subject, 200);
      LOG.warning(
          "No store took the record of '%s' by %s, on %s: %s. %s"
              .formatted(
                  action, actor, notifier.isEmpty() ? "-" : notifier, details, e.getMessage()));
    }
  }

  /** Cancels as the application, and records that if it changed anything or came too late. */
  Cancellation cancel(String actor, String notifier, String subject, Supplier<Cancellation> work) {
    Cancellation result = registry.asApplication(work);
    if (!result.equals(Cancellation.NONE)) {
      String counts = "%s cancelled, %s too late".formatted(result.cancelled(), result.tooLate());
      done(actor, "cancel", notifier, subject + ": " + counts);
    }
    return result;
  }

  /**
   * Call it before content is shown.
   *
   * @throws StoreUnavailableException so that nothing is shown unrecorded
   */
  void look(String actor, String notifier, String subject) {
    store(actor, "look", notifier, subject);
  }

  /**
   * Like {@link #look}. An open console reads an inbox again and again, so a reading that goes on
   * is recorded only if it shows something new, and at most once a minute.
   */
  void lookAtInbox(String actor, String notifier, String newest) {
    Instant now = Instant.ofEpochMilli(registry.clock().millis());
    Instant lately = now.minus(INBOX_QUIET);
    inboxLooks.values().removeIf(it -> it.readAt().isBefore(lately));
    List<String> key = List.of(actor, notifier);
    InboxLook last = inboxLooks.get(key);
    if (last == null || (!last.newest().equals(newest) && last.recordedAt().isBefore(lately))) {
      look(actor, notifier, "the inbox");
      last = new InboxLook(now, now, newest);
    }
    inboxLooks.put(key, new InboxLook(now, last.recordedAt(), last.newest()));
  }

  /** A filter is held against a bounded number of records, so its page can be short. */
  AuditPage page(@Nullable String after, int limit, String filter) {
    int examined = filter.isEmpty() ? limit : AuditLog.MAX_PAGE;
    AuditLog.Page page = registry.asApplication(() -> registry.audit().page(after, examined));
    List<String> words = List.of(filter.toLowerCase(Locale.ROOT).split(" +", -1));
    List<AuditPage.Action> found =
        page.items().stream().filter(it -> holdsAll(it, words)).map(AuditTrail::shown).toList();
    return found.size() > limit
        ? new AuditPage(found.subList(0, limit), found.get(limit - 1).id())
        : new AuditPage(found, page.next());
  }

  private void store(String actor, String action, String notifier, String subject) {
    registry.runAsApplication(() -> registry.audit().record(actor, action, notifier, subject));
  }

  private static boolean holdsAll(AuditEntry it, List<String> words) {
    String text = String.join(" ", it.actor(), it.action(), it.notifier(), it.subject());
    return words.stream().allMatch(text.toLowerCase(Locale.ROOT)::contains);
  }

  private static AuditPage.Action shown(AuditEntry it) {
    String notifier = it.notifier().isEmpty() ? null : it.notifier();
    String subject = it.subject().isEmpty() ? null : it.subject();
    return new AuditPage.Action(it.id(), it.at(), it.actor(), it.action(), notifier, subject);
  }
}
