package dev.tidings.bench.wide;

import static dev.tidings.bench.wide.Deployments.HELD;
import static dev.tidings.bench.wide.Deployments.INBOX;
import static dev.tidings.bench.wide.Feature.millisEach;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.History;
import dev.tidings.Message;
import dev.tidings.bench.Bench;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** What a support desk does for one customer: search, cancel and forget. */
final class Support {
  private static final int CALLS = Bench.messages(20);

  private Support() {}

  static String address(String person) {
    return person + "@example.org";
  }

  /** {@code text} gives what is typed for a person. */
  static Feature.Trial<Access> search(UnaryOperator<String> text) {
    return (access, entries) -> {
      String person = UUID.randomUUID().toString();
      deliver(access.program(), person, entries);
      return millisEach(1, () -> assertThat(access.search(text.apply(person))).isEqualTo(entries));
    };
  }

  static double cancel(Access access, int waiting) throws Exception {
    String person = UUID.randomUUID().toString();
    List<String> ids = hold(access.program(), person, waiting);
    double millis =
        millisEach(
            CALLS,
            () -> {
              for (int i = 0; i < CALLS; i++) {
                access.cancel(HELD, ids.get(i * waiting / CALLS));
              }
            });
    assertThat(access.program().cancelAbout(HELD, matter(person))).isEqualTo(waiting - CALLS);
    return millis;
  }

  static double cancelAbout(Access.Matters access, int waiting) throws Exception {
    String person = UUID.randomUUID().toString();
    hold(access.program(), person, waiting);
    return millisEach(
        1, () -> assertThat(access.cancelAbout(HELD, matter(person))).isEqualTo(waiting));
  }

  /** Half of the messages wait, and half are history. */
  static Feature.Trial<Access.Erasing> forget(boolean byAddress) {
    return (access, messages) -> {
      Program program = access.program();
      String person = UUID.randomUUID().toString();
      deliver(program, person, messages / 2);
      hold(program, person, messages / 2);
      History.Who who =
          byAddress ? History.Who.address(address(person)) : History.Who.person(person);
      double millis = millisEach(1, () -> access.forget(who));
      assertThat(program.search(person)).isZero();
      program.await(HELD, Program.Counts::queued, 0);
      return millis;
    };
  }

  static double content(Program program, int length) throws Exception {
    Message message = Message.to(address("ann")).text(Sending.text(length)).build();
    List<String> ids = program.sendMany(Deployments.KEPT, CALLS, i -> message);
    program.await(Deployments.KEPT, Program.Counts::queued, 0);
    return millisEach(
        CALLS, () -> ids.forEach(id -> assertThat(program.keptText(id)).hasSize(length)));
  }

  /** Until the job is stored. The copies go at the chore's next round. */
  static double resend(Program program, int messages) throws Exception {
    String person = UUID.randomUUID().toString();
    long delivered = program.counts(Deployments.KEPT).delivered();
    program.sendMany(Deployments.KEPT, messages, i -> message(person));
    program.await(Deployments.KEPT, Program.Counts::delivered, delivered + messages);
    double millis = millisEach(1, () -> assertThat(program.resend(person)).isEqualTo(messages));
    program.await(Deployments.KEPT, Program.Counts::delivered, delivered + 2L * messages);
    return millis;
  }

  private static void deliver(Program program, String person, int count) {
    program.sendMany(INBOX, count, i -> message(person));
    program.await(INBOX, Program.Counts::queued, 0);
  }

  private static List<String> hold(Program program, String person, int count) {
    return program.sendMany(HELD, count, i -> message(person));
  }

  private static Message message(String person) {
    return Message.to(address(person))
        .person(person)
        .about(matter(person))
        .text(Sending.text(200))
        .build();
  }

  private static String matter(String person) {
    return "account/" + person;
  }
}
