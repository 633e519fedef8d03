package dev.tidings.runtime;

import dev.tidings.Cancellation;
import dev.tidings.Notices;
import dev.tidings.Telling;
import dev.tidings.engine.Engine;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.StagedSend;
import dev.tidings.engine.store.Admission;
import dev.tidings.engine.store.NoticeBatch;
import dev.tidings.engine.store.Staged;
import dev.tidings.engine.store.Withdrawal;
import dev.tidings.engine.thread.Step;
import dev.tidings.runtime.transaction.CallerTransaction;
import dev.tidings.store.StoredNotices;
import dev.tidings.text.Spelling;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns notices into messages, and hands those to their store in the caller's transaction. */
record ApplicationNotices(
    NoticeCatalog catalog,
    RunningNotifiers notifiers,
    StoreFactories stores,
    CallerTransaction transaction, Clock clock)
    implements Notices {
  private static final Logger LOG = Logger.getLogger(ApplicationNotices.class.getName());

  @Override
  public Told tell(Telling telling) {
    NoticeDefinition notice = catalog.get(telling.name());
    List<NoticeMessages.Made> made = make(notice, telling);
    NoticeBatch batch =
        new NoticeBatch(
            notice.name(),
            telling.parts().key(),
            made.stream().map(NoticeMessages.Made::entry).toList());
    RunningNotifier first = notifiers.get(notice.settings().route().notifiers().get(0));
    StoredNotices store = stores.of(first.definition()).notices();
    Engine engine = first.engine();
    String id =
        transaction.join(
            () -> add(engine, store, batch, slots(made)),
            () -> stage(engine, store, batch, slots(made)),
            () -> UUID.randomUUID().toString());
    Told told = new Told(Objects.requireNonNull(id), unreached(telling, made));
    if (telling.people().isEmpty()) {
      LOG.warning("Notice '" + notice.name() + "' was told to nobody, since no person was given");
    } else if (!told.unreached().isEmpty()) {
      LOG.info(
          "Notice '%s' %s reaches %d of %d people; its history says why"
              .formatted(
                  notice.name(),
                  id,
                  telling.people().size() - told.unreached().size(),
                  telling.people().size()));
    }
    return told;
  }

  @Override
  public List<Step> preview(Telling telling) {
    NoticeDefinition notice = catalog.get(telling.name());
    return make(notice, telling).stream()
        .map(
            it ->
                it.plan()
                    .shown(
                        notice.settings().route(),
                        it.person(),
                        it.isSent() ? it.envelope().message() : null))
        .toList();
  }

  @Override
  public Cancellation cancel(String id) {
    return cancel(store -> store.cancel(Spelling.trim(id)));
  }

  @Override
  public Cancellation cancelAbout(String about) {
    return cancel(store -> store.cancelAbout(Spelling.trim(about)));
  }

  private Cancellation cancel(Function<StoredNotices, Withdrawal<Cancellation>> withdrawal) {
    return stores.all().stream()
        .map(
            store ->
                transaction.withdraw(
                    withdrawal.apply(store.notices()), stores::insist, Cancellation.NONE))
        .reduce(Cancellation.NONE, Cancellation::plus);
  }

  private List<NoticeMessages.Made> make(NoticeDefinition notice, Telling telling) {
    return new NoticeMessages(
            notice, telling, name -> notifiers.get(name).preparation(), Instant.ofEpochMilli(clock.millis()))
        .make();
  }

  private NoticeSlots slots(List<NoticeMessages.Made> made) {
    return new NoticeSlots(made, name -> notifiers.get(name).engine());
  }

  private static String add(
      Engine engine, StoredNotices store, NoticeBatch batch, NoticeSlots slots) {
    Admission admission =
        admit(engine, batch, slots, () -> store.add(batch, slots.hasRoom()), it -> it);
    slots.stored(true);
    return admission.ids().get(0);
  }

  private static StagedSend<String> stage(
      Engine engine, StoredNotices store, NoticeBatch batch, NoticeSlots slots) {
    Staged<Admission> staged =
        admit(engine, batch, slots, () -> store.stage(batch, slots.hasRoom()), Staged::result);
    return new StagedSend<>(
        staged.result().ids().get(0),
        () ->
            engine.insist(
                () -> {
                  staged.commit();
                  slots.stored(true);
                }),
        () -> engine.insist(() -> settleUnsent(staged.abort(), slots)),
        () -> engine.insist(() -> settleUnsent(staged.doubt(), slots)));
  }

  /** Gives the slots back unless the store has taken new messages. A repeated key needs none. */
  private static <T> T admit(
      Engine engine,
      NoticeBatch batch,
      NoticeSlots slots,
      Supplier<@Nullable T> call,
      Function<T, Admission> admission) {
    T result = null;
    try {
      result = slots.hasRoom() || batch.key() != null ? engine.watchingStore(call) : null;
    } finally {
      if (result == null || admission.apply(result).stored() == 0) {
        slots.unused();
      }
    }
    if (result == null) {
      throw slots.refuse();
    }
    return result;
  }

  /** Slots that the store does not leave to the caller, it frees itself. */
  private static void settleUnsent(int leftToCaller, NoticeSlots slots) {
    if (leftToCaller > 0) {
      slots.unused();
    } else {
      slots.stored(false);
    }
  }

  private static List<String> unreached(Telling telling, List<NoticeMessages.Made> made) {
    Set<Integer> reached =
        made.stream()
            .filter(NoticeMessages.Made::isSent)
            .map(NoticeMessages.Made::route)
            .collect(Collectors.toSet());
    return IntStream.range(0, telling.people().size())
        .filter(it -> !reached.contains(it))
        .mapToObj(it -> telling.people().get(it).id())
        .toList();
  }
}
