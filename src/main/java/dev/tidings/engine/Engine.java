package dev.tidings.engine;

import dev.tidings.DeadLetters;
import dev.tidings.HistoryEntry.Wait;
import dev.tidings.Message;
import dev.tidings.MessageStatus;
import dev.tidings.NotifierEvent;
import dev.tidings.Priority;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.advice.Advice;
import dev.tidings.engine.advice.Adviser;
import dev.tidings.engine.capacity.DailyLimit;
import dev.tidings.engine.capacity.OverflowLog;
import dev.tidings.engine.capacity.QueueCapacity;
import dev.tidings.engine.capacity.SharedCapacity;
import dev.tidings.engine.deadletter.DeadLetterBox;
import dev.tidings.engine.deadletter.DeadLetterCount;
import dev.tidings.engine.deadletter.DeadLetterJobs;
import dev.tidings.engine.deadletter.DeadLetterMoves;
import dev.tidings.engine.event.EventObservers;
import dev.tidings.engine.event.EventPublisher;
import dev.tidings.engine.event.EventPump;
import dev.tidings.engine.event.NotifierListener;
import dev.tidings.engine.handler.AttemptRunner;
import dev.tidings.engine.handler.EndpointShares;
import dev.tidings.engine.handler.FailureWatch;
import dev.tidings.engine.handler.FallbackTarget;
import dev.tidings.engine.handler.HandlerPool;
import dev.tidings.engine.handler.HandlerWakeups;
import dev.tidings.engine.handler.OpenWindows;
import dev.tidings.engine.handler.OutcomeRecorder;
import dev.tidings.engine.handler.RetryPolicy;
import dev.tidings.engine.handler.RunningAttempts;
import dev.tidings.engine.handler.SendGate;
import dev.tidings.engine.handler.WindowClaimer;
import dev.tidings.engine.handler.WindowFlusher;
import dev.tidings.engine.log.NotifierLog;
import dev.tidings.engine.log.SparseLog;
import dev.tidings.engine.stats.Count;
import dev.tidings.engine.stats.Counters;
import dev.tidings.engine.stats.Counts;
import dev.tidings.engine.stats.Reading;
import dev.tidings.engine.stats.Receivers;
import dev.tidings.engine.store.MessageQueue;
import dev.tidings.engine.store.QueueListener;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.SettingStore;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.store.StoreHealth;
import dev.tidings.engine.store.StoredEvent;
import dev.tidings.engine.thread.ChoreLoop;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.thread.Platform;
import dev.tidings.engine.tuning.LiveTuning;
import dev.tidings.engine.tuning.Tracking;
import dev.tidings.engine.tuning.Tuning;
import dev.tidings.spi.Transport;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One notifier's queue and the threads that work it. Thread-safe. It is started once and stopped
 * once; its owner closes the transport and the store afterwards.
 *
 * <p>A method that needs the store throws {@link dev.tidings.StoreUnavailableException} without it.
 */
public final class Engine {
  private static final Duration ROUND = Duration.ofSeconds(1);

  private final Counters counters = new Counters();
  private final Runnable check = this::check;
  private final NotifierLog log;
  private final Platform platform;
  private final Store store;
  private final List<SparseLog> sparseLogs;
  private final StoreHealth health;
  private final OpenWindows windows = new OpenWindows();
  private final RunningAttempts running = new RunningAttempts();
  private final EventPump pump;
  private final EventPublisher events;
  private final LiveTuning tuning;
  private final ChoreLoop chores;
  private final QueueCapacity capacity;
  private final HandlerWakeups wakeups;
  private final SendGate gate;
  private final RetryPolicy policy;
  private final Transport transport;
  private final HandlerPool handlers;
  private final Adviser adviser;
  private final Monitor monitor;
  private final OverflowLog overflow;
  private final Intake intake;
  private final Retention retention;
  private final DeadLetterCount deadCount;
  private final FailureWatch failure;
  private final DeadLetterMoves deadMoves;
  private final DeadLetterJobs deadJobs;
  private final StoredPause pause;
  private final QueueChores queueChores;
  private final QueueListener accounts;
  private final Tracking tracking;
  private final StoreEnvironment environment;
  private final UnaryOperator<String> fullAddress;
  private final Receipts receipts;
  private final DailyLimit daily;
  private final EndpointShares shares;
  private final EndpointBacklogs backlogs;
  private final AtomicLong arrivalMillis = new AtomicLong();
  private volatile int foundAtStart;

