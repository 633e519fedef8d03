package dev.tidings.engine.advice;

import static dev.tidings.engine.advice.Figures.say;
import static dev.tidings.engine.tuning.Tuning.ADVISED_THREADS;

import dev.tidings.engine.advice.CeilingWatch.Ceiling;
import dev.tidings.engine.stats.Failure;
import dev.tidings.engine.stats.RefusalStreak;
import dev.tidings.engine.tuning.Rate;
import dev.tidings.engine.tuning.Tuning;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The advice for a load: a pure function. The causes that more handlers cannot cure are ruled out
 * first. Each cure has more headroom than its complaint asks for, so applying it ends the advice.
 */
final class Diagnosis {
  static final Advice HEALTHY = new Advice(Cause.HEALTHY, "The settings carry the load.", Map.of());

  private final Load load;
  private final Tuning tuning;
  private final ReceiverState receiver;
  private final Backlog backlog;
  private final double rate;
  private final Cure cure;

  private Diagnosis(Load load) {
    this.load = load;
    this.tuning = load.tuning();
    this.receiver = load.receiver();
    this.backlog = load.backlog();
    this.rate = rateToCarry(load);
    this.cure = new Cure(load, rate);
  }

  static Advice of(Load load) {
    Diagnosis diagnosis = new Diagnosis(load);
    Advice advice =
        diagnosis
            .refusing()
            .or(diagnosis::stopped)
            .or(diagnosis::heldBack)
            .or(diagnosis::refusedAlike)
            .or(diagnosis::notDue)
            .or(diagnosis::saturated)
            .or(diagnosis::shortOfHandlers)
            .or(diagnosis::shortOfRoom)
            .or(diagnosis::failing)
            .orElse(HEALTHY);
    Map<Cause, String> warnings = load.losses().warnings();
    if (advice.cause() == Cause.DEAD_LETTERS_FULL) {
      warnings.remove(Cause.DEAD_LETTERS_FILLING);
    }
    for (Map.Entry<Cause, String> warning : warnings.entrySet()) {
      advice = both(advice, warning.getKey(), warning.getValue());
    }
    return advice;
  }

  /** A trouble that no setting cures neither hides another, nor is hidden by it. */
  private static Advice both(Advice first, Cause trouble, String text) {
    if (first.cause() == Cause.HEALTHY) {
      return new Advice(trouble, text, Map.of());
    }
    Cause cause = first.cause() == Cause.MESSAGES_DYING ? trouble : first.cause();
    return new Advice(cause, first.text() + " " + text, first.settings());
  }

  /**
   * In its first seconds a rush may be a burst or a new rate. It counts as a rate if the advised
   * handlers could carry it, and the advised room covers it as a burst all the same.
   */
  private static double rateToCarry(Load load) {
    Arrivals arrivals = load.arrivals();
    double known = load.backlog().pressed() ? arrivals.peakRate() : arrivals.rate();
    double rush = arrivals.refusedRate();
    boolean carried = load.receiver().millis() > 0 && load.threadsFor(rush) <= ADVISED_THREADS;
    return carried && rush > 1.5 * known ? rush : known;
  }

  private Optional<Advice> refusing() {
    if (load.now().fault() != null) {
      String text = "The notifier cannot work, and no setting helps (" + load.now().fault() + ").";
      return advise(Cause.FAULT, text, Map.of());
    }
    return load.losses().isFull()
        ? advise(Cause.DEAD_LETTERS_FULL, load.losses().limitText(), Map.of())
        : Optional.empty();
  }

  private Optional<Advice> stopped() {
    if (load.now().paused()) {
      String text = "The notifier is paused, with %s of %s slots in use. Resume it.";
      return advise(Cause.PAUSED, say(text, backlog.size(), tuning.maxQueueSize()), Map.of());
    }
    if (load.now().receivers().many()) {
      return Optional.empty();
    }
    if (receiver.failing()) {
      return incurable(
          Cause.RECEIVER_DOWN,
          "The receiver is down: its attempts fail." + sameWords().map(it -> " " + it).orElse(""));
    }
    if (receiver.hangs()) {
      String text = "The receiver has not answered for %s s.";
      return incurable(Cause.RECEIVER_DOWN, say(text, Math.floor(receiver.silentSeconds())));
    }
    return Optional.empty();
  }

  private Optional<Advice> refusedAlike() {
    String text =
        " The cause is probably the account or a setting, not the messages. Pause the notifier,"
            + " mend that, and replay what has died.";
    return sameWords()
        .filter(any -> load.now().receivers().failing().isEmpty())
        .flatMap(words -> advise(Cause.SAME_REFUSAL, words + text, Map.of()));
  }

  private Optional<String> sameWords() {
    String text = "At least %s different messages in a row were refused in the same words: \"%s\".";
    return Optional.ofNullable(load.now().sameRefusal())
        .map(words -> text.formatted(RefusalStreak.MANY, words));
  }

  private Optional<Advice> heldBack() {
    boolean stalled = backlog.lagging() && receiver.rate() == 0;
    if (!receiver.throttling() || !(backlog.isBuilding() || stalled)) {
      return Optional.empty();
    }
    if (rateLimitExplainsWaits()) {
      String text = ", and RateLimit=" + tuning.rateLimit() + " holds them back.";
      return incurable(Cause.RATE_LIMITED, arriving() + text);
    }
    String text = say(", but the receiver asks for waits and takes %s/s.", receiver.rate());
    return incurable(Cause.THROTTLED, arriving() + text);
  }

