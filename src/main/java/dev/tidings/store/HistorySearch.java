package dev.tidings.store;

import dev.tidings.History;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.MessageStatus;
import dev.tidings.engine.lifecycle.AttemptLog;
import dev.tidings.engine.lifecycle.Labels;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Phase;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.lifecycle.Waiting;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Searches one store's messages, whether they wait or have ended. It takes ids from the narrowest
 * index that the query allows, and holds their entries against the rest of it. So its time does not
 * grow with the history. Thread-safe.
 */
public final class HistorySearch {
  /** After this many entries that do not fit, a page ends short. */
  private static final int MAX_EXAMINED = 20_000;

  private static final int LEAST_BATCH = 200;

  private final Storage storage;

  /** A message, and where it stands. */
  private record Found(MessageRecord message, MessageState state, boolean kept, long now) {}

  HistorySearch(Storage storage) {
    this.storage = storage;
  }

  /** Any text may be given as the id. */
  public Optional<HistoryEntry> find(String id) {
    return read(id).map(HistorySearch::entryOf);
  }

  /** As {@link History#content}. */
  public Optional<Message> content(String id) {
    return storage.read(unit -> unit.kept().read(id));
  }

  /** Stores the wish to send those of these again whose content is kept, and returns how many. */
  public int resend(List<HistoryEntry> entries) {
    List<HistoryEntry> kept = entries.stream().filter(it -> it.keptUntil() != null).toList();
    storage.run(unit -> kept.forEach(it -> unit.kept().wish(it.notifier(), it.id())));
    return kept.size();
  }

  /** What an erasure would take now. It changes and locks nothing. */
  public History.Erased erasable(Selector selector) {
    return storage.read(unit -> Withdrawn.erasable(unit, selector));
  }

  /** Where a message stands, if this notifier has it or had it last. */
  Optional<MessageStatus> status(String notifier, String id) {
    return read(id)
        .filter(it -> it.message().notifier().equals(notifier))
        .map(it -> new MessageStatus(it.state(), it.message().attempts()));
  }

  /** Searches. {@code addresses} are the spellings that the query's {@code to} may be stored in. */
  public History.Page search(HistoryQuery query, Set<String> addresses) {
    Selector to = Selector.ByAddress.of(Objects.requireNonNullElse(query.to(), ""), addresses);
    Selector narrowest = addresses.isEmpty() ? narrowest(query) : to;
    List<HistoryEntry> items = new ArrayList<>();
    IdRange rest = rangeOf(query);
    for (int examined = 0, batch = query.limit() + 1; examined < MAX_EXAMINED; examined += batch) {
      IdRange range = rest;
      int max = examined == 0 ? batch : Math.max(batch, LEAST_BATCH);
      batch = max;
      List<String> ids =
          storage.read(
              unit ->
                  narrowest == null
                      ? byState(unit, query, range, max)
                      : bySelector(unit, narrowest, range, max));
      for (Found found : storage.read(unit -> read(unit, ids))) {
        HistoryEntry entry = entryOf(found);
        if (fits(query, entry) && (addresses.isEmpty() || to.picks(found.message()))) {
          items.add(entry);
        }
      }
      if (items.size() > query.limit()) {
        return new History.Page(
            List.copyOf(items.subList(0, query.limit())), items.get(query.limit() - 1).id());
      } else if (ids.size() < max) {
        return new History.Page(items, null);
      }
      rest = new IdRange(range.from(), ids.get(max - 1));
    }
    return new History.Page(items, rest.before());
  }

  /**
   * Hands over all pages of a search, the oldest page first, and nothing that is accepted later. A
   * search only goes back in time, so a first pass notes where the pages start.
   */
  public void oldestFirst(
      HistoryQuery query, Set<String> addresses, Consumer<List<HistoryEntry>> action) {
    History.Page newest = search(query, addresses);
    Deque<String> cursors = new ArrayDeque<>();
    for (String at = newest.next(); at != null; at = search(query.after(at), addresses).next()) {
      cursors.push(at);
    }
    String from = "";
    for (String cursor : cursors) {
      // More or fewer entries may fit by now.
      IdRange range = new IdRange(from, cursor);
      for (String at = cursor; at != null && at.compareTo(from) > 0; ) {
        History.Page page = search(query.after(at), addresses);
        action.accept(page.items().stream().filter(it -> range.has(it.id())).toList());
        at = page.next();
      }
      from = cursor;
    }
    action.accept(newest.items());
  }