  /**
   * What one notifier is made of.
   *
   * @param transport makes the transport, which may follow the settings in force
   * @param fullAddress completes an address as it is stored, even one that is refused by now
   */
  public record Parts(
      String name,
      Tuning configured,
      Duration sendTimeout,
      Retention retention,
      Store store,
      Function<Supplier<Tuning>, Transport> transport,
      EventObservers observers,
      Tracking tracking,
      StoreEnvironment environment,
      UnaryOperator<String> fullAddress) {}

  public Engine(Parts parts, Platform platform) {
    this.platform = platform;
    String name = parts.name();
    Clock clock = platform.clock();
    log = new NotifierLog(name);
    store = parts.store();
    MessageQueue queue = store.queue();
    SparseLog troubles = new SparseLog(log, clock);
    SparseLog failures = new SparseLog(log, clock);
    SparseLog deaths = new SparseLog(log, clock);
    SparseLog limits = new SparseLog(this::warnOfLimit, clock);
    SparseLog endpoints = new SparseLog(log, clock);
    sparseLogs = List.of(troubles, failures, deaths, limits, endpoints);
    tracking = parts.tracking();
    environment = parts.environment();
    fullAddress = parts.fullAddress();
    health = new StoreHealth(log, clock);
    LongSupplier oldestWindow = () -> windows.oldestMillis(clock.nanos());
    pump = new EventPump(name, platform, store.events(), parts.observers(), oldestWindow, troubles);
    events = new EventPublisher(name, platform.scheduler(), pump, troubles);
    tuning = new LiveTuning(parts.configured(), store.settings(), log, this::retuned);
    chores =
        new ChoreLoop("tidings-" + name + "-chores", platform.scheduler(), clock, health::failed);

    int max = parts.configured().maxQueueSize();
    capacity =
        store
            .recheckEvery()
            .<QueueCapacity>map(period -> new SharedCapacity(max, period, clock, chores::wake))
            .orElseGet(() -> new QueueCapacity(max));
    wakeups = new HandlerWakeups(capacity::isFull);
    gate = new SendGate(clock, !store.outlastsProcess(), () -> environment.refusal() != null);
    shares = new EndpointShares(() -> tuning.get().threadCount(), clock, endpoints);
    backlogs = new EndpointBacklogs(queue, capacity, shares, clock);
    daily =
        new DailyLimit(
            () -> tuning.get().dailyLimit(),
            store.settings(),
            clock,
            chores::wake,
            this::warnOfLimit);
    receipts = new Receipts(name, running, store, pump, environment, clock);
    policy =
        new RetryPolicy(
            tuning::get, tracking, platform.jitter(), gate, capacity, counters, failures);
    transport = parts.transport().apply(tuning::get);
    failure = new FailureWatch(store, clock);
    var attempts =
        new AttemptRunner(
            running,
            transport,
            parts.sendTimeout(),
            policy,
            shares,
            failure,
            gate,
            health,
            counters,
            events,
            clock);
    var recorder = new OutcomeRecorder(queue, health, counters, wakeups, policy, troubles);
    var flusher = new WindowFlusher(name, platform, windows, recorder);
    var claimer = new WindowClaimer(queue, health, capacity, wakeups, flusher, events, clock);
    handlers =
        new HandlerPool(log, platform, tuning::get, attempts, claimer, flusher, wakeups, gate);

    adviser = new Adviser(name);
    monitor = new Monitor(this::reading, adviser, tuning, clock.nanos());
    overflow = new OverflowLog(log, clock, counters, capacity, events, adviser, this::reading);
    retention = parts.retention();
    deadCount = new DeadLetterCount(log, store.deadLetters(), retention.maxDeadLetters());
    var guards =
        new Guards(
            name, tuning::get, transport::host, environment, daily, backlogs, counters, limits);
    intake =
        new Intake(
            name, health, capacity, deadCount, overflow, wakeups, guards, platform.scheduler());
    deadMoves = new DeadLetterMoves(store.deadLetters(), deadCount, capacity, wakeups, counters);
    deadJobs =
        new DeadLetterJobs(
            log, store.deadLetters(), store.settings(), deadMoves, this::spellingsOf, chores::wake);

    pause = new StoredPause(log, store.settings(), gate, handlers);
    queueChores = new QueueChores(queue, health, capacity, wakeups, events, clock);
    accounts =
        new CompletionCounter(
            name,
            capacity,
            counters,
            deadCount,
            wakeups,
            events,
            pump,
            deaths,
            daily,
            arrivalMillis);
  }

