package dev.tidings.runtime;

import dev.tidings.Cancellation;
import dev.tidings.Fed;
import dev.tidings.Message;
import dev.tidings.Notices;
import dev.tidings.Telling;
import dev.tidings.engine.Intake;
import dev.tidings.engine.lifecycle.Labels;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.log.SparseLog;
import dev.tidings.engine.store.Submission;
import dev.tidings.engine.thread.Platform;
import dev.tidings.engine.thread.Step;
import dev.tidings.text.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns notices into messages, and hands those to their store in the caller's transaction.
 *
 * @param unreached takes a line for each notice that does not reach all of its people
 */
record ApplicationNotices(
    NoticeCatalog catalog,
    RunningNotifiers notifiers,
    MessageStores stores,
    Platform platform,
    SparseLog unreached,
    CallerTransaction transaction)
    implements Notices {
  static final Logger LOG = Logger.getLogger(ApplicationNotices.class.getName());

  /** A feed gives a larger notice a commit of its own. */
  private static final int SMALL_BYTES = 256 << 10;

  /** A notice's messages, and the first notifier of the route that they were made for. */
  private record Routed(RunningNotifier first, Submission submission) {}

  @Override
  public Told tell(Telling telling) {
    try (HeapBudget budget = new HeapBudget()) {
      NoticeDefinition notice = catalog.get(telling.name());
      Submission submission = messages(notice, telling, budget).submission();
      RunningNotifier first = firstOf(notice);
      Intake.Answer answer =
          transaction.join(
              first.store().messages(),
              it -> first.engine().intake().add(it, submission, this::intake, Duration.ZERO),
              () -> new Intake.Answer(List.of(UUID.randomUUID().toString()), null));
      Told told = new Told(answer.orThrow().get(0), unreached(telling, submission, answer));
      int people = telling.people().size();
      if (people == 0) {
        LOG.warning("Notice '" + notice.name() + "' was told to nobody, since no person was given");
      } else if (!told.unreached().isEmpty() && answer.limited().isEmpty()) {
        unreached.warn(
            "Notice '%s' %s reaches %s of %s people; its history says why"
                .formatted(notice.name(), told.id(), people - told.unreached().size(), people));
      }
      return told;
    }
  }

  @Override
  public Fed feed(Stream<Telling> tellings) {
    return new Feed<>("notices", this::prepare, this::offer, platform.scheduler()).run(tellings);
  }

  @Override
  public List<Step> preview(Telling telling) {
    try (HeapBudget budget = new HeapBudget()) {
      return messages(catalog.get(telling.name()), telling, budget).preview();
    }
  }

  @Override
  public Cancellation cancel(String id) {
    return cancel(new Selector.ByNotice(Spelling.trim(id)));
  }

  @Override
  public Cancellation cancelAbout(String about) {
    return cancel(new Selector.ByMatter(Spelling.trim(about), Labels.NOTICES));
  }

  @Override
  public Notices outsideTransaction() {
    return new ApplicationNotices(
        catalog, notifiers, stores, platform, unreached, CallerTransaction.NONE);
  }

  @Override
  public Optional<Subscription> verify(String token) {
    return stores
        .unseal(SealedTokens.Purpose.UNSUBSCRIBE, Spelling.trim(token))
        .map(it -> new Subscription(it.get(0), it.get(1), it.get(2)));
  }

  private Feed.Item<Routed> prepare(Telling telling, HeapBudget budget) {
    NoticeDefinition notice = catalog.get(telling.name());
    Submission submission = messages(notice, telling, budget).submission();
    List<Message> messages =
        submission.entries().stream().map(it -> it.envelope().message()).toList();
    long bytes = messages.stream().mapToLong(Message::size).sum();
    boolean alone =
        messages.isEmpty() || bytes > SMALL_BYTES || messages.stream().anyMatch(Message::replaces);
    int batch =
        notice.settings().route().notifiers().stream()
            .mapToInt(it -> intake(it).feedBatch())
            .min()
            .orElse(1);
    return new Feed.Item<>(
        new Routed(firstOf(notice), submission),
        bytes,
        messages.size(),
        alone ? 0 : batch,
        notice.name());
  }

  private boolean offer(List<Routed> batch) {
    Submission all = Submission.together(batch.stream().map(Routed::submission).toList());
    RunningNotifier first = batch.get(0).first();
    return first.engine().intake().feed(first.store().messages().autoCommit(), all, this::intake)
        != null;
  }

  private Cancellation cancel(Selector selector) {
    return stores.all().stream()
        .map(OpenStore::messages)
        .map(store -> transaction.join(store, it -> it.cancel(selector), () -> Cancellation.NONE))
        .reduce(Cancellation.NONE, Cancellation::plus);
  }

  private NoticeMessages messages(NoticeDefinition notice, Telling telling, HeapBudget budget) {
    Instant now = Instant.ofEpochMilli(platform.clock().millis());
    return new NoticeMessages(notice, telling, notifiers, now, budget);
  }

  private RunningNotifier firstOf(NoticeDefinition notice) {
    return notifiers.get(notice.settings().route().notifiers().get(0));
  }

  private Intake intake(String notifier) {
    return notifiers.get(notifier).engine().intake();
  }

  private static List<String> unreached(
      Telling telling, Submission submission, Intake.Answer answer) {
    int[] going = new int[telling.people().size()];
    submission.entries().stream()
        .filter(it -> it.step().skipped() == null)
        .forEach(it -> going[it.step().route()]++);
    answer.limited().forEach(it -> going[it.step().route()]--);
    return IntStream.range(0, going.length)
        .filter(it -> going[it] == 0)
        .mapToObj(it -> telling.people().get(it).id())
        .toList();
  }
}
