package dev.tidings.engine.advice;

import dev.tidings.Priority;
import dev.tidings.engine.advice.AutoTuner.Adjustment;
import dev.tidings.engine.advice.SimulatedReceiver.Answer;
import dev.tidings.engine.advice.SimulatedReceiver.Reply;
import dev.tidings.engine.stats.Count;
import dev.tidings.engine.stats.Counts;
import dev.tidings.engine.stats.Reading;
import dev.tidings.engine.stats.Receivers;
import dev.tidings.engine.tuning.Tuning;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model of a notifier, stepped by the millisecond, so that an hour's load takes a moment. */
final class QueueModel {
  private static final int EPISODE_GAP_MILLIS = 10_000;

  private record Waiting(long dueAt, int attempts) {}

  private static final class Handler {
    @Nullable Waiting message;
    @Nullable Reply reply;
    long freeAt;
  }

  private final Adviser adviser = new Adviser("mail");
  private final AutoTuner tuner = new AutoTuner();
  private final Queue<Waiting> queue = new PriorityQueue<>(Comparator.comparing(Waiting::dueAt));
  private final Deque<Waiting> due = new ArrayDeque<>();
  private final Deque<Waiting> window = new ArrayDeque<>();
  private final List<Handler> handlers = Stream.generate(Handler::new).limit(8).toList();
  private final List<Adjustment> adjustments = new ArrayList<>();
  private final List<Advice> atOverflows = new ArrayList<>();
  private final Random random = new Random(1);
  private Tuning chosen;
  private Tuning tuning;
  private SimulatedReceiver receiver;
  private boolean paused;
  private int claimMillis;
  private long now;
  private long heldUntil;
  private double untilArrival;
  private long refusedAt = -EPISODE_GAP_MILLIS;
  private int size;
  private int calls;
  private long accepted;
  private long rejected;
  private long attempts;
  private long failures;
  private long throttled;
  private long outages;
  private long receiverMillis;

