package dev.tidings.spi;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended. A cause is logged and stored, up to 1,000 characters, so it must hold no
 * secret and no message content.
 */
public sealed interface Outcome {

  /** What is done so far, for the next attempt or a replay. */
  Progress progress();

  /** This outcome with that progress. */
  Outcome with(Progress progress);

  /** The receiver has the message. */
  static Delivered delivered() {
    return Delivered.PLAIN;
  }

  /** The receiver has the message, under an id of its own that the history will show. */
  static Delivered delivered(@Nullable String providerId) {
    return new Delivered(Progress.NONE, providerId);
  }

  /** The receiver as a whole failed: retry by {@code DelayedSend}, and tell the breaker. */
  static Transient receiverFailed(String cause) {
    return new Transient(cause, Scope.RECEIVER, Duration.ZERO, Progress.NONE);
  }

  /** The receiver works, but cannot take this message yet: retry by {@code DelayedSend}. */
  static Transient retry(String cause) {
    return new Transient(cause, Scope.MESSAGE, Duration.ZERO, Progress.NONE);
  }

  /** No retry can help: the message becomes a dead letter. */
  static Permanent permanent(String cause) {
    return new Permanent(cause, Progress.NONE);
  }

  /** This message waits, and uses no attempt. Others go on. */
  static Deferred deferred(Duration delay) {
    return new Deferred(delay, Scope.MESSAGE, false, Progress.NONE);
  }

  /** All messages wait, and this one keeps its place and uses no attempt. */
  static Deferred throttled(Duration delay) {
    return new Deferred(delay, Scope.RECEIVER, false, Progress.NONE);
  }

  /** Transports often pass on an exception's message, and many exceptions have none. */
  private static String orNoCause(@Nullable String cause) {
    return Objects.requireNonNullElse(cause, "The transport gave no cause");
  }

  /** Whom a failure or a wait concerns. */
  enum Scope {
    MESSAGE,
    RECEIVER
  }

  /** The receiver has the message. */
  record Delivered(Progress progress, @Nullable String providerId) implements Outcome {
    private static final Delivered PLAIN = new Delivered(Progress.NONE, null);

    @Override
    public Delivered with(Progress progress) {
      return new Delivered(progress, providerId);
    }
  }

  /**
   * A failure that uses an attempt.
   *
   * @param retryAfter the least wait that the receiver asked for, or zero; capped at one hour
   */
  record Transient(String cause, Scope scope, Duration retryAfter, Progress progress)
      implements Outcome {
    public Transient {
      cause = orNoCause(cause);
      Objects.requireNonNull(scope, "scope");
      Objects.requireNonNull(retryAfter, "retryAfter");
      Objects.requireNonNull(progress, "progress");
    }

    /** This failure, with the wait that the receiver asked for. */
    public Transient after(Duration retryAfter) {
      return new Transient(cause, scope, retryAfter, progress);
    }

    @Override
    public Transient with(Progress progress) {
      return new Transient(cause, scope, retryAfter, progress);
    }
  }

  /** A failure that makes a dead letter. */
  record Permanent(String cause, Progress progress) implements Outcome {
    public Permanent {
      cause = orNoCause(cause);
      Objects.requireNonNull(progress, "progress");
    }

    @Override
    public Permanent with(Progress progress) {
      return new Permanent(cause, progress);
    }
  }

  /**
   * A wait that uses no attempt.
   *
   * @param delay capped at one hour
   * @param outage whether the receiver is known to be down, so that a fallback may take the message
   */
  record Deferred(Duration delay, Scope scope, boolean outage, Progress progress)
      implements Outcome {
    public Deferred {
      Objects.requireNonNull(delay, "delay");
      Objects.requireNonNull(scope, "scope");
      Objects.requireNonNull(progress, "progress");
    }

    @Override
    public Deferred with(Progress progress) {
      return new Deferred(delay, scope, outage, progress);
    }
  }
}
