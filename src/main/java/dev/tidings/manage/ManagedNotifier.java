package dev.tidings.manage;

import dev.tidings.Cancellation;
import dev.tidings.DeadLetters;
import dev.tidings.Message;
import dev.tidings.Notifier;
import dev.tidings.Priority;
import dev.tidings.config.NotifierConfig;
import dev.tidings.engine.Engine;
import dev.tidings.engine.log.NotifierLog;
import dev.tidings.engine.stats.Reading;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.RunningNotifier;
import dev.tidings.text.Spelling;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One notifier under administration. Whatever touches the store or the transport runs on a thread
 * of the application, since a JMX connector's has neither its class loader nor its JNDI names.
 */
public final class ManagedNotifier {
  private static final int MAX_ENDPOINTS = 100;

  private final NotifierRegistry registry;
  private final RunningNotifier running;
  private final Engine engine;

  private final AuditTrail audit;

  /** A message in an inbox. */
  public record Received(String id, Instant at, Message message) {}

  /**
   * An event that an observer has thrown on.
   *
   * @param kind such as {@code Delivered}
   * @param messageId of the message that it is about, if any
   * @param observers those that have yet to take it
   */
  public record FailedEvent(
      String id,
      Instant at,
      String kind,
      @Nullable String messageId,
      List<String> observers,
      int failures) {}

  ManagedNotifier(NotifierRegistry registry, RunningNotifier running, AuditTrail audit) {
    this.audit = audit;
    this.registry = registry;
    this.running = running;
    engine = running.engine();
  }

  public String name() {
    return running.name();
  }

  /** For sending, and for asking about a message. */
  public Notifier notifier() {
    return running.sender();
  }

  /** Its state now. This never waits for the store. */
  public NotifierView view() {
    NotifierConfig definition = running.definition();
    Reading reading = engine.reading();
    String credentialProblem = running.rotationProblem().orElse(null);
    Engine fallback =
        definition
            .fallback()
            .flatMap(
                name ->
                    registry.running().stream().filter(it -> it.name().equals(name)).findFirst())
            .map(RunningNotifier::engine)
            .orElse(null);
    return new NotifierView(
        name(),
        definition.transport(),
        definition.store(),
        definition.added(),
        NotifierState.of(engine, reading, credentialProblem, fallback),
        reading.tuning().values(),
        engine.configured().values(),
        engine.chosen().threadCount(),
        definition.fixedSettings(),
        reading.paused(),
        engine.isOverflowing(),
        reading.fault(),
        credentialProblem,
        reading.queueSize(),
        reading.tuning().maxQueueSize(),
        reading.busyHandlers(),
        reading.oldestMillis(),
        priorities(reading),
        Math.round(engine.receiverMillis() * 1000) / 1000.0,
        engine.arrivalMillis(),
        reading.receivers().failing().stream().limit(MAX_ENDPOINTS).toList(),
        reading.deadLetters(),
        reading.maxDeadLetters(),
        Total.in(reading.counts()),
        engine.inherited(),
        engine.advice());
  }

  /** Changes live settings, all or none. Names and values are as a user types them. */
  public void set(Map<String, String> settings, String actor) {
    retune(
        "set",
        actor,
        () -> {
          running.definition().refuseFixed(settings.keySet());
          engine.set(settings, actor);
        });
  }

  /** Drops all live changes, so that the configured values hold again. */
  public void reset(String actor) {
    retune("reset", actor, () -> engine.reset(actor));
  }

  /**
   * Stops sending on all nodes after the current messages, until it is resumed. It still accepts.
   */
  public void pause(String actor) {
    registry.runAsApplication(() -> engine.pause(actor));
    audit.done(actor, "pause", name(), "");
  }

  public void resume(String actor) {
    registry.runAsApplication(() -> engine.resume(actor));
    audit.done(actor, "resume", name(), "");
  }

  /** Queues a short test message, and returns its id. A blank {@code to} means no recipient. */
  public String sendTest(String to, String actor) {
    String recipient = Spelling.trim(to);
    Message.Builder message =
        Message.to(recipient.isEmpty() ? List.of() : List.of(recipient)).subject("Tidings test");
    String text = "This is a test of the notifier " + name() + ".";
    // A webhook's receiver expects JSON, which is what data without text becomes.
    boolean json = running.definition().transport().equals("webhook");
    Message test =
        (json ? message.data("type", "test").data("text", text) : message.text(text)).build();
    String id = registry.asApplication(() -> running.sender().send(test));
    new NotifierLog(name()).info("test message " + id + " queued by " + actor);
    audit.done(actor, "test", name(), id);
    return id;
  }

  public Cancellation cancel(String id, String actor) {
    return audit.cancel(actor, name(), id, () -> running.sender().cancel(id));
  }

  /** The matter is not recorded, since it may name someone who is later erased. */
  public Cancellation cancelAbout(String about, String actor) {
    return audit.cancel(actor, name(), "a matter", () -> running.sender().cancelAbout(about));
  }

  /** Its dead letters, with each change and each look at content recorded. */
  public DeadLetters deadLetters(String actor) {
    return new AuditedDeadLetters(
        registry, engine.deadLetters(actor), new NotifierLog(name()), audit, actor);
  }

  /** Those that wait the longest for their next try come first. */
  public List<FailedEvent> failedEvents(int limit) {
    return registry.asApplication(() -> engine.failedEvents(limit)).stream()
        .map(
            it ->
                new FailedEvent(
                    it.id(),
                    Instant.ofEpochMilli(it.at()),
                    it.event().getClass().getSimpleName(),
                    it.event().id(),
                    it.observers(),
                    it.failures()))
        .toList();
  }

  /** Raises the failed events now, and returns how many they are. */
  public int replayEvents(String actor) {
    int count = registry.asApplication(engine::replayEvents);
    audit.done(actor, "replay", name(), count + " failed events");
    return count;
  }

  /** Deletes a failed event, and returns false if there is none. */
  public boolean discardEvent(String id, String actor) {
    boolean found = registry.asApplication(() -> engine.discardEvent(id));
    if (found) {
      audit.done(actor, "discard", name(), "event " + id);
    }
    return found;
  }

  /** As {@link RunningNotifier#inbox}. */
  public Optional<List<Received>> inbox(String actor) {
    Optional<List<Received>> inbox = running.inbox(Received::new);
    inbox
        .flatMap(all -> all.stream().findFirst())
        .ifPresent(newest -> audit.lookAtInbox(actor, name(), newest.id()));
    return inbox;
  }

  private void retune(String action, String actor, Runnable change) {
    Map<String, String> before = engine.chosen().texts();
    registry.runAsApplication(change);
    audit.done(
        actor,
        action,
        name(),
        SettingsText.changes(before, engine.chosen().texts(), (setting, value) -> value));
  }

  private static Map<Priority, NotifierView.Waiting> priorities(Reading reading) {
    Map<Priority, NotifierView.Waiting> priorities = new EnumMap<>(Priority.class);
    for (Priority priority : Priority.values()) {
      priorities.put(
          priority,
          new NotifierView.Waiting(
              reading.depths().getOrDefault(priority, 0),
              reading.oldestByPriority().getOrDefault(priority, 0L)));
    }
    return priorities;
  }
}
