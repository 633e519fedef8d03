package dev.tidings.delivery;

import static java.util.Collections.max;
import static java.util.Collections.min;

import dev.tidings.Message;
import dev.tidings.engine.handler.RunningAttempts;
import dev.tidings.engine.log.NotifierLog;
import dev.tidings.engine.log.SparseLog;
import dev.tidings.engine.log.Thrown;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.tuning.RetrySchedule;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Outcome.Scope;
import dev.tidings.spi.Progress;
import dev.tidings.spi.Transport;
import dev.tidings.text.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns an outage into waits that use no attempt. While a receiver's circuit is open, one message
 * at a time probes it.
 *
 * <p>A probe that fails goes to the back of the queue, so that one message which upsets the
 * receiver cannot keep the circuit open for all. Only failing receivers take memory.
 *
 * <p>The failures before a circuit opens may be an outage's first, so they end no message, unless
 * it is to blame: it has failed before, and the receiver has answered another since.
 */
final class CircuitBreaker implements Transport {
  private static final int FAILURES_TO_OPEN = 3;
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final Duration LONGEST_REQUESTED_PAUSE = Duration.ofHours(1);
  private static final Duration WAIT_FOR_PROBE = Duration.ofMillis(500);
  private static final int MAX_CIRCUITS = 10_000;
  private static final int MAX_BLAMED = 10_000;

  private final Map<String, Circuit> circuits = new LinkedHashMap<>(16, 0.75f, true);
  private final Set<String> blamed = new LinkedHashSet<>();
  private final Transport transport;
  private final Function<Message, String> hosts;
  private final Supplier<RetrySchedule> schedule;
  private final Clock clock;
  private final NotifierLog log;
  private final SparseLog sparings;

  CircuitBreaker(
      Transport transport,
      Function<Message, String> hosts,
      Supplier<RetrySchedule> schedule,
      Clock clock,
      NotifierLog log) {
    this.transport = transport;
    this.hosts = hosts;
    this.schedule = schedule;
    this.clock = clock;
    this.log = log;
    sparings = new SparseLog(log, clock);
  }

  @Override
  public Outcome send(Delivery delivery) {
    String host = hosts.apply(delivery.message());
    Circuit probed = null;
    synchronized (this) {
      Circuit circuit = circuits.get(host);
      if (circuit != null && circuit.isOpen()) {
        Duration wait = circuit.probing ? WAIT_FOR_PROBE : circuit.pauseLeft(clock.nanos());
        if (!wait.isZero()) {
          // Messages to other hosts must go on.
          Scope scope = host.isEmpty() ? Scope.RECEIVER : Scope.MESSAGE;
          return new Outcome.Deferred(wait, scope, true, Progress.NONE);
        }
        circuit.probing = true;
        probed = circuit;
      }
    }
    try {
      return judge(host, delivery, attempt(delivery), probed);
    } finally {
      if (probed != null) {
        synchronized (this) {
          probed.probing = false;
        }
      }
    }
  }

  private Outcome attempt(Delivery delivery) {
    try {
      return transport.send(delivery);
    } catch (Exception | Error e) {
      return Thrown.byTransport(e);
    }
  }

  private Outcome judge(String host, Delivery delivery, Outcome outcome, @Nullable Circuit probed) {
    if (outcome instanceof Outcome.Transient failure && failure.scope() == Scope.RECEIVER) {
      return failed(host, delivery, failure, probed != null);
    } else if (!(outcome instanceof Outcome.Deferred)) {
      answered(host, delivery.id());
    }
    return outcome;
  }

  private Outcome failed(String host, Delivery delivery, Outcome.Transient failure, boolean probe) {
    boolean opened;
    boolean spared;
    Duration wait;
    synchronized (this) {
      Circuit circuit = circuits.computeIfAbsent(host, any -> new Circuit());
      if (circuits.size() > MAX_CIRCUITS) {
        circuits.remove(circuits.keySet().iterator().next());
      }
      long now = clock.nanos();
      opened = circuit.fail(delivery.id(), now, probe, failure.retryAfter());
      spared = !circuit.isOpen();
      if (spared && (!schedule.get().isSpent(delivery.attempt()) || blamed.remove(delivery.id()))) {
        return failure;
      }
      wait = spared ? max(List.of(failure.retryAfter(), FIRST_PAUSE)) : circuit.pauseLeft(now);
    }
    String cause = Spelling.oneLine(failure.cause(), 1000);
    if (spared) {
      sparings.warn(
          "message %s is kept, since an outage may be why its last attempt failed: %s"
              .formatted(delivery.id(), cause));
    } else if (opened) {
      log.warning(
          "%s is open after %s failures in a row, so messages wait: %s"
              .formatted(name(host), FAILURES_TO_OPEN, cause));
    }
    Progress progress = failure.progress().with(RunningAttempts.SPARED_CAUSE, cause);
    return new Outcome.Deferred(wait, Scope.MESSAGE, true, progress);
  }

  private void answered(String host, String id) {
    Circuit circuit;
    synchronized (this) {
      circuit = circuits.remove(host);
      if (circuit != null) {
        blamed.addAll(circuit.failedIds);
      }
      blamed.remove(id);
      while (blamed.size() > MAX_BLAMED) {
        blamed.remove(blamed.iterator().next());
      }
    }
    if (circuit != null && circuit.isOpen()) {
      log.info(name(host) + " is closed again");
    }
  }

  private static String name(String host) {
    return "the circuit breaker" + (host.isEmpty() ? "" : " of " + Spelling.oneLine(host, 300));
  }

  /** The state of one receiver that has been failing. Guarded by the breaker. */
  private static final class Circuit {
    /** The messages that failed, up to the one that opened the circuit. */
    final List<String> failedIds = new ArrayList<>(FAILURES_TO_OPEN);

    Duration pause = FIRST_PAUSE;
    long probeNanos;
    boolean probing;

    boolean isOpen() {
      return failedIds.size() >= FAILURES_TO_OPEN;
    }

    Duration pauseLeft(long nanos) {
      return Duration.ofNanos(Math.max(0, probeNanos - nanos));
    }

    /** Counts a failure, and returns whether it opened the circuit. */
    boolean fail(String id, long nanos, boolean probe, Duration requested) {
      boolean opens = failedIds.size() == FAILURES_TO_OPEN - 1;
      if (!isOpen()) {
        failedIds.add(id);
      }
      if (opens || probe) {
        pause = opens ? FIRST_PAUSE : min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        Duration asked = min(List.of(requested, LONGEST_REQUESTED_PAUSE));
        probeNanos = nanos + Math.max(asked.toNanos(), pause.toNanos());
      }
      return opens;
    }
  }
}
