package dev.tidings.engine.advice;

import static dev.tidings.engine.advice.Figures.say;

import dev.tidings.engine.stats.Count;
import dev.tidings.engine.stats.FailingEndpoint;
import dev.tidings.engine.stats.Receivers;
import dev.tidings.text.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The messages that have not arrived in the last minute, and why. No setting cures these. */
record Losses(Span minute) {
  private static final int WARNING_SECONDS = 3600;
  private static final int MANY = 10;
  private static final int NAMED = 5;

  /** Whether {@code MaxDeadLetters} refuses new messages. */
  boolean isFull() {
    return minute.to().deadLetters() >= minute.to().maxDeadLetters();
  }

  String limitText() {
    String text =
        "%s dead letters are kept, and new messages "
            + (isFull() ? "are" : "will be")
            + " refused at MaxDeadLetters=%s. Replay or discard them.";
    return say(text, minute.to().deadLetters(), minute.to().maxDeadLetters());
  }

  /** Empty if none has died or expired. */
  Optional<String> recentText() {
    long died = minute.change(Count.DEAD);
    long expired = minute.change(Count.EXPIRED);
    String text = "In the last minute, messages were not delivered: %s died and %s expired.";
    return died + expired == 0
        ? Optional.empty()
        : Optional.of(text.formatted(died, expired) + " The history has each one's attempts.");
  }

  /** What is said whatever else is wrong, the worst first. */
  Map<Cause, String> warnings() {
    Map<Cause, String> found = new LinkedHashMap<>();
    long arrived = minute.change(Count.ARRIVED);
    long lost = minute.change(Count.NOT_ARRIVED) + minute.change(Count.UNCONFIRMED);
    if (lost >= MANY && lost >= Math.max(minute.answered(), arrived + lost) / 2.0) {
      String text =
          "The provider accepts messages, but few arrive: in the last minute %s did, and %s failed or had no receipt."
              + " The history has each one's receipts. Ask the provider, or set AwaitReceipt and a Fallback.";
      found.put(Cause.NOT_ARRIVING, text.formatted(arrived, lost));
    }
    Receivers receivers = minute.to().receivers();
    if (!receivers.failing().isEmpty()) {
      String text = "These endpoints are failing: %s. Messages to others go on.";
      found.put(Cause.ENDPOINTS_FAILING, text.formatted(names(receivers.failing())));
    }
    if (receivers.receiptProblem() != null) {
      String text = "Its receipts cannot be read (%s). Sending goes on.";
      found.put(Cause.RECEIPTS_UNREAD, text.formatted(receivers.receiptProblem()));
    }
    if (isFilling()) {
      found.put(Cause.DEAD_LETTERS_FILLING, limitText());
    }
    return found;
  }

  private boolean isFilling() {
    int kept = minute.to().deadLetters();
    int limit = minute.to().maxDeadLetters();
    double growth = Math.min(minute.change(Count.DEAD), kept - minute.from().deadLetters()) / 60.0;
    return kept >= limit / 2.0 || kept + growth * WARNING_SECONDS >= limit;
  }

  private static String names(List<FailingEndpoint> failing) {
    String more = failing.size() > NAMED ? " and " + (failing.size() - NAMED) + " more" : "";
    return failing.stream()
        .limit(NAMED)
        .map(it -> Spelling.oneLine(it.name(), 100))
        .collect(Collectors.joining(", ", "", more));
  }
}
