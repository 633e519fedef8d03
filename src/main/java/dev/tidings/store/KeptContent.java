package dev.tidings.store;

import dev.tidings.Message;
import dev.tidings.engine.lifecycle.AttemptLog;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Transition;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.Resend;
import dev.tidings.engine.store.UnreadableMessageException;
import dev.tidings.store.codec.EnvelopeForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The content that stays with an entry under {@code KeepContent}, and the wishes to send it again.
 * The content is in {@code tidings_body}. One counter lapses when it must go, and another notes a
 * wish, so neither holds anything personal.
 */
record KeptContent(UnitOfWork unit) {
  /** Its number among the contents of its id, of which the message's own is 0. */
  static final int NUMBER = 1;

  static final String LAPSES = "kept";

  private static final String WISHES = "resend";
  private static final int BYTES_A_BATCH = 1 << 20;

  /** What to keep of a message that is about to leave the queue; null for nothing. */
  @Nullable Envelope toKeep(Row row, Transition change) {
    if (!isKept(change.after())) {
      return null;
    }
    UnaryOperator<Message> rewrite = change.rewrite();
    return readable(() -> unit.contents().read(row))
        .map(
            it ->
                new Envelope(
                    rewrite == null ? it.message() : rewrite.apply(it.message()), Map.of()))
        .orElse(null);
  }

  void keep(MessageRecord message, Envelope content) {
    write(message.id(), content);
    unit.counters().add(LAPSES, message.id(), 1, message.log().get().keptUntil());
  }

  /** Changes what an entry keeps, also if its time is up. */
  void rewrite(String id, UnaryOperator<Message> change) {
    Optional<Envelope> old = stored(id);
    unit.contents().delete(id, NUMBER);
    old.ifPresent(it -> write(id, new Envelope(change.apply(it.message()), Map.of())));
  }

  /** The content as it was sent, while it is kept. */
  Optional<Message> read(String id) {
    return find(id).flatMap(this::read);
  }

  boolean isKept(MessageRecord message) {
    return !message.isErased() && message.log().get().keptUntil() > unit.now();
  }

  void wish(String notifier, String id) {
    unit.counters().add(WISHES, notifier + "/" + id, 1, MessageRecord.NEVER);
  }

  /** A notifier's first wishes, in the order of their messages. */
  List<Resend> wishes(String notifier, int max) {
    List<Resend> wishes = new ArrayList<>();
    long bytes = 0;
    for (CounterTable.Addend wish : unit.counters().first(WISHES, notifier + "/", max)) {
      Envelope copy =
          find(wish.lastWord())
              .flatMap(row -> read(row).map(it -> copyOf(row.message(), it, wish.id())))
              .orElse(null);
      wishes.add(new Resend(wish.id(), wish.lastWord(), copy));
      bytes += copy == null ? 0 : copy.message().size();
      if (bytes > BYTES_A_BATCH) {
        break;
      }
    }
    return wishes;
  }

  void fulfilled(String notifier, List<Resend> wishes) {
    wishes.forEach(it -> unit.counters().delete(WISHES, notifier + "/" + it.id(), it.order()));
  }

  /** It goes at once, and neither waits for the later messages of its matter nor replaces them. */
  private static Envelope copyOf(MessageRecord first, Message it, String wish) {
    Message.Builder copy =
        ContentTable.withoutShared(it).subject(it.subject()).text(it.text()).html(it.html());
    copy.data(it.data()).payload(it.payload()).notBefore(null).key("tidings-resend/" + wish);
    it.attachments().forEach(copy::attach);
    AttemptLog log = first.log().get();
    return new Envelope(
        copy.build(),
        Map.of(),
        log.template(),
        Objects.requireNonNullElse(log.resendOf(), first.id()));
  }

  private Optional<Row> find(String id) {
    List<String> ids = Ids.ifId(id);
    return unit.find(ids).stream().findFirst().or(() -> unit.findEntries(ids).stream().findFirst());
  }

  /** It may have ended since its row was read. */
  private Optional<Message> read(Row row) {
    if (!isKept(row.message())) {
      return Optional.empty();
    }
    return stored(row.id())
        .or(() -> readable(() -> unit.contents().read(row)))
        .or(() -> stored(row.id()))
        .map(Envelope::message);
  }

  private Optional<Envelope> stored(String id) {
    return readable(
        () ->
            unit.storage
                .codec
                .ring()
                .read(EnvelopeForm.ENVELOPE, id, unit.contents().body(id, NUMBER)));
  }

  private void write(String id, Envelope content) {
    unit.contents()
        .insert(id, NUMBER, unit.storage.codec.ring().write(EnvelopeForm.ENVELOPE, id, content));
  }

  private static Optional<Envelope> readable(Supplier<Envelope> read) {
    try {
      return Optional.of(read.get());
    } catch (UnreadableMessageException e) {
      return Optional.empty();
    }
  }
}
