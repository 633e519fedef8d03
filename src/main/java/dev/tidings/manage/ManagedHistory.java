package dev.tidings.manage;

import dev.tidings.History;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.StoreUnavailableException;
import dev.tidings.runtime.HistoryPages;
import dev.tidings.runtime.NotifierRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The history, as {@link Administration} sees it. */
public record ManagedHistory(NotifierRegistry registry, AuditTrail audit) {

  /**
   * The entries that fit the query, and have the text, if any, as an address, person, matter or id.
   */
  public History.Page search(@Nullable String text, HistoryQuery query) {
    History history = registry.history();
    if (text == null) {
      return registry.asApplication(() -> history.search(query));
    }
    String id = text.toLowerCase(Locale.ROOT);
    return registry.asApplication(
        () -> {
          List<History.Page> pages = new ArrayList<>();
          Stream.of(query.to(text), query.person(text), query.about(text), query.noticeId(id))
              .forEach(one -> pages.add(history.search(one)));
          try {
            pages.add(HistoryPages.of(history.find(id), query));
          } catch (StoreUnavailableException e) {
            // The other pages name the store.
          }
          return HistoryPages.merge(pages, query.limit());
        });
  }

  /** Those of these messages' entries that are kept, by id. */
  public Map<String, HistoryEntry> find(List<String> ids) {
    return registry.asApplication(
        () ->
            ids.stream()
                .flatMap(id -> registry.history().find(id).stream())
                .collect(Collectors.toMap(HistoryEntry::id, entry -> entry)));
  }

  /** Why a message waits, its notifier's own reasons included; null if it does not. */
  public HistoryEntry.@Nullable Wait waitOf(HistoryEntry entry) {
    HistoryEntry.Wait own = entry.waiting();
    return own == null
        ? null
        : registry.running().stream()
            .filter(it -> it.name().equals(entry.notifier()))
            .findFirst()
            .map(it -> it.engine().explain(own))
            .orElse(own);
  }

  /** What {@link #forget} would erase now. */
  public History.Erased erasable(History.Who who) {
    return registry.asApplication(() -> registry.erasable(who));
  }

  /** Each look is written to the audit log first. */
  public Optional<Message> content(String id, String actor) {
    Optional<Message> content = registry.asApplication(() -> registry.history().content(id));
    content.ifPresent(shown -> audit.look(actor, "", id));
    return content;
  }

  /** The query is not recorded, since it may name someone who is later erased. */
  public History.Resent resend(HistoryQuery query, String actor) {
    History.Resent resent = registry.asApplication(() -> registry.history().resend(query));
    String notifier = Objects.requireNonNullElse(query.notifier(), "");
    audit.done(actor, "resend", notifier, resent.messages() + " messages of a search");
    return resent;
  }

  public boolean resend(String id, String actor) {
    boolean found = registry.asApplication(() -> registry.history().resend(id));
    if (found) {
      audit.done(actor, "resend", "", id);
    }
    return found;
  }

  /** The record of an erasure has its counts, and not whom it erased. */
  public History.Erased forget(History.Who who, String actor) {
    History.Erased erased = registry.asApplication(() -> registry.history().forget(who));
    audit.done(
        actor,
        "forget",
        "",
        "%s: %s messages, %s dead letters, %s entries, %s edited"
            .formatted(
                who, erased.messages(), erased.deadLetters(), erased.entries(), erased.edited()));
    return erased;
  }
}
