package dev.tidings.testing;

import dev.tidings.Cancellation;
import dev.tidings.Fed;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.Notices;
import dev.tidings.Person;
import dev.tidings.Telling;
import dev.tidings.engine.thread.Step;
import dev.tidings.notice.NoticeSettings;
import dev.tidings.runtime.Feed;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Notices that send nothing, and record what they are told. Thread-safe.
 *
 * <p>Give a notice its {@link #route}, and a {@link TestKit} shows what a person would get. No
 * address is checked and no template is rendered, so a step's message has the notice's data.
 */
public final class RecordingNotices implements Notices {
  /** Past the longest {@code after}, and any quiet hours. */
  private static final Duration WHOLE_ROUTE = Duration.ofDays(400);

  /** The notifier of a notice with no route, and every person's address there. */
  private static final String ANYWHERE = "anywhere";

  private final Map<String, TestKit.Builder> setUps = new HashMap<>();

  /** For each notice, the paused engine that answers for its keys, replacing and cancelling. */
  private final Map<String, TestKit> queues = new HashMap<>();

  private final Map<String, Recorded> told = new LinkedHashMap<>();
  private final InstantSource clock;

  private record Recorded(Telling telling, Instant at, TestKit queue) {}

  public RecordingNotices() {
    this(InstantSource.system());
  }

  /** With the time that quiet hours go by. */
  public RecordingNotices(InstantSource clock) {
    this.clock = clock;
  }

  /** Sets a notice's {@code Route}. Throws {@link InvalidSettingException} if that is malformed. */
  public RecordingNotices route(String notice, String route) {
    return settings(notice, Map.of("Route", route));
  }

  /** Sets all of a notice's settings, by their names. */
  public synchronized RecordingNotices settings(String notice, Map<String, String> values) {
    setUps.put(notice, setUp(notice, values));
    queues.remove(notice);
    return this;
  }

  /** Every telling that was accepted, oldest first. */
  public synchronized List<Telling> told() {
    return told.values().stream().map(Recorded::telling).toList();
  }

  public synchronized boolean isCancelled(String id) {
    Recorded recorded = told.get(id);
    HistoryQuery cancelled = HistoryQuery.all().state(MessageState.CANCELLED);
    return recorded != null
        && !now(recorded.queue()).history().search(cancelled.noticeId(id)).items().isEmpty();
  }

  /**
   * Runs a notice's route to its end, and returns the messages that are attempted, each at its
   * time. None is, if the notice has been cancelled.
   *
   * @param failing the notifiers that fail at once; all others deliver
   */
  public synchronized List<Step> run(String id, String... failing) {
    Recorded recorded = told.get(id);
    if (recorded == null) {
      throw new IllegalArgumentException("No notice has the id " + id);
    }
    try (TestKit kit = kitFor(recorded.telling(), recorded.at())) {
      Stream.of(failing)
          .filter(kit.notifiers().names()::contains)
          .forEach(it -> kit.answer(it, Outcome.permanent("It fails")));
      List<Step> planned = isCancelled(id) ? List.of() : kit.notices().preview(recorded.telling());
      kit.notices().tell(recorded.telling());
      kit.advance(WHOLE_ROUTE);
      List<TestKit.Attempt> attempts = new ArrayList<>(kit.attempts());
      List<Step> steps = new ArrayList<>();
      for (Step step : planned) {
        Optional<TestKit.Attempt> made = attempts.stream().filter(it -> isAt(it, step)).findFirst();
        if (made.isPresent()) {
          attempts.remove(made.get());
          steps.add(shown(step, made.get().at(), recorded.telling()));
        }
      }
      return steps;
    }
  }

  @Override
  public synchronized Told tell(Telling telling) {
    TestKit.Builder routed = setUps.get(telling.name());
    TestKit.Builder setUp =
        routed != null ? routed : setUp(telling.name(), Map.of("Route", ANYWHERE));
    TestKit queue =
        queues.computeIfAbsent(telling.name(), any -> TestKit.paused(setUp.at(clock.instant())));
    Stream<Person> reachable =
        telling.people().stream().map(it -> Person.of(it.id()).at(ANYWHERE, ANYWHERE).build());
    Told answer =
        now(queue).notices().tell(routed != null ? telling : telling.to(reachable.toList()));
    told.putIfAbsent(answer.id(), new Recorded(telling, clock.instant(), queue));
    return answer;
  }

  /** Throws {@link IllegalStateException} if the notice has been given no route. */
  @Override
  public synchronized List<Step> preview(Telling telling) {
    try (TestKit kit = kitFor(telling, clock.instant())) {
      return kit.notices().preview(telling).stream()
          .map(it -> shown(it, it.at(), telling))
          .toList();
    }
  }

  /** It counts the messages of the notice's route, or one for each person if it had none. */
  @Override
  public synchronized Cancellation cancel(String id) {
    return cancel(it -> it.cancel(id));
  }

  @Override
  public synchronized Cancellation cancelAbout(String about) {
    return cancel(it -> it.cancelAbout(about));
  }

  @Override
  public Fed feed(Stream<Telling> tellings) {
    return Feed.oneByOne(tellings, this::tell);
  }

  @Override
  public Notices outsideTransaction() {
    return this;
  }

  /** It makes no links, and so knows no token. */
  @Override
  public Optional<Subscription> verify(String token) {
    return Optional.empty();
  }

  private Cancellation cancel(Function<Notices, Cancellation> call) {
    return told.values().stream()
        .map(Recorded::queue)
        .distinct()
        .map(it -> call.apply(now(it).notices()))
        .reduce(Cancellation.NONE, Cancellation::plus);
  }

  private TestKit now(TestKit queue) {
    queue.time.advanceTo(clock.instant());
    return queue;
  }

  private static TestKit.Builder setUp(String notice, Map<String, String> values) {
    TestKit.Builder kit = TestKit.builder().set("notifier.defaults.MaxQueueSize", "1000000");
    values.forEach((name, value) -> kit.set(NoticeSettings.prefix(notice) + name, value));
    for (String notifier : NoticeSettings.parse(notice, values).route().notifiers()) {
      kit.set("notifier." + notifier + ".Transport", "inbox");
    }
    return kit;
  }

  private TestKit kitFor(Telling telling, Instant at) {
    TestKit.Builder setUp = setUps.get(telling.name());
    if (setUp == null) {
      throw new IllegalStateException("Give the notice '" + telling.name() + "' a route first");
    }
    return TestKit.bare(setUp.at(at));
  }

  private static boolean isAt(TestKit.Attempt attempt, Step step) {
    return attempt.notifier().equals(step.notifier())
        && attempt.message().to().contains(String.valueOf(step.to()))
        && step.person().equals(attempt.message().person());
  }

  private static Step shown(Step step, Instant at, Telling telling) {
    Message made = step.message();
    Message message =
        made == null ? null : made.toBuilder().text(null).data(telling.parts().data()).build();
    return new Step(
        step.person(),
        step.notifier(),
        step.to(),
        at,
        step.onlyIfUndelivered(),
        step.skipped(),
        message);
  }
}