  /** Whether an entry fits every part of a query but {@code to}, which it holds only masked. */
  public static boolean fits(HistoryQuery query, HistoryEntry entry) {
    return fits(query.person(), entry.person())
        && fits(query.about(), entry.about())
        && fits(query.noticeId(), entry.noticeId())
        && fits(query.notifier(), entry.notifier())
        && fits(query.state(), entry.state())
        && fits(query.arrival(), entry.arrival())
        && rangeOf(query).has(entry.id());
  }

  private static boolean fits(@Nullable Object wanted, @Nullable Object found) {
    return wanted == null || wanted.equals(found);
  }

  private Optional<Found> read(String id) {
    return Ids.isId(id)
        ? storage.read(unit -> read(unit, List.of(id))).stream().findFirst()
        : Optional.empty();
  }

  /**
   * Those of the ids that are known, last first. A message goes from the queue to the history and
   * never back, so reading them in that order misses none.
   */
  private List<Found> read(UnitOfWork unit, List<String> ids) {
    Map<String, Row> rows = new TreeMap<>(Comparator.reverseOrder());
    unit.find(ids).forEach(row -> rows.put(row.id(), row));
    unit.findEntries(ids.stream().filter(id -> !rows.containsKey(id)).toList())
        .forEach(row -> rows.put(row.id(), row));
    return rows.values().stream()
        .filter(row -> !row.message().isErased())
        .map(
            row ->
                new Found(
                    row.message(),
                    row.message().state(storage.claims.isClaimed(row, unit.now())),
                    unit.kept().isKept(row.message()),
                    unit.now()))
        .toList();
  }

  /** One person has few entries, while a notice or a matter may concern very many people. */
  private static @Nullable Selector narrowest(HistoryQuery query) {
    if (query.person() != null) {
      return new Selector.ByPerson(query.person());
    } else if (query.noticeId() != null) {
      return new Selector.ByNotice(query.noticeId());
    }
    return query.about() == null ? null : new Selector.ByMatter(query.about(), "");
  }

  private static List<String> bySelector(
      UnitOfWork unit, Selector selector, IdRange range, int max) {
    return IdRange.merge(
        Stream.of(unit.queue().ids(selector, range, max), unit.entryIds(selector, range, max)),
        max);
  }

  private List<String> byState(UnitOfWork unit, HistoryQuery query, IdRange range, int max) {
    MessageState state = query.state();
    Predicate<String> wanted = name -> query.notifier() == null || name.equals(query.notifier());
    List<List<String>> lists = new ArrayList<>();
    for (String notifier : unit.queue().notifiers().stream().filter(wanted).toList()) {
      // A message may count as cancelled or skipped while it is still in the queue.
      if (state != MessageState.DELIVERED
          && state != MessageState.EXPIRED
          && state != MessageState.DEAD) {
        lists.add(unit.queue().ids(notifier, false, range, max));
      }
      if (state == null || state == MessageState.DEAD) {
        lists.add(unit.queue().ids(notifier, true, range, max));
      }
    }
    List<Phase> ends =
        HistoryTable.ENDS.stream().filter(end -> state == null || end.endedAs(state)).toList();
    lists.addAll(storage.oldHistory.ids(unit.session, wanted, state, range, max));
    for (String notifier : unit.history().counts().keySet().stream().filter(wanted).toList()) {
      ends.forEach(end -> lists.add(unit.history().ids(notifier, end, range, max)));
    }
    return IdRange.merge(lists.stream(), max);
  }

  private static HistoryEntry entryOf(Found found) {
    MessageRecord message = found.message();
    Labels labels = message.labels();
    AttemptLog log = message.log().get();
    return new HistoryEntry(
        message.id(),
        message.notifier(),
        List.copyOf(log.recipients().values()),
        labels.personOrNull(),
        labels.aboutOrNull(),
        log.template(),
        found.state(),
        Ids.time(message.id()),
        message.phase().isWaiting() ? null : Instant.ofEpochMilli(message.dueAt()),
        log.attempts(),
        log.moves(),
        log.providerId(),
        log.receipts().stream().map(it -> it.shown(log)).toList(),
        log.cause(),
        log.notice(),
        labels.isOfNotice() ? labels.notice() : null,
        log.reason(),
        message.arrival(),
        found.kept() ? Instant.ofEpochMilli(log.keptUntil()) : null,
        log.resendOf(),
        Waiting.of(message, found.state(), found.now()),
        log.actions());
  }

  /** An id begins with the time of its acceptance. */
  private static IdRange rangeOf(HistoryQuery query) {
    Instant since = query.since();
    Instant until = query.until();
    String after = query.after();
    String latest = until == null ? IdRange.ALL.before() : Ids.before(until) + "~";
    return new IdRange(
        since == null ? "" : Ids.before(since),
        after == null ? latest : Collections.min(List.of(latest, Ids.comparable(after))));
  }
}
