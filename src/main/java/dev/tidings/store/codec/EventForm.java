package dev.tidings.store.codec;

import dev.tidings.Arrival;
import dev.tidings.DeadLetter;
import dev.tidings.NotifierEvent;
import dev.tidings.NotifierEvent.Cancelled;
import dev.tidings.NotifierEvent.Dead;
import dev.tidings.NotifierEvent.Delivered;
import dev.tidings.NotifierEvent.Expired;
import dev.tidings.NotifierEvent.Overflow;
import dev.tidings.NotifierEvent.Receipt;
import dev.tidings.NotifierEvent.RecipientRejected;
import dev.tidings.NotifierEvent.Recovered;
import dev.tidings.NotifierEvent.Reply;
import dev.tidings.engine.store.PendingReceipt;
import dev.tidings.engine.store.StoredEvent;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The stored form of an event: a field for its kind, with its parts in a fixed order. */
public enum EventForm implements Form<StoredEvent> {
  EVENT;

  private static final int HEAD = 1;
  private static final int DELIVERED = 2;
  private static final int EXPIRED = 3;
  private static final int CANCELLED = 4;
  private static final int DEAD = 5;
  private static final int OVERFLOW = 6;
  private static final int RECOVERED = 7;
  private static final int REJECTED = 8;
  private static final int RECEIPT_OF_FORMAT_2 = 9;
  private static final int REPLY = 10;
  private static final int RECEIPT = 11;

  /** Follows a receipt that has yet to find its message. */
  private static final int PENDING = 12;

  @Override
  public void write(StoredEvent stored, FrameWriter out) {
    NotifierEvent event = stored.event();
    PendingReceipt pending = stored.receipt();
    out.group(
        HEAD,
        it -> {
          it.text(stored.id())
              .number(stored.at())
              .value(pending == null ? List.of() : pending.keys())
              .value(stored.observers());
          it.number(stored.failures())
              .text(event.notifier())
              .value(event.person())
              .value(event.about());
        });
    if (event instanceof Delivered e) {
      out.group(DELIVERED, it -> it.text(e.id()).number(e.attempts()));
    } else if (event instanceof Expired e) {
      out.field(EXPIRED, e.id());
    } else if (event instanceof Cancelled e) {
      out.field(CANCELLED, e.id());
    } else if (event instanceof Dead e) {
      DeadLetter d = e.letter();
      out.group(
          DEAD,
          it ->
              it.text(d.id())
                  .time(d.diedAt())
                  .number(d.attempts())
                  .text(d.cause())
                  .value(d.inDoubt()));
    } else if (event instanceof Overflow e) {
      out.group(OVERFLOW, it -> it.number(e.maxQueueSize()).number(e.refused()).text(e.text()));
    } else if (event instanceof Recovered e) {
      out.group(RECOVERED, it -> it.number(e.refused()).text(e.text()));
    } else if (event instanceof RecipientRejected e) {
      String since = Objects.toString(e.since(), null);
      out.group(
          REJECTED,
          it -> it.text(e.id()).text(e.recipient()).value(e.gone()).text(e.cause()).value(since));
    } else if (event instanceof Receipt e) {
      out.group(
          RECEIPT,
          it ->
              it.value(e.id())
                  .text(e.providerId())
                  .text(e.arrival().name())
                  .text(e.status())
                  .number(e.part())
                  .number(e.parts())
                  .value(e.recipient()));
    } else {
      Reply e = (Reply) event;
      out.group(REPLY, it -> it.text(e.from()).text(e.to()).text(e.text()));
    }
    if (pending != null) {
      out.group(
          PENDING,
          it ->
              it.value(pending.arrival().id())
                  .value(pending.arrival().gone())
                  .value(pending.ownAttempt()));
    }
  }

  @Override
  public StoredEvent read(FrameReader in) {
    in.nextField();
    String id = in.text();
    long at = in.number();
    List<String> keys = in.texts();
    List<String> observers = in.texts();
    int failures = in.integer();
    NotifierEvent event = event(in, in.text(), in.textOrNull(), in.textOrNull());
    PendingReceipt pending = null;
    if (event instanceof Receipt it) {
      // Format 2 marked one only by its keys.
      boolean marked = in.nextField();
      String message = marked ? in.textOrNull() : null;
      Arrival arrival =
          new Arrival(
              message,
              message != null && it.providerId().isEmpty() ? null : it.providerId(),
              it.arrival(),
              it.status(),
              it.recipient(),
              marked && in.flag());
      pending =
          marked || !keys.isEmpty()
              ? new PendingReceipt(arrival, keys, !marked || in.flag())
              : null;
    }
    return new StoredEvent(id, event, at, pending, observers, failures);
  }

  private static NotifierEvent event(
      FrameReader in, String notifier, @Nullable String person, @Nullable String about) {
    in.nextField();
    return switch (in.fieldTag()) {
      case DELIVERED -> new Delivered(notifier, in.text(), in.integer(), person, about);
      case EXPIRED -> new Expired(notifier, in.text(), person, about);
      case CANCELLED -> new Cancelled(notifier, in.text(), person, about);
      case DEAD ->
          new Dead(
              notifier,
              new DeadLetter(in.text(), in.time(), in.integer(), in.text(), in.flag()),
              person,
              about);
      case OVERFLOW -> new Overflow(notifier, in.integer(), in.number(), in.text());
      case RECOVERED -> new Recovered(notifier, in.number(), in.text());
      case REJECTED ->
          new RecipientRejected(
              notifier, in.text(), in.text(), in.flag(), in.text(), timeOrNull(in), person, about);
      case RECEIPT ->
          new Receipt(
              notifier,
              in.textOrNull(),
              in.text(),
              Arrival.State.valueOf(in.text()),
              in.text(),
              in.integer(),
              in.integer(),
              in.textOrNull(),
              person,
              about);
      case RECEIPT_OF_FORMAT_2 ->
          new Receipt(
              notifier,
              in.textOrNull(),
              in.text(),
              in.flag() ? Arrival.State.ARRIVED : Arrival.State.FAILED,
              in.text(),
              in.integer(),
              in.integer(),
              null,
              person,
              about);
      case REPLY -> new Reply(notifier, in.text(), in.text(), in.text());
      default -> throw new IllegalArgumentException("Unknown kind of event");
    };
  }

  private static @Nullable Instant timeOrNull(FrameReader in) {
    String text = in.textOrNull();
    return text == null ? null : Instant.parse(text);
  }
}
