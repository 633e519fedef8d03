package dev.tidings.engine.advice;

import static dev.tidings.engine.advice.Figures.say;
import static dev.tidings.engine.tuning.Tuning.ADVISED_THREADS;

import dev.tidings.engine.advice.CeilingWatch.Ceiling;
import dev.tidings.engine.stats.Reading;
import dev.tidings.engine.tuning.Tuning;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/**
 * Fits {@code ThreadCount} to the load. It never goes below the handlers that the administrator
 * chose. For use by one thread at a time.
 *
 * <p>It goes up within seconds, and down only after a calm with handlers clearly to spare. Each
 * time that going down proves premature, the calm that it waits for doubles.
 */
public final class AutoTuner {
  private static final int SETTLE_SECONDS = CeilingWatch.TRIAL_STEPS + 2;
  private static final int SHORTEST_CALM_SECONDS = 15;
  private static final int LONGEST_CALM_SECONDS = 960;
  private static final int PREMATURE_SECONDS = 600;

  /** The time in which a backlog should be worked off. */
  private static final double DRAIN_SECONDS = 30;

  /** Well above the headroom of a raise, so that a lowering does not undo one. */
  private static final double SPARE = 1.6;

  private static final Set<Cause> NOT_FOR_HANDLERS =
      EnumSet.of(
          Cause.DEAD_LETTERS_FULL,
          Cause.SAME_REFUSAL,
          Cause.THROTTLED,
          Cause.RATE_LIMITED,
          Cause.SLOTS_HELD,
          Cause.STORE_BOUND);

  private long secondsSinceChange = SETTLE_SECONDS;
  private boolean lowered;

  private int calmNeeded = SHORTEST_CALM_SECONDS;
  private int calmSeconds;
  private int threadsInCalm;

  /**
   * The handlers that {@code AutoTune} wants in force on this node.
   *
   * @param reason a clause for the log, with no full stop
   */
  public record Adjustment(int threadCount, String reason) {}

  /**
   * The change to make now, if any. Call it once a second.
   *
   * @param reading the one that {@code adviser} has just observed
   * @param chosen what the administrator set
   */
  public Optional<Adjustment> next(Reading reading, Tuning chosen, Adviser adviser) {
    Load load = adviser.load();
    Cause cause = adviser.advice().cause();
    boolean unmeasurable = reading.paused() || cause == Cause.FAULT || cause == Cause.RECEIVER_DOWN;
    if (++secondsSinceChange < SETTLE_SECONDS || load == null || unmeasurable) {
      calmSeconds = 0;
      return Optional.empty();
    }
    Optional<Adjustment> adjustment =
        undo(load, chosen).or(() -> raise(load, cause)).or(() -> lower(load, chosen));
    if (adjustment.isPresent()) {
      secondsSinceChange = 0;
    }
    return adjustment;
  }

  private static Optional<Adjustment> undo(Load load, Tuning chosen) {
    Ceiling ceiling = load.ceiling();
    if (ceiling == null) {
      return Optional.empty();
    }
    int threads = Math.max(ceiling.threads(), chosen.threadCount());
    String reason = "more handlers only made the receiver slower; it takes %s messages/s at most";
    return threads < load.tuning().threadCount()
        ? Optional.of(new Adjustment(threads, say(reason, ceiling.rate())))
        : Optional.empty();
  }

  private Optional<Adjustment> raise(Load load, Cause cause) {
    Tuning tuning = load.tuning();
    ReceiverState receiver = load.receiver();
    boolean answering = receiver.rate() > 0 && receiver.silentSeconds() == 0;
    double rate = rateToCarry(load);
    boolean behind =
        load.backlog().lagging()
            && !load.handlersIdle()
            && load.handlersBusyAt(rate) > tuning.threadCount();
    boolean wanted = behind || load.arrivals().refusedRate() > 0;
    if (!wanted || !answering || receiver.throttling() || NOT_FOR_HANDLERS.contains(cause)) {
      return Optional.empty();
    }
    Ceiling ceiling = load.ceiling();
    int most = Math.min(ADVISED_THREADS, ceiling == null ? ADVISED_THREADS : ceiling.threads());
    int threads = Math.max(tuning.threadCount(), Math.min(most, load.threadsFor(rate)));
    if (threads == tuning.threadCount()) {
      return Optional.empty();
    }
    if (lowered) {
      calmNeeded =
          secondsSinceChange < PREMATURE_SECONDS
              ? Math.min(LONGEST_CALM_SECONDS, 2 * calmNeeded)
              : SHORTEST_CALM_SECONDS;
    }
    lowered = false;

    return Optional.of(new Adjustment(threads, facts(load)));
  }

  private Optional<Adjustment> lower(Load load, Tuning chosen) {
    Tuning tuning = load.tuning();
    double rate = rateToCarry(load);
    int threads =
        (int) Math.max(chosen.threadCount(), Math.ceil(load.handlersBusyAt(rate) * SPARE));
    boolean spare = threads < tuning.threadCount();
    calmSeconds = spare && load.arrivals().refusedRate() == 0 ? calmSeconds + 1 : 0;
    // The second half of the calm decides: in the first, the rate may still be falling.
    threadsInCalm = calmSeconds < calmNeeded / 2 ? threads : Math.max(threadsInCalm, threads);
    if (calmSeconds < calmNeeded) {
      return Optional.empty();
    }
    lowered = true;

    return Optional.of(new Adjustment(threadsInCalm, "the load has eased: " + facts(load)));
  }

  /** The arrivals, and what it takes to work off the messages that are due. */
  private static double rateToCarry(Load load) {
    int due = load.backlog().size() - load.backlog().held();
    return load.arrivals().rate() + due / DRAIN_SECONDS;
  }

  private static String facts(Load load) {
    return say(
        "%s messages/s arrive, %s are queued, and the receiver takes %s ms",
        load.arrivals().rate(), load.backlog().size(), load.receiver().millis());
  }
}
