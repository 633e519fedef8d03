package dev.tidings.store;

import dev.tidings.LimitExceededException;
import dev.tidings.engine.lifecycle.Digests;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.store.AdmissionRules.Limit;
import dev.tidings.store.sql.Dialect.Locking;
import dev.tidings.store.sql.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts one call's messages towards {@code RecipientLimit}, in {@code tidings_limit}.
 *
 * <p>A limit of five is five slots for each recipient, and a message takes one that has lapsed or
 * has no row. The primary key lets only one transaction have a slot, whatever its isolation level,
 * so the limit is exact with no lock that other recipients share. The rows are narrow and have no
 * other index, since they are written in no order. Not thread-safe.
 */
final class LimitCounter {

  private static final int ROWS_A_SWEEP = 1000;

  private static final String TAKE_IF_LAPSED =
      "owner = CASE WHEN tidings_limit.lapses_at <= ? THEN ? ELSE tidings_limit.owner END,"
          + " lapses_at = CASE WHEN tidings_limit.lapses_at <= ? THEN ? ELSE tidings_limit.lapses_at END";

  private final List<LimitSlot> taken = new ArrayList<>();
  private final UnitOfWork unit;
  private final Session session;
  private final @Nullable LimitBuffer buffer;

  /** Where the next step of a sweep starts, and whether that is worth doing at once. */
  record Swept(long next, boolean goOn) {}

  LimitCounter(UnitOfWork unit) {
    this.unit = unit;
    session = unit.session;
    buffer = unit.storage.limitBuffer;
  }

  /** Counts a message for each of its recipients, or for none and returns why. */
  @Nullable LimitExceededException count(
      String notifier, String id, Set<String> recipients, List<Limit> limits) {
    int before = taken.size();
    for (String recipient : limits.isEmpty() ? Set.<String>of() : new TreeSet<>(recipients)) {
      LimitExceededException refusal =
          count(notifier, keyOf(notifier, recipient), owner(id), limits);
      if (refusal != null) {
        giveBackFrom(before);
        return refusal;
      }
    }
    return null;
  }

  /** Gives back all that this call has taken. */
  void giveBack() {
    giveBackFrom(0);
  }

  /** Gives back what a message has taken, whose transaction has rolled back. */
  void giveBack(MessageRecord message) {
    for (String recipient : message.log().get().recipients().keySet()) {
      long key = keyOf(message.labels().origin(), recipient);
      int owner = owner(message.id());
      free(live(session, key).stream().filter(it -> it.owner() == owner).toList());
    }
  }

  /**
   * Deletes the lapsed rows of one page of the table. A sweep goes on at once only while a tenth of
   * a page has lapsed, so lapsed rows stay a small part of the table, and cost little to find.
   */
  Swept sweep(long from, long time) {
    List<LimitSlot> page =
        slots(session, "recipient >= ? ORDER BY recipient LIMIT ?", from, ROWS_A_SWEEP);
    long last =
        page.size() < ROWS_A_SWEEP ? Long.MAX_VALUE : page.get(ROWS_A_SWEEP - 1).recipient();
    String where =
        "recipient BETWEEN ? AND ? AND lapses_at <= ?" + session.dialect().suffix(Locking.SKIP);
    List<LimitSlot> lapsed = slots(session, where, from, last, time);
    delete(lapsed);
    // After the last page, the sum wraps around to the first.
    return new Swept(last + 1, lapsed.size() >= ROWS_A_SWEEP / 10);
  }

  private @Nullable LimitExceededException count(
      String notifier, long recipient, int owner, List<Limit> limits) {
    List<LimitSlot> live = live(session, recipient);
    Limit longest = Collections.max(limits, Comparator.comparingLong(it -> fullUntil(it, live)));
    long wait = fullUntil(longest, live) - unit.now();
    if (wait > 0) {
      return refusal(notifier, longest, wait);
    }
    for (Limit limit : limits) {
      if (!takeAny(recipient, owner, limit, live)) {
        return refusal(notifier, limit, limit.millis());
      }
    }
    return null;
  }