  public String name() {
    return log.notifier();
  }

  /** Adds a listener, which is closed when the notifier has stopped. */
  public void listen(NotifierListener listener) {
    events.listen(listener);
  }

  /** Call it before {@link #start}. */
  public void fallBackTo(FallbackTarget fallback) {
    policy.fallBackTo(fallback);
  }

  /**
   * Reads the store's live changes and size, and starts to send. Until then this notifier must get
   * no message, so it must start before any whose fallback it is. A database that is down is read
   * once it is back.
   *
   * @param applicationReady completes once transports and observers may be called. Until then the
   *     notifier only accepts
   */
  public void start(CompletionStage<?> applicationReady) {
    tuning.warnOfManyHandlers(configured());
    chores.retryUntilDone(
        () -> {
          store.open(accounts, retention);
          readDecisions();
          capacity.count(store.queue());
          foundAtStart = capacity.used();
          deadCount.recount();
          daily.sync();
          pump.lookForLeftovers();
          Optional.ofNullable(environment.refusal()).ifPresent(log::severe);
          applicationReady.thenRun(this::proceed);
        });
    chores.add(queueChores::count);
    chores.every(ROUND, queueChores::probe);
    chores.every(ROUND.multipliedBy(10), store.queue()::check);
    store.recheckEvery().ifPresent(this::followOtherNodes);
    chores.inRounds(ROUND, queueChores::expire);
    chores.every(ROUND, queueChores::measure);
    chores.every(ROUND, failure::judge);
    chores.inRounds(ROUND, deadMoves::expire);
    chores.add(deadJobs::step);
    chores.add(daily::step);
    chores.add(backlogs::step);
    // Content that was kept under an earlier setting can be sent again too.
    chores.inRounds(
        ROUND.multipliedBy(tracking.keepContent().isZero() ? 30 : 1),
        new Resender(name(), store, intake)::step);
    chores.start();
    adviser.observe(reading());
    platform.watchdog().watch(check);
    handlers.start();
  }

  /** Where its messages come in. */
  public Intake intake() {
    return intake;
  }

  /** Sets a slot aside for a message from another notifier, and returns false if there is none. */
  public boolean reserveForMove(Priority priority) {
    return intake.reserveOne(priority);
  }

  /** Ends such reservations, of which {@code moved} now hold a message. */
  public void settleMoves(int reserved, int moved) {
    capacity.settle(reserved, moved);
    counters.add(Count.MOVED_IN, moved);
    wakeups.grew(moved);
  }

  /** Where a message stands, here or with the fallback that took it. */
  public Optional<MessageStatus> status(String id) {
    Optional<MessageStatus> status = store.status(id);
    FallbackTarget fallback = policy.fallback();
    return status.isPresent() || fallback == null ? status : fallback.status(id);
  }