  /** {@code settings} is written as {@code ThreadCount=2; MessageWindow=10}. */
  QueueModel(String settings, SimulatedReceiver receiver) {
    this.chosen =
        Tuning.DEFAULTS.with(
            Arrays.stream(settings.split("; "))
                .map(setting -> setting.split("="))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    this.tuning = chosen;
    this.receiver = receiver;
  }

  /** Offers messages at even intervals, and returns how many were refused. */
  long offer(double perSecond, int seconds) {
    return run(perSecond, seconds, false);
  }

  /** Offers messages as independent senders would, and returns how many were refused. */
  long offerAtRandom(double perSecond, int seconds) {
    return run(perSecond, seconds, true);
  }

  /** Offers messages all at once, and returns how many were refused. */
  long burst(int messages) {
    return burst(messages, 0);
  }

  long burst(int messages, long notBeforeMillis) {
    long before = rejected;
    for (int i = 0; i < messages; i++) {
      send(now + notBeforeMillis);
    }
    return rejected - before;
  }

  void apply(Advice advice) {
    chosen =
        chosen.with(
            advice.settings().entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, e -> e.getValue().toString())));
    tuning = chosen;
  }

  void receiver(SimulatedReceiver receiver) {
    this.receiver = receiver;
  }

  void claimsTake(int millis) {
    claimMillis = millis;
  }

  void pause() {
    paused = true;
  }

  Advice advice() {
    return adviser.advice();
  }

  /** The advice that the first overflow line would carry. */
  Advice firstOverflow() {
    return atOverflows.get(0);
  }

  List<Adjustment> adjustments() {
    return adjustments;
  }

  Tuning tuning() {
    return tuning;
  }

  int size() {
    return size;
  }

  private long run(double perSecond, int seconds, boolean atRandom) {
    long before = rejected;
    for (long end = now + seconds * 1000L; now < end; ) {
      now++;
      for (untilArrival -= perSecond / 1000; untilArrival < 0; ) {
        untilArrival += atRandom ? random.nextExponential() : 1;
        send(now);
      }
      while (!queue.isEmpty() && queue.peek().dueAt() <= now) {
        due.add(queue.remove());
      }
      for (int i = 0; i < handlers.size(); i++) {
        step(handlers.get(i), !paused && now >= heldUntil && i < tuning.threadCount());
      }
      if (now % 1000 == 0) {
        tick();
      }
    }
    return rejected - before;
  }

  private void send(long dueAt) {
    if (size < tuning.maxQueueSize()) {
      size++;
      accepted++;
      queue.add(new Waiting(dueAt, 0));
      return;
    }
    rejected++;
    if (now - refusedAt >= EPISODE_GAP_MILLIS) {
      adviser.observe(reading());
      atOverflows.add(adviser.advice());
    }
    refusedAt = now;
  }

  private void step(Handler handler, boolean wanted) {
    if (now < handler.freeAt) {
      return;
    }
    if (handler.reply != null) {
      settle(handler.message, handler.reply);
      handler.message = null;
      handler.reply = null;
      calls--;
    }
    if (wanted && handler.message == null) {
      if (window.isEmpty() && windowIsReady()) {
        while (!due.isEmpty() && window.size() < tuning.messageWindow()) {
          window.add(due.remove());
        }
        handler.freeAt = now + claimMillis;
      }
      handler.message = window.poll();
    }
    if (handler.message != null && now >= handler.freeAt) {
      handler.reply = receiver.call(now, ++calls);
      handler.freeAt = now + (handler.reply.answer() == Answer.HOLD ? 0 : handler.reply.millis());
    }
  }

  private boolean windowIsReady() {
    return !due.isEmpty()
        && (due.size() >= tuning.messageWindow()
            || size >= tuning.maxQueueSize()
            || now - due.peek().dueAt() >= tuning.timerInterval().toMillis());
  }

  private void settle(Waiting message, Reply reply) {
    Answer answer = reply.answer();
    if (answer == Answer.HOLD) {
      throttled++;
      heldUntil = now + reply.millis();
      window.addFirst(message);
      return;
    }
    throttled += answer == Answer.DEFERRED || answer == Answer.RETRY_AFTER ? 1 : 0;
    outages += answer == Answer.BREAKER_OPEN ? 1 : 0;
    if (answer == Answer.DEFERRED || answer == Answer.BREAKER_OPEN) {
      queue.add(new Waiting(now + 1000, message.attempts()));
      return;
    }
    attempts++;
    receiverMillis += reply.millis();
    failures += answer == Answer.DELIVERED ? 0 : 1;
    if (answer == Answer.DELIVERED || message.attempts() == tuning.delayedSend().waits().size()) {
      size--;
    } else {
      long wait = tuning.delayedSend().waits().get(message.attempts()).toMillis();
      queue.add(new Waiting(now + wait, message.attempts() + 1));
    }
  }

  private void tick() {
    Reading reading = reading();
    adviser.observe(reading);
    if (chosen.autoTune()) {
      tuner.next(reading, chosen, adviser).ifPresent(this::adjust);
    }
  }

  private void adjust(Adjustment adjustment) {
    adjustments.add(adjustment);
    tuning = chosen.with(Map.of("ThreadCount", "" + adjustment.threadCount()));
  }

  private Reading reading() {
    List<Waiting> firsts =
        handlers.stream().flatMap(handler -> Stream.ofNullable(handler.message)).toList();
    long oldest =
        Stream.concat(
                firsts.stream(), Stream.ofNullable(window.isEmpty() ? due.peek() : window.peek()))
            .mapToLong(Waiting::dueAt)
            .min()
            .orElse(now);
    long nanos = receiverMillis * 1_000_000;
    Counts counts =
        new Counts(
            Map.of(
                Count.ACCEPTED,
                accepted,
                Count.REJECTED,
                rejected,
                Count.ATTEMPTS,
                attempts,
                Count.FAILURES,
                failures,
                Count.THROTTLED,
                throttled,
                Count.OUTAGES,
                outages,
                Count.RECEIVER_NANOS,
                nanos));
    return new Reading(
        now * 1_000_000,
        tuning,
        counts,
        size,
        firsts.size(),
        Map.of(Priority.NORMAL, size),
        Map.of(Priority.NORMAL, now - oldest),
        paused,
        0,
        Integer.MAX_VALUE,
        null,
        null,
        Receivers.ONE);
  }
}
