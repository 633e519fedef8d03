package dev.tidings.manage.jmx;

import static dev.tidings.manage.jmx.JmxUser.actor;
import static dev.tidings.manage.jmx.OpenBean.PAGE;
import static dev.tidings.manage.jmx.OpenBean.given;
import static javax.management.openmbean.SimpleType.BOOLEAN;
import static javax.management.openmbean.SimpleType.INTEGER;
import static javax.management.openmbean.SimpleType.LONG;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters;
import dev.tidings.DeadLetters.CauseGroup;
import dev.tidings.DeadLetters.Job;
import dev.tidings.Message;
import dev.tidings.manage.ManagedNotifier;
import dev.tidings.text.Spelling;
import dev.tidings.text.TimeText;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A notifier's dead letters as JMX operations. A message's body is never shown. */
record DeadLetterOperations(ManagedNotifier notifier) {
  private static final String EVERY_CAUSE = "*";
  private static final Table<DeadLetter> LETTERS = letterTable("DeadLetter", it -> it);
  private static final Table<Inspected> DETAILS =
      letterTable("DeadLetterDetails", Inspected::letter)
          .column(
              "recipients",
              INTEGER,
              "How many it is for; null if unreadable",
              it -> it.message.map(message -> message.recipients().size()).orElse(null))
          .column(
              "bytes",
              INTEGER,
              "The size of its content; null if unreadable",
              it -> it.message.map(Message::size).orElse(null));
  private static final Table<CauseGroup> CAUSES =
      new Table<CauseGroup>("DeadLetterCause", "The dead letters of one cause")
          .text("cause", "Why they failed", CauseGroup::cause)
          .column("count", INTEGER, "How many they are", CauseGroup::count)
          .text("first", "When the first died, in UTC", CauseGroup::first)
          .text("last", "When the last died", CauseGroup::last);
  private static final Table<Job> JOBS =
      new Table<Job>("DeadLetterJob", "A replay or discard in the background")
          .text("action", "replay or discard", Job::action)
          .text("state", "running, finished or stopped", Job::state)
          .text("startedAt", "When it started, in UTC", Job::startedAt)
          .text("cause", "The text that a cause must hold", it -> it.filter().cause())
          .column("exact", BOOLEAN, "Whether that is the whole cause", it -> it.filter().exact())
          .text("since", "The earliest time of death", it -> it.filter().since())
          .text("until", "The latest time of death", it -> it.filter().until())
          .column("total", LONG, "The dead letters at its start", Job::total)
          .column("examined", LONG, "How many it has held against its filter", Job::examined)
          .column("done", LONG, "How many it has replayed or discarded", Job::done);

  private record Inspected(DeadLetter letter, Optional<Message> message) {}

  void declareOn(OpenBean bean) {
    bean.query(
            "listDeadLetters", "Lists up to " + PAGE + " dead letters, in the order of their ids")
        .paged()
        .rows(LETTERS, it -> letters().list(given(it.get(0)), PAGE).items());
    bean.query("inspectDeadLetter", "Shows one dead letter")
        .parameter("id", "The dead letter's id")
        .row(DETAILS, it -> inspect(it.get(0)));
    bean.query("listDeadLetterCauses", "Counts the dead letters of the 100 commonest causes")
        .rows(CAUSES, it -> letters().causes());
    bean.action(
            "replayDeadLetter",
            "Queues a dead letter again, with its id and a fresh set of attempts")
        .parameter("id", "The dead letter's id")
        .runs(it -> require(letters()::replay, it.get(0)));
    bean.action(
            "replayAllDeadLetters",
            "Replays as many as there is room for, except those in doubt, and returns how many")
        .returns(INTEGER, it -> letters().replayAll());
    bean.action("discardDeadLetter", "Deletes a dead letter")
        .parameter("id", "The dead letter's id")
        .runs(it -> require(letters()::discard, it.get(0)));
    starts(
        Job.Action.REPLAY,
        bean.action("startReplayJob", "Replays dead letters in the background, as room frees"));
    starts(
        Job.Action.DISCARD,
        bean.action("startDiscardJob", "Deletes dead letters in the background"));
    bean.query("showJob", "Shows the running job, or the last one; null if there was none")
        .returns(JOBS.type().getRowType(), it -> letters().job().map(JOBS::row).orElse(null));
    bean.action("stopJob", "Stops the job, and returns whether one was running")
        .returns(BOOLEAN, it -> letters().stopJob());
  }

  private void starts(Job.Action action, OpenBean.Declaration operation) {
    operation
        .parameter("cause", "A part of the cause, or " + EVERY_CAUSE + " for every cause")
        .parameter("since", "Empty, or the earliest time of death: 2030-01-31T09:00Z")
        .parameter("until", "Empty, or the latest time of death")
        .row(JOBS, it -> letters().start(action, filter(it)));
  }

  private DeadLetters letters() {
    return notifier.deadLetters(actor());
  }

  private Inspected inspect(String id) {
    return new Inspected(letters().find(id).orElseThrow(() -> unknown(id)), letters().message(id));
  }

  /** An empty cause does not mean all, or one stray click would discard everything. */
  private static DeadLetters.Filter filter(List<String> arguments) {
    String cause = given(arguments.get(0));
    if (cause == null) {
      throw new IllegalArgumentException(
          "Give a part of the cause, or " + EVERY_CAUSE + " for every cause");
    }
    return new DeadLetters.Filter(
        cause.equals(EVERY_CAUSE) ? null : cause,
        moment("since", arguments.get(1)),
        moment("until", arguments.get(2)));
  }

  private static @Nullable Instant moment(String name, String typed) {
    return given(typed) == null ? null : TimeText.moment(name, typed);
  }

  private static <T> Table<T> letterTable(String name, Function<T, DeadLetter> letter) {
    return new Table<T>(name, "A message that the notifier has given up on")
        .text("id", "The message's id", it -> letter.apply(it).id())
        .text("diedAt", "When it became a dead letter, in UTC", it -> letter.apply(it).diedAt())
        .column("attempts", INTEGER, "The attempts that it had", it -> letter.apply(it).attempts())
        .text("cause", "Why the last attempt failed", it -> letter.apply(it).cause())
        .column(
            "inDoubt",
            BOOLEAN,
            "Whether its sender's transaction may have rolled back",
            it -> letter.apply(it).inDoubt());
  }

  private static void require(Predicate<String> action, String id) {
    if (!action.test(id)) {
      throw unknown(id);
    }
  }

  private static IllegalArgumentException unknown(String id) {
    return new IllegalArgumentException("There is no dead letter " + Spelling.oneLine(id, 80));
  }
}
