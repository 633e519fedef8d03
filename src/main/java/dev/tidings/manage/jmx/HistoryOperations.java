package dev.tidings.manage.jmx;

import static dev.tidings.manage.jmx.OpenBean.PAGE;
import static dev.tidings.manage.jmx.OpenBean.given;

import dev.tidings.History;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.StoreUnavailableException;
import dev.tidings.manage.Administration;
import dev.tidings.manage.AuditPage.Action;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What has become of messages, and what administrators have done, as JMX operations. */
record HistoryOperations(Administration administration) {

  private static final Table<Action> ACTIONS =
      new Table<Action>("AuditRecord", "A change, or a look at content")
          .text("id", "The record's id", Action::id)
          .text("at", "When, in UTC", Action::at)
          .text("actor", "Who", Action::actor)
          .text("action", "What", Action::action)
          .text("notifier", "The notifier or notice", Action::notifier)
          .text("subject", "The details", Action::subject);

  void declareOn(OpenBean bean) {
    Table<HistoryEntry> entries =
        new Table<HistoryEntry>("HistoryEntry", "What has become of a message")
            .text("id", "The message's id", HistoryEntry::id)
            .text("notifier", "The notifier that has it, or had it last", HistoryEntry::notifier)
            .text("to", "Its recipients, masked", HistoryEntry::to)
            .text("person", "Whom it concerns", HistoryEntry::person)
            .text("about", "Its matter", HistoryEntry::about)
            .text("state", "Where it stands", HistoryEntry::state)
            .text("waiting", "Why it waits, and until when", this::waiting)
            .text("arrival", "What its receipts add up to", HistoryEntry::arrival)
            .text("acceptedAt", "When it was accepted, in UTC", HistoryEntry::acceptedAt)
            .text("attempts", "The time and result of each attempt", HistoryOperations::attempts)
            .text("providerId", "What the provider calls it", HistoryEntry::providerId)
            .text("receipts", "The provider's reports", HistoryOperations::receipts)
            .text("notice", "The notice that it is part of", HistoryEntry::notice)
            .text("reason", "Why a step of a notice sent nothing", HistoryEntry::reason);
    bean.query("searchHistory", "Finds up to " + PAGE + " messages, newest first")
        .parameter("text", "An address, a person, a matter or an id; empty for all")
        .paged()
        .rows(entries, it -> search(given(it.get(0)), given(it.get(1))));
    bean.query("listAudit", "Lists who has done what, " + PAGE + " at a time, newest first")
        .paged()
        .rows(ACTIONS, it -> administration.audit(given(it.get(0)), PAGE, "").items());
  }

  /** A table has no place for a cursor, so only the last page may be empty. */
  private List<HistoryEntry> search(@Nullable String text, @Nullable String after) {

    History.Page page = new History.Page(List.of(), after);
    do {
      HistoryQuery query = HistoryQuery.all().after(page.next()).limit(PAGE);
      page = administration.history().search(text, query);
      if (!page.unavailable().isEmpty()) {
        // A table has no place to say that it lacks rows.
        throw new StoreUnavailableException(
            "The search could not ask " + String.join(", ", page.unavailable()));
      }
    } while (page.items().isEmpty() && page.next() != null);
    return page.items();
  }

  private @Nullable String waiting(HistoryEntry entry) {
    HistoryEntry.Wait it = administration.history().waitOf(entry);
    return it == null ? null : it.reason() + (it.until() == null ? "" : " until " + it.until());
  }

  private static List<String> attempts(HistoryEntry entry) {
    return entry.attempts().stream()
        .map(it -> it.at() + " " + Objects.requireNonNullElse(it.cause(), "delivered"))
        .toList();
  }

  private static List<String> receipts(HistoryEntry entry) {
    return entry.receipts().stream().map(it -> it.at() + " " + it.status()).toList();
  }
}
