package dev.tidings.service.routes;

import static dev.tidings.service.access.Role.ADMIN;
import static dev.tidings.service.access.Role.SUPPORT;
import static dev.tidings.service.access.Role.VIEWER;
import static dev.tidings.service.routes.Reply.accepted;
import static dev.tidings.service.routes.Reply.ok;

import dev.tidings.Cancellation;
import dev.tidings.Notifier;
import dev.tidings.service.Problem;
import dev.tidings.service.input.FilterInput;
import dev.tidings.service.input.MessageInput;
import java.util.List;

/** Sends and cancels messages, and tells where one stands. */
final class MessageRoutes {
  private static final String MESSAGES = " /notifiers/{name}/messages";

  static final List<Route> ALL =
      List.of(
          Route.of("POST" + MESSAGES, ADMIN, MessageRoutes::send).openToSenders(),
          Route.of("GET" + MESSAGES + "/{id}", VIEWER, MessageRoutes::status).openToSenders(),
          Route.of("DELETE" + MESSAGES + "/{id}", SUPPORT, MessageRoutes::cancel),
          Route.of("POST /notifiers/{name}/receipts", ADMIN, MessageRoutes::report).openToSenders(),
          Route.of("POST /notifiers/{name}/cancel", SUPPORT, MessageRoutes::cancelAbout));

  private MessageRoutes() {}

  static Problem unknownId() {
    return Problem.notFound("The id is unknown, or no longer remembered");
  }

  private static Reply send(Call call) {
    Notifier notifier = call.notifier().notifier();
    return accepted(
        call.traced(
            json ->
                json instanceof List<?> batch
                    ? notifier.sendAll(MessageInput.batch(batch)).stream().map(Json::id).toList()
                    : Json.id(notifier.send(MessageInput.message(json)))));
  }

  private static Reply report(Call call) {
    call.notifier().notifier().report(call.body(MessageInput::receipts));
    return Reply.DONE;
  }

  private static Reply status(Call call) {
    return ok(call.notifier().notifier().status(call.id()).orElseThrow(MessageRoutes::unknownId));
  }

  private static Reply cancel(Call call) {
    Cancellation result = call.notifier().cancel(call.id(), call.actor());
    if (result.tooLate() > 0) {
      throw new Problem(
          Problem.Kind.CONFLICT,
          "It is too late: the message has ended, or is being sent and gets no further attempt");
    } else if (result.cancelled() == 0) {
      throw unknownId();
    }
    return Reply.DONE;
  }

  private static Reply cancelAbout(Call call) {
    return ok(call.notifier().cancelAbout(call.body(FilterInput::about), call.actor()));
  }
}
