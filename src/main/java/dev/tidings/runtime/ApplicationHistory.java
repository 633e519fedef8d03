package dev.tidings.runtime;

import dev.tidings.History;
import dev.tidings.HistoryEntry;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.store.Transaction;
import dev.tidings.store.HistorySearch;
import dev.tidings.text.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The history of all of an application's stores, as one. */
record ApplicationHistory(
    Supplier<List<OpenStore>> stores,
    Supplier<List<RunningNotifier>> notifiers,
    CallerTransaction transaction)
    implements History {
  private static final int RESEND_BATCH = 500;

  @Override
  public Page search(HistoryQuery query) {
    Set<String> addresses = spellings(query.to());
    List<Page> pages = new ArrayList<>();
    List<StoreUnavailableException> failures = new ArrayList<>();
    for (OpenStore store : stores.get()) {
      try {
        pages.add(store.history().search(query, addresses));
      } catch (StoreUnavailableException e) {
        failures.add(e);
        pages.add(new Page(List.of(), null, List.of(store.name())));
      }
    }
    if (!failures.isEmpty() && failures.size() == pages.size()) {
      throw failures.get(0);
    }
    return HistoryPages.merge(pages, query.limit());
  }

  @Override
  public Optional<HistoryEntry> find(String id) {
    return first(store -> store.find(Spelling.trim(id)));
  }

  @Override
  public Optional<Message> content(String id) {
    return first(store -> store.content(Spelling.trim(id)));
  }

  @Override
  public boolean resend(String id) {
    return first(it -> it.find(Spelling.trim(id)).map(entry -> it.resend(List.of(entry)) > 0))
        .orElse(false);
  }

  @Override
  public Resent resend(HistoryQuery query) {
    Set<String> addresses = spellings(query.to());
    AtomicInteger messages = new AtomicInteger();
    AtomicInteger found = new AtomicInteger();
    Set<String> resent = new HashSet<>();
    for (OpenStore store : stores.get()) {
      HistorySearch history = store.history();
      // The first copies go while the rest of the job is still being stored.
      history.oldestFirst(
          query.limit(RESEND_BATCH),
          addresses,
          page -> {
            List<HistoryEntry> entries = withoutRepeats(page, resent);
            messages.addAndGet(history.resend(entries));
            found.addAndGet(entries.size());
          });
    }
    return new Resent(messages.get(), found.get() - messages.get());
  }

  @Override
  public Erased forget(Who who) {
    Selector selector = selectorOf(who);
    return stores.get().stream()
        .map(OpenStore::messages)
        .map(store -> transaction.join(store, it -> forget(it, selector), () -> Erased.NOTHING))
        .reduce(Erased.NOTHING, Erased::plus);
  }

  /** What {@link #forget} would erase now. */
  Erased erasable(Who who) {
    Selector selector = selectorOf(who);
    return stores.get().stream()
        .map(store -> store.history().erasable(selector))
        .reduce(Erased.NOTHING, Erased::plus);
  }

  private Erased forget(Transaction calls, Selector selector) {
    Erased erased = calls.forget(selector);
    calls.unlessRolledBack(
        () -> notifiers.get().forEach(it -> it.eraseFromInbox(selector::picksCopy)));
    return erased;
  }

  /** Stores that are known to be down are asked last, since they may be slow to say so. */
  private <T> Optional<T> first(Function<HistorySearch, Optional<T>> question) {
    List<OpenStore> down =
        notifiers.get().stream()
            .filter(notifier -> notifier.engine().fault() != null)
            .map(RunningNotifier::store)
            .toList();
    return OpenStore.firstAnswer(
        stores.get().stream().sorted(Comparator.comparing(down::contains)).toList(),
        store -> question.apply(store.history()));
  }

  /** A message and its earlier copies count as one. {@code resent} has the first id of each. */
  private static List<HistoryEntry> withoutRepeats(List<HistoryEntry> page, Set<String> resent) {
    List<HistoryEntry> distinct = new ArrayList<>();
    for (HistoryEntry entry :
        page.stream().sorted(Comparator.comparing(HistoryEntry::id)).toList()) {
      String first = Objects.requireNonNullElse(entry.resendOf(), entry.id());
      if (entry.keptUntil() == null ? !resent.contains(first) : resent.add(first)) {
        distinct.add(entry);
      }
    }
    return distinct;
  }

  private Selector selectorOf(Who who) {
    String person = who.person();
    return person != null
        ? new Selector.ByPerson(Spelling.trim(person))
        : Selector.ByAddress.of(Objects.requireNonNull(who.address()), spellings(who.address()));
  }

  /** The address as typed, and as each transport would store it, such as with its country code. */
  private Set<String> spellings(@Nullable String typed) {
    if (typed == null) {
      return Set.of();
    }
    Set<String> spellings = new HashSet<>(Set.of(typed));
    notifiers.get().forEach(notifier -> spellings.addAll(notifier.engine().spellingsOf(typed)));
    return spellings;
  }
}
