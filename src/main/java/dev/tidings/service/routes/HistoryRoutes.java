package dev.tidings.service.routes;

import static dev.tidings.service.access.Role.ADMIN;
import static dev.tidings.service.access.Role.SUPPORT;
import static dev.tidings.service.access.Role.VIEWER;
import static dev.tidings.service.routes.Reply.accepted;
import static dev.tidings.service.routes.Reply.ok;

import dev.tidings.History;
import dev.tidings.HistoryEntry;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.service.Problem;
import dev.tidings.service.input.FilterInput;
import java.util.List;
import java.util.Optional;

/** Searches and erases history. Addresses come in bodies, since servers log URLs. */
final class HistoryRoutes {
  private static final String NOT_KEPT =
      "No content is kept under that id; KeepContent says for how long it is";

  static final List<Route> ALL =
      List.of(
          Route.of("POST /history/search", VIEWER, HistoryRoutes::search),
          Route.of("POST /history/forget", ADMIN, HistoryRoutes::forget),
          Route.of("POST /history/forget/preview", ADMIN, HistoryRoutes::erasable),
          Route.of("POST /history/resend", SUPPORT, HistoryRoutes::resend),
          Route.of("GET /history/{id}", VIEWER, HistoryRoutes::show),
          Route.of("GET /history/{id}/content", SUPPORT, HistoryRoutes::content),
          Route.of("POST /history/{id}/resend", SUPPORT, HistoryRoutes::resendOne));

  private HistoryRoutes() {}

  private static Reply search(Call call) {
    FilterInput.Search search = call.filter(FilterInput::search);
    History.Page page = call.history().search(search.any().orElse(null), search.query());
    return ok(Json.fields(page).with("items", page.items(), it -> entry(it, call)));
  }

  private static Reply forget(Call call) {
    return ok(call.history().forget(call.body(FilterInput::who), call.actor()));
  }

  private static Reply erasable(Call call) {
    return ok(call.history().erasable(call.body(FilterInput::who)));
  }

  private static Reply content(Call call) {
    Optional<Message> content = call.history().content(call.id(), call.actor());
    return ok(content.orElseThrow(() -> Problem.notFound(NOT_KEPT)));
  }

  private static Reply resend(Call call) {
    return accepted(call.history().resend(call.filter(FilterInput::resend), call.actor()));
  }

  private static Reply resendOne(Call call) {
    boolean found = call.history().resend(call.id(), call.actor());
    return accepted(new History.Resent(1, 0)).ifFound(found, NOT_KEPT);
  }

  private static Reply show(Call call) {
    HistoryEntry entry =
        call.history().find(List.of(call.id())).values().stream()
            .findFirst()
            .orElseThrow(MessageRoutes::unknownId);
    Json document = entry(entry, call);
    // An entry stays dead after its dead letter has been deleted.
    if (entry.state() == MessageState.DEAD) {
      document.with(
          "deadLetter",
          call.administration().notifiers().stream()
              .filter(it -> it.name().equals(entry.notifier()))
              .anyMatch(it -> it.deadLetters(call.actor()).find(entry.id()).isPresent()));
    }
    return ok(document);
  }

  private static Json entry(HistoryEntry entry, Call call) {
    HistoryEntry.Wait wait = call.history().waitOf(entry);
    return Json.fields(entry)
        .with("receipts", entry.receipts(), it -> Json.fields(it).with("delivered", it.delivered()))
        .without("waiting")
        .with("waitsFor", wait == null ? null : wait.reason())
        .with("waitsUntil", wait == null ? null : wait.until());
  }
}