  public DeadLetters deadLetters() {
    return deadLetters("the application");
  }

  /** The same for someone else, whom the history names with each replay and discard. */
  public DeadLetters deadLetters(String actor) {
    return new DeadLetterBox(name(), store.deadLetters(), deadMoves, deadJobs, actor);
  }

  /** Stores a transport's event, with the outcome if it is about an attempt, without blocking. */
  public void publish(NotifierEvent event) {
    if (!(event instanceof NotifierEvent.RecipientRejected rejected
        && running.rejected(rejected))) {
      pump.publish(event);
    }
  }

  /** Up to {@code max} of the events that wait because an observer has thrown. */
  public List<StoredEvent> failedEvents(int max) {
    return store.events().failed(max);
  }

  /** As {@link EventPump#replay}. */
  public int replayEvents() {
    return pump.replay();
  }

  public boolean discardEvent(String id) {
    return store.events().discard(id);
  }

  /** An address as it was typed, and as its transport would store it. */
  public Set<String> spellingsOf(String address) {
    Set<String> spellings = new HashSet<>(Set.of(address));
    try {
      spellings.add(fullAddress.apply(address));
      spellings.addAll(
          transport.prepare(Message.to(address).subject("-").text("-").build()).recipients());
    } catch (RuntimeException e) {
      // It would be refused, and so is stored in no other form.
    }
    return spellings;
  }

  /** Where receipts and replies come in. */
  public Receipts receipts() {
    return receipts;
  }

  /** The settings in force. */
  public Tuning tuning() {
    return tuning.get();
  }

  /** The same without what {@code AutoTune} has done. */
  public Tuning chosen() {
    return tuning.chosen();
  }

  public Tuning configured() {
    return tuning.configured();
  }

  /**
   * Stores, applies and logs live changes, all or none.
   *
   * @throws dev.tidings.spi.InvalidSettingException naming every one that is wrong
   */
  public void set(Map<String, String> changes, String actor) {
    tuning.set(changes, actor);
  }

  public void reset(String actor) {
    tuning.reset(actor);
  }

  public void pause(String actor) {
    pause.set(true, actor);
    adviser.observe(reading());
  }

  public void resume(String actor) {
    pause.set(false, actor);
    adviser.observe(reading());
  }

  public Reading reading() {
    int size = Math.max(0, capacity.used());
    return new Reading(
        platform.clock().nanos(),
        tuning.get(),
        counts(),
        size,
        handlers.busy(),
        size == 0 ? Map.of() : queueChores.depths(),
        size == 0 ? Map.of() : queueChores.oldestMillis(),
        gate.isPaused(),
        deadCount.get(),
        deadCount.max(),
        fault(),
        policy.sameRefusal(),
        new Receivers(shares.isUsed(), backlogs.failing(), receipts.problem(), failure.get()));
  }

  /** The part of a {@link #reading} that is cheap enough to take many times a second. */
  public Counts counts() {
    return counters.snapshot();
  }

  public Advice advice() {
    return adviser.advice();
  }

  /** The receiver's recent time for one message; zero until one is known. */
  public double receiverMillis() {
    return adviser.receiverMillis();
  }

  /** The recent time from an attempt to the report of its arrival; zero until one is known. */
  public long arrivalMillis() {
    return arrivalMillis.get();
  }

  /**
   * The messages that it has had without accepting them: found at its start, replayed or moved
   * here.
   */
  public long inherited() {
    return foundAtStart + counters.get(Count.REPLAYED) + counters.get(Count.MOVED_IN);
  }

  /** Why one of its messages waits, given why its record says that it does. */
  public Wait explain(Wait own) {
    if (own.reason() == Wait.Reason.RECEIPT) {
      return own;
    } else if (fault() != null) {
      return new Wait(Wait.Reason.FAULT, null);
    } else if (gate.isPaused()) {
      return new Wait(Wait.Reason.PAUSE, null);
    } else if (own.reason() == Wait.Reason.QUEUE && gate.isHeld()) {
      return new Wait(failure.get() == null ? Wait.Reason.LIMIT : Wait.Reason.RECEIVER, null);
    }
    return own;
  }

