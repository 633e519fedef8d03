package com.example.manual;

import dev.tidings.Arrival;
import dev.tidings.History;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.Notifier;
import java.time.Instant;
import java.util.Optional;

/** The examples about arrival and disputes. They are compiled, and not deployed. */
record Arrivals(History history) {
  void report(Notifier push, Notifier sms, String id, String sid) {
    push.report(Arrival.of(id, Arrival.State.ARRIVED));
    sms.report(Arrival.ofProviderId(sid, Arrival.State.FAILED).status("undelivered"));
  }

  void dispute(String id, String customer, Instant yesterday) {
    Optional<Message> sent = history.content(id);

    history.resend(id);
    History.Resent all = history.resend(HistoryQuery.all().person(customer).since(yesterday));
  }
}
