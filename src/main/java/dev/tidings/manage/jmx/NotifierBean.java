package dev.tidings.manage.jmx;

import static dev.tidings.manage.jmx.JmxUser.actor;
import static javax.management.openmbean.SimpleType.BOOLEAN;
import static javax.management.openmbean.SimpleType.DOUBLE;
import static javax.management.openmbean.SimpleType.INTEGER;
import static javax.management.openmbean.SimpleType.LONG;
import static javax.management.openmbean.SimpleType.STRING;

import dev.tidings.NotifierEvent;
import dev.tidings.Priority;
import dev.tidings.engine.event.NotifierListener;
import dev.tidings.engine.stats.FailingEndpoint;
import dev.tidings.engine.tuning.Tuning;
import dev.tidings.manage.ManagedNotifier;
import dev.tidings.manage.ManagedNotifier.FailedEvent;
import dev.tidings.manage.NotifierView;
import dev.tidings.manage.Total;
import dev.tidings.spi.Setting;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import javax.management.AttributeChangeNotification;
import javax.management.MBeanNotificationInfo;
import javax.management.Notification;
import javax.management.ObjectName;
import javax.management.openmbean.OpenType;
import org.jspecify.annotations.Nullable;

/** {@code dev.tidings:type=Notifier}: one notifier's settings, figures and notifications. */
final class NotifierBean extends OpenBean implements NotifierListener {
  private static final String OVERFLOW = "tidings.queue.overflow";
  private static final String RECOVERED = "tidings.queue.recovered";
  private static final String LIMITED = "tidings.limit";
  private static final String DEAD = "tidings.message.dead";
  private static final Table<FailingEndpoint> ENDPOINTS =
      new Table<FailingEndpoint>("FailingEndpoint", "An endpoint whose attempts fail")
          .text("name", "Its key, or its host", FailingEndpoint::name)
          .text("since", "Its first failure, in UTC", FailingEndpoint::since)
          .text("cause", "Why the last attempt failed", FailingEndpoint::cause)
          .column("backlog", INTEGER, "The messages that wait for it", FailingEndpoint::backlog);
  private static final Table<FailedEvent> EVENTS =
      new Table<FailedEvent>("FailedEvent", "An event that an observer has thrown on")
          .text("id", "The event's id", FailedEvent::id)
          .text("at", "When it happened, in UTC", FailedEvent::at)
          .text("kind", "Such as Delivered", FailedEvent::kind)
          .text("messageId", "The message that it is about", FailedEvent::messageId)
          .text("observers", "Those that have yet to take it", FailedEvent::observers)
          .column("failures", INTEGER, "How often they have thrown", FailedEvent::failures);

  private final ObjectName name;
  private final ManagedNotifier notifier;
  private final Runnable unregister;
  private final AtomicLong sequence = new AtomicLong();

  NotifierBean(ObjectName name, ManagedNotifier notifier, Runnable unregister) {
    super(
        "A bounded queue of messages in front of one receiver",
        notification(OVERFLOW, "The queue is refusing messages; the user data is how many so far"),
        notification(RECOVERED, "It has room again; the user data is how many it refused"),
        notification(DEAD, "A message has become a dead letter; the user data is its id"),
        notification(
            LIMITED,
            "RecipientLimit or DailyLimit refuses messages, or DailyLimit is at 80%; the user data is how many so far"),
        new MBeanNotificationInfo(
            new String[] {AttributeChangeNotification.ATTRIBUTE_CHANGE},
            AttributeChangeNotification.class.getName(),
            "A live setting has changed"));
    this.name = name;
    this.notifier = notifier;
    this.unregister = unregister;
    declareSettings();
    declareState();
    declareCounts();
    declareOperations();
    new DeadLetterOperations(notifier).declareOn(this);
  }

  @Override
  public void alert(NotifierEvent event) {
    if (event instanceof NotifierEvent.Overflow overflow) {
      send(OVERFLOW, overflow.text(), overflow.refused());
    } else if (event instanceof NotifierEvent.Recovered recovered) {
      send(RECOVERED, recovered.text(), recovered.refused());
    } else if (event instanceof NotifierEvent.Dead dead) {
      String id = dead.letter().id();
      send(DEAD, "Message " + id + " is a dead letter: " + dead.letter().cause(), id);
    }
  }