  public boolean isAtDailyLimit() {
    return daily.isSpent();
  }

  public boolean isOverflowing() {
    return overflow.isOpen();
  }

  /** The number of dead letters that are kept. Other nodes' changes show within 10 s. */
  public int deadLetterCount() {
    return deadCount.get();
  }

  public int maxDeadLetters() {
    return deadCount.max();
  }

  /**
   * Why the store or the threads are broken, or the store is another environment's; null while they
   * work.
   */
  public @Nullable String fault() {
    if (handlers.isBroken() || chores.isBroken() || platform.watchdog().isBroken()) {
      return "One of its threads could not be started, or was ended by the server";
    }
    String foreign = environment.refusal();
    return foreign != null ? foreign : health.fault();
  }

  /** Refuses all further messages if it holds none, and returns whether it did. */
  public boolean closeIfEmpty() {
    if (store.queue().size() > 0) {
      return false;
    }
    intake.close("has been removed");
    boolean empty = !capacity.expectsMessages();
    if (!empty) {
      intake.reopen();
    } else {
      // Or a later notifier of this name would inherit them.
      store.settings().properties().keySet().stream()
          .filter(name -> !name.equals(SettingStore.RETENTION))
          .forEach(name -> store.settings().updateProperty(name, (now, before) -> ""));
    }
    return empty;
  }

  /**
   * Starts an orderly stop, which {@link #awaitStop} completes. Handlers finish their current
   * messages, or on a memory store all that are due, and are cut off after {@code timeout}. A store
   * that keeps its messages accepts more until it is closed.
   */
  public void beginStop(Duration timeout) {
    if (gate.drains()) {
      intake.close("has stopped");
    }
    intake.beginStop();
    gate.stop(timeout);
    handlers.beginStop();
  }

  public void awaitStop() {
    handlers.awaitStop();
    chores.stop(gate.forLastTurn());
    try {
      daily.sync();
    } catch (StoreUnavailableException e) {
      health.failed(e);
    }
    platform.watchdog().unwatch(check);
    events.stop(gate::forLastTurn);
    sparseLogs.forEach(sparse -> sparse.flush(true));
    int left = capacity.used();
    if (left > 0 && gate.drains()) {
      log.warning(left + " messages were not sent, and are lost with the memory store");
    } else if (left > 0) {
      log.info("stopped; " + left + " messages stay in the store");
    }
  }

  private void followOtherNodes(Duration period) {
    chores.every(period, this::readDecisions);
    chores.every(period.multipliedBy(10), deadCount::recount);
    chores.every(period.multipliedBy(5), pump::lookForLeftovers);
  }

  private void warnOfLimit(String text) {
    log.warning(text);
    events.limited(log.line(text));
  }

  private void readDecisions() {
    environment.refresh();
    tuning.load();
    Map<String, String> properties = pause.load();
    deadJobs.load(properties);
    failure.load(properties);
  }

  private void proceed() {
    pump.open();
    gate.open();
    handlers.wakeAll();
  }

  private void check() {
    long nanos = platform.clock().nanos();
    handlers.enforceDeadlines(nanos);
    monitor.check(nanos);
    events.tellListeners(NotifierListener::tick);
    overflow.check();
    deadCount.warnIfNearLimit();
    sparseLogs.forEach(sparse -> sparse.flush(false));
  }

  private void retuned(Tuning before, Tuning after) {
    capacity.resize(after.maxQueueSize());
    if (!before.rateLimit().equals(after.rateLimit())) {
      gate.endHold();
    }
    handlers.retune();
    chores.wake();
    events.retuned(before, after);
  }
}