  private static long fullUntil(Limit limit, List<LimitSlot> live) {
    if (live.size() < limit.count()) {
      return 0;
    }
    long[] times =
        live.stream()
            .filter(it -> it.millis() == limit.millis())
            .mapToLong(LimitSlot::lapsesAt)
            .sorted()
            .toArray();
    return times.length < limit.count() ? 0 : times[times.length - limit.count()];
  }

  /**
   * Senders start at different slots, so that they seldom wait for one another. A sender keeps its
   * lock on a slot that it has lost, so it reads again before it goes on: two that each tried the
   * slot which the other has lost would deadlock.
   */
  private boolean takeAny(long recipient, int owner, Limit limit, List<LimitSlot> live) {
    BitSet used = used(limit, live);
    for (long i = 0; i < limit.count(); i++) {
      int number = Math.floorMod(owner + i, limit.count());
      if (!used.get(number)) {
        LimitSlot slot =
            new LimitSlot(recipient, limit.millis(), number, owner, unit.now() + limit.millis());
        if (take(slot)) {
          taken.add(slot);
          return true;
        }
        used.or(used(limit, session.readLatest(it -> live(it, recipient))));
      }
    }
    return false;
  }

  private static BitSet used(Limit limit, List<LimitSlot> live) {
    BitSet used = new BitSet();
    live.stream().filter(it -> it.millis() == limit.millis()).forEach(it -> used.set(it.number()));
    return used;
  }

  private List<LimitSlot> live(Session in, long recipient) {
    List<LimitSlot> stored = slots(in, "recipient = ? AND lapses_at > ?", recipient, unit.now());
    return buffer == null
        ? stored
        : buffer.over(in, recipient, stored).stream()
            .filter(it -> it.lapsesAt() > unit.now())
            .toList();
  }

  private boolean take(LimitSlot slot) {
    if (buffer != null) {
      buffer.put(session, slot);
      return true;
    }
    String upsert =
        session
            .dialect()
            .upsert("INSERT" + LimitSlot.INTO, "recipient, millis, slot", TAKE_IF_LAPSED);
    Object[] values =
        Stream.concat(
                Stream.of(slot.values()),
                Stream.of(unit.now(), slot.owner(), unit.now(), slot.lapsesAt()))
            .toArray();
    String read =
        "SELECT owner FROM tidings_limit WHERE recipient = ? AND millis = ? AND slot = ?"
            + session.dialect().suffix(Locking.WAIT);
    Supplier<Boolean> write =
        () -> {
          session.update(upsert, values);
          return session.number(read, slot.key()).orElseThrow() == slot.owner();
        };
    return session.writeContended("The recipient's limit", write, other -> Optional.of(false));
  }

  private void giveBackFrom(int first) {
    List<LimitSlot> rest = taken.subList(first, taken.size());
    free(rest);
    rest.clear();
  }

  private void free(List<LimitSlot> slots) {
    if (buffer == null) {
      delete(slots);
    } else {
      slots.forEach(slot -> buffer.put(session, slot.freed()));
    }
  }

  private static List<LimitSlot> slots(Session session, String where, Object... values) {
    return session.list(
        "SELECT " + LimitSlot.COLUMNS + " FROM tidings_limit WHERE " + where,
        LimitSlot::read,
        values);
  }

  private void delete(List<LimitSlot> slots) {
    session
        .dialect()
        .deleteKeys(
            session,
            "tidings_limit",
            List.of("recipient", "millis", "slot"),
            slots,
            LimitSlot::key);
  }

  private long keyOf(String notifier, String recipient) {
    RowCodec codec = unit.storage.codec;
    return Terms.number(
        Digests.ofLabel(codec.queue(notifier), codec.ring().digests(recipient).get(0)));
  }

  private static int owner(String id) {
    return (int) Terms.number(Digests.ofLabel("message", id));
  }

  private static LimitExceededException refusal(String notifier, Limit limit, long waitMillis) {
    return new LimitExceededException(
        notifier,
        "RecipientLimit=" + limit.text() + " for this recipient",
        Duration.ofMillis(waitMillis));
  }
}