  @Override
  public void limited(String text) {
    send(LIMITED, text, notifier.view().totals().getOrDefault(Total.LIMITED, 0L));
  }

  @Override
  public void retuned(Tuning before, Tuning after) {
    after.values().forEach((setting, now) -> announce(setting, before.values().get(setting), now));
  }

  @Override
  public void close() {
    unregister.run();
  }

  private void declareSettings() {
    setting(Tuning.MAX_QUEUE_SIZE, INTEGER, "The most messages held; one more is refused");
    setting(
        Tuning.TIMER_INTERVAL,
        LONG,
        "The poll period of an empty queue, and the longest wait for a window to fill, in ms");
    setting(Tuning.MESSAGE_WINDOW, INTEGER, "The messages that a handler takes at a time");
    setting(Tuning.THREAD_COUNT, INTEGER, "The handlers on this node: 1 to 64, advised 1 to 6");
    setting(
        Tuning.DELAYED_SEND,
        STRING,
        "The waits before each further attempt, in seconds (20, 60, 300), or none");
    setting(
        Tuning.RATE_LIMIT, STRING, "The most that all nodes together send (30/s, 1000/h), or none");
    setting(Tuning.AUTO_TUNE, BOOLEAN, "Whether it applies its own advice on handlers and window");
    setting(
        Tuning.RECIPIENT_LIMIT,
        STRING,
        "The most that is accepted for one recipient (5/10m, 20/d), or none");
    setting(Tuning.DAILY_LIMIT, STRING, "The most that is accepted in any 24 hours, or none");
    text("Transport", "How it sends", NotifierView::transport);
    text("Store", "embedded, memory or a DataSource's JNDI name", NotifierView::store);
    text(
        "ConfiguredSettings",
        "The live settings as they are configured, which reset goes back to",
        NotifierView::configured);
    text("FixedSettings", "All other settings, with secrets masked", NotifierView::fixedSettings);
  }

  private void declareState() {
    text("State", "How it stands, in a word such as healthy or failing", it -> it.state().kind());
    text("StateReason", "Why; empty while it is healthy", it -> it.state().why());
    shown(
        "QueueSize",
        INTEGER,
        "Messages waiting, being sent or awaiting a retry",
        NotifierView::queueSize);
    shown("BusyHandlers", INTEGER, "Handlers that have a window", NotifierView::busyHandlers);
    shown(
        "OldestMessageMillis",
        LONG,
        "How long the longest-due message has been due",
        NotifierView::oldestMillis);
    shown(
        "ReceiverMillis",
        DOUBLE,
        "The receiver's recent time for one message",
        NotifierView::receiverMillis);
    shown(
        "ArrivalMillis",
        LONG,
        "The recent time from an attempt to the report of its arrival",
        NotifierView::arrivalMillis);
    shown("DeadLettersKept", INTEGER, "Dead letters in the store now", NotifierView::deadLetters);
    shown(
        "MaxDeadLetters",
        INTEGER,
        "At this many, new messages are refused",
        NotifierView::maxDeadLetters);
    shown("Paused", BOOLEAN, "Whether sending is paused", NotifierView::paused);
    shown("Overflowing", BOOLEAN, "Whether an overflow is going on", NotifierView::overflowing);
    text(
        "Fault",
        "Why the store or the handlers are broken; empty while they work",
        NotifierView::fault);
    text(
        "CredentialProblem",
        "Why a changed secret is not in use; empty while there is none such",
        NotifierView::credentialProblem);
    text("Advice", "Why the queue fills, and what cures it", it -> it.advice().text());
    text(
        "AdvisedSettings",
        "The changes that Advice names, ready for set; empty if there are none",
        it -> it.advice().settings());
    table(
        "FailingEndpoints",
        "Up to 100 endpoints whose attempts fail on this node",
        ENDPOINTS,
        () -> notifier.view().failingEndpoints());
  }

