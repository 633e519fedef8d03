package dev.tidings.bench.wide;

import static java.util.Objects.requireNonNull;

import com.sun.management.ThreadMXBean;
import dev.tidings.Arrival;
import dev.tidings.DeadLetters;
import dev.tidings.History;
import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.Person;
import dev.tidings.Telling;
import dev.tidings.engine.Engine;
import dev.tidings.engine.stats.Counts;
import dev.tidings.manage.Administration;
import dev.tidings.manage.NotifierView;
import dev.tidings.manage.Total;
import dev.tidings.runtime.NotifierRegistry;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;

/** The application in this JVM, through the API that it injects. */
record JavaAccess(NotifierRegistry registry) implements Program {
  private static final String ACTOR = "benchmark";

  @Override
  public String name() {
    return "java";
  }

  @Override
  public String send(String notifier, Message message) {
    return registry.get(notifier).send(message);
  }

  @Override
  public List<String> sendAll(String notifier, List<Message> messages) {
    return registry.get(notifier).sendAll(messages);
  }

  @Override
  public String tell(List<Person> people) {
    return registry.notices().tell(Telling.of(Tellings.NOTICE, Tellings.DATA).to(people)).id();
  }

  @Override
  public void report(String notifier, List<Arrival> arrivals) {
    registry.get(notifier).report(arrivals);
  }

  @Override
  public int search(String text) {
    HistoryQuery query =
        text.contains("@") ? HistoryQuery.all().to(text) : HistoryQuery.all().person(text);
    int found = 0;
    History.Page page = new History.Page(List.of(), null);
    do {
      page = registry.history().search(query.after(page.next()));
      found += page.items().size();
    } while (page.next() != null);
    return found;
  }

  @Override
  public void cancel(String notifier, String id) {
    registry.get(notifier).cancel(id);
  }

  @Override
  public int cancelAbout(String notifier, String about) {
    return registry.get(notifier).cancelAbout(about).cancelled();
  }

  @Override
  public void cancelNotice(String id, String person) {
    registry.notices().cancel(id);
  }

  @Override
  public String preview(String payee) {
    Person person = Person.of("preview").at(Deployments.INBOX, Tellings.PHONE).build();
    Telling telling = Telling.of(Tellings.NOTICE, Map.of("payee", payee)).to(person);
    return requireNonNull(
        requireNonNull(registry.notices().preview(telling).get(0).message()).text());
  }

  @Override
  public void forget(History.Who who) {
    registry.history().forget(who);
  }

  @Override
  public int commonestCause(String notifier) {
    return registry.get(notifier).deadLetters().causes().get(0).count();
  }

  @Override
  public void startReplay(String notifier) {
    registry
        .get(notifier)
        .deadLetters()
        .start(DeadLetters.Job.Action.REPLAY, DeadLetters.Filter.ALL);
  }

  @Override
  public String keptText(String id) {
    return requireNonNull(registry.history().content(id).orElseThrow().text());
  }

  @Override
  public int resend(String person) {
    return registry.history().resend(HistoryQuery.all().person(person)).messages();
  }

  @Override
  public Counts counts(String notifier) {
    NotifierView view = new Administration(registry).notifier(notifier).view();
    return new Counts(
        view.queueSize(),
        view.deadLetters(),
        view.totals().getOrDefault(Total.DELIVERED, 0L),
        view.totals().getOrDefault(Total.ARRIVED, 0L));
  }

  @Override
  public void setPaused(String notifier, boolean paused) {
    Engine engine = registry.running(notifier).engine();
    if (paused) {
      engine.pause(ACTOR);
    } else {
      engine.resume(ACTOR);
    }
  }

  @Override
  public void add(String notifier, Map<String, String> settings) {
    registry.add(notifier, settings, ACTOR);
  }

  @Override
  public void remove(String notifier) {
    registry.remove(notifier, ACTOR);
  }

  @Override
  public ThreadMXBean threads() {
    return ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
  }
}