  /** It does not if attempts fail, or if messages leave steadily at far less than it allows. */
  private boolean rateLimitExplainsWaits() {
    Rate limit = tuning.rateLimit();
    if (limit.isUnlimited() || receiver.failureShare() >= ReceiverState.NOTABLE_SHARE) {
      return false;
    }
    double allowed = limit.count() * 1e9 / limit.period().toNanos();
    return receiver.rate() == 0 || receiver.rate() > allowed / 4;
  }

  private Optional<Advice> notDue() {
    int limit = tuning.maxQueueSize();
    if (backlog.held() < limit * (backlog.strained() ? 0.5 : Backlog.NEARLY_FULL)) {
      return Optional.empty();
    }
    String text =
        "%s of %s slots hold messages that await a retry, a receipt, a commit, their turn or their notBefore time.";
    return advise(Cause.SLOTS_HELD, say(text, backlog.held(), limit), cure.roomForHeld());
  }

  private Optional<Advice> saturated() {
    Ceiling ceiling = load.ceiling();
    if (ceiling == null || !backlog.isBuilding() || rate <= ceiling.rate()) {
      return Optional.empty();
    }
    String text =
        ", but the receiver is slower the more it is pushed: it takes %s/s at most, which"
            + " ThreadCount=%s reaches. More handlers would not help.";
    return advise(
        Cause.RECEIVER_SATURATED,
        arriving() + say(text, ceiling.rate(), ceiling.threads()),
        ceiling.threads() < tuning.threadCount()
            ? Map.of(Tuning.THREAD_COUNT.name(), ceiling.threads())
            : Map.of());
  }

  private Optional<Advice> shortOfHandlers() {
    int threads = tuning.threadCount();
    int most = Math.max(threads, ADVISED_THREADS);
    double busy = load.handlersBusyAt(rate);
    int needed = load.threadsFor(rate);
    boolean behind = busy > threads && (backlog.pressed() || backlog.isBuilding());
    boolean tight = backlog.strained() && needed > threads && threads < most;
    if (!behind && !tight) {
      return Optional.empty();
    }
    String pace = ", the receiver takes %s ms, so one handler sends %s/s.";
    String facts = arriving() + say(pace, receiver.millis(), 1 / load.handlersBusyAt(1));
    if (busy <= most) {
      return advise(Cause.TOO_FEW_HANDLERS, facts, cure.handlers(Math.min(needed, most)));
    }
    String text =
        " That needs %s handlers, and %s cannot carry it: add a node, speed up the receiver, or go"
            + " past the advised range of ThreadCount if the receiver can take it.";
    return advise(
        Cause.OVERLOADED,
        facts + say(text, needed, most),
        threads < most ? cure.handlers(most) : Map.of());
  }

  private Optional<Advice> shortOfRoom() {
    int limit = tuning.maxQueueSize();
    double burst = load.arrivals().burst();
    if (!backlog.strained() && !(backlog.pressed() && burst > limit)) {
      return Optional.empty();
    }
    if (burst >= Backlog.NEARLY_FULL * limit && burst > rate) {
      String text = "A burst of %s messages came. It needs only room.";
      return advise(Cause.BURST, say(text, Math.rint(burst)), cure.roomForPeak());
    }
    if (backlog.allBusy() && load.handlersIdle() && load.arrivals().rate() > receiver.rate()) {
      String text =
          ", and %s/s leave. Handlers spend their time on the store, not the receiver: a larger"
              + " window shares each claim among more messages.";
      return advise(Cause.STORE_BOUND, arriving() + say(text, receiver.rate()), cure.fewerClaims());
    }
    String text =
        "The handlers can carry the load, but the queue had too little room for its peak.";
    return advise(Cause.BURST, text, cure.roomForPeak());
  }

  /** A few failures are no outage yet, but under a light load they may be all that has happened. */
  private Optional<Advice> failing() {
    Failure failure = load.now().receivers().failure();
    if (failure != null && !failure.refused()) {
      return advise(Cause.ATTEMPTS_FAILING, failure.text(), Map.of());
    }
    return load.losses()
        .recentText()
        .or(() -> Optional.ofNullable(failure).map(Failure::text))
        .flatMap(text -> advise(Cause.MESSAGES_DYING, text, Map.of()));
  }

  private Optional<Advice> incurable(Cause cause, String facts) {
    String text = facts + " More handlers would not help";
    return backlog.strained()
        ? advise(cause, text + ", and more room only buys time.", cure.respite())
        : advise(cause, text + ".", Map.of());
  }

  private String arriving() {
    return rate > 0 ? say("%s messages/s arrive", rate) : "Messages wait";
  }

  private static Optional<Advice> advise(Cause cause, String text, Map<String, Integer> settings) {
    String changes =
        settings.entrySet().stream()
            .map(setting -> setting.getKey() + "=" + setting.getValue())
            .collect(Collectors.joining(", ", " Set ", "."));
    return Optional.of(new Advice(cause, settings.isEmpty() ? text : text + changes, settings));
  }
}