  private void declareCounts() {
    for (Total total : Total.values()) {
      String description = total.description + ", on this node since it started";
      shown(total.attribute, LONG, description, view -> view.totals().getOrDefault(total, 0L));
    }
    for (Priority priority : Priority.values()) {
      String word = Table.shown(priority);
      String prefix = priority.name().charAt(0) + word.substring(1);
      Function<NotifierView, NotifierView.Waiting> waiting =
          view -> Objects.requireNonNull(view.priorities().get(priority));
      shown(
          prefix + "QueueSize",
          INTEGER,
          "The " + word + " messages held",
          waiting.andThen(NotifierView.Waiting::queueSize));
      shown(
          prefix + "OldestMessageMillis",
          LONG,
          "How long the longest-due " + word + " message has been due",
          waiting.andThen(NotifierView.Waiting::oldestMillis));
    }
  }

  private void declareOperations() {
    action("set", "Changes live settings, all or none. They hold across restarts until reset")
        .parameter("settings", "For example: ThreadCount=4; MessageWindow=10")
        .runs(it -> notifier.set(Assignments.parseChange(it.get(0)), actor()));
    action("reset", "Goes back to the configured settings").runs(it -> notifier.reset(actor()));
    action(
            "pause",
            "Stops sending on all nodes until resume, also across restarts. It still accepts")
        .runs(it -> notifier.pause(actor()));
    action("resume", "Ends a pause").runs(it -> notifier.resume(actor()));
    action("sendTest", "Queues a short test message, and returns its id")
        .parameter("to", "The recipient; empty for a webhook's own Url")
        .returns(STRING, it -> notifier.sendTest(it.get(0), actor()));
    action("cancel", "Cancels a message that has not been sent")
        .parameter("id", "The message's id")
        .row(NoticeOperations.CANCELLATIONS, it -> notifier.cancel(it.get(0), actor()));
    action("cancelAbout", "Cancels every unsent message of a matter")
        .parameter("about", "The matter")
        .row(NoticeOperations.CANCELLATIONS, it -> notifier.cancelAbout(it.get(0), actor()));
    query("listFailedEvents", "Lists up to " + PAGE + " events that an observer has thrown on")
        .rows(EVENTS, it -> notifier.failedEvents(PAGE));
    action("replayFailedEvents", "Raises the failed events now, and returns how many")
        .returns(INTEGER, it -> notifier.replayEvents(actor()));
    action("discardFailedEvent", "Deletes a failed event, and returns whether it was there")
        .parameter("id", "The event's id")
        .returns(BOOLEAN, it -> notifier.discardEvent(it.get(0), actor()));
  }

  private void setting(Setting<?> setting, OpenType<?> type, String description) {
    String key = setting.name();
    attribute(
        key,
        type,
        description,
        () -> Objects.requireNonNull(notifier.view().settings().get(key)),
        text -> notifier.set(Map.of(key, text), actor()));
  }

  private <T> void shown(
      String attribute, OpenType<T> type, String description, Function<NotifierView, T> part) {
    attribute(attribute, type, description, () -> part.apply(notifier.view()), null);
  }

  private void text(
      String attribute, String description, Function<NotifierView, @Nullable Object> part) {
    shown(attribute, STRING, description, view -> Table.shown(part.apply(view)));
  }

  private void announce(String setting, @Nullable Object before, Object after) {
    if (!after.equals(before)) {
      String text = setting + " changed from " + before + " to " + after;
      long number = sequence.incrementAndGet();
      String type = after.getClass().getName();
      sendNotification(
          new AttributeChangeNotification(
              name, number, System.currentTimeMillis(), text, setting, type, before, after));
    }
  }

  private void send(String type, String text, Object userData) {
    Notification notification = new Notification(type, name, sequence.incrementAndGet(), text);
    notification.setUserData(userData);
    sendNotification(notification);
  }

  private static MBeanNotificationInfo notification(String type, String description) {
    return new MBeanNotificationInfo(
        new String[] {type}, Notification.class.getName(), description);
  }
}
