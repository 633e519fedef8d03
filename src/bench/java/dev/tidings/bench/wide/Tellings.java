package dev.tidings.bench.wide;

import static dev.tidings.bench.wide.Deployments.HELD;
import static dev.tidings.bench.wide.Deployments.INBOX;
import static dev.tidings.bench.wide.Feature.millisEach;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Person;
import dev.tidings.bench.Bench;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A notice with two steps, of which the second waits. */
final class Tellings {
  static final String NOTICE = "approve";
  static final String TEMPLATE = "Approve the payment to {{payee}}.";
  static final Map<String, String> DATA = Map.of("payee", "Acme");
  static final String PHONE = "+1 (202) 555-0100";

  private Tellings() {}

  static double toOne(Program program, int devices) throws Exception {
    int calls = Bench.messages(100);
    return tell(program, Stream.generate(() -> people(1, devices)).limit(calls).toList(), devices);
  }

  static double toMany(Program program, int people) throws Exception {
    return tell(program, List.of(people(people, 1)), 1);
  }

  static double preview(Access access, int letters) throws Exception {

    int calls = Bench.messages(20);
    return millisEach(
        calls,
        () -> {
          for (int i = 0; i < calls; i++) {
            // Each differs, so that no earlier answer can pass for it.
            String payee = (i + "x".repeat(letters)).substring(0, letters);
            assertThat(access.preview(payee)).contains("Approve the payment to " + payee + ".");
          }
        });
  }

  static double cancel(Access access, int count) throws Exception {
    Program program = access.program();
    List<Person> people = people(count, 0);
    String id = program.tell(people);
    assertThat(program.counts(HELD).queued()).isEqualTo(count);
    double millis = millisEach(1, () -> access.cancelNotice(id, people.get(0).id()));
    program.await(HELD, Program.Counts::queued, 0);
    return millis;
  }

  /** Times the calls alone, which is what the caller waits for. */
  private static double tell(Program program, List<List<Person>> calls, int devices)
      throws Exception {
    int people = calls.size() * calls.get(0).size();
    long delivered = program.counts(INBOX).delivered() + (long) people * devices;
    List<String> ids = new ArrayList<>();
    double millis =
        millisEach(calls.size(), () -> calls.forEach(told -> ids.add(program.tell(told))));
    program.await(INBOX, Program.Counts::delivered, delivered);
    assertThat(program.counts(HELD).queued()).isEqualTo(people);
    for (String id : ids) {
      program.cancelNotice(id, "");
    }
    return millis;
  }

  private static List<Person> people(int count, int devices) {
    return Stream.generate(() -> UUID.randomUUID().toString())
        .limit(count)
        .map(
            id ->
                Person.of(id)
                    .at(INBOX, IntStream.range(0, devices).mapToObj(i -> i + ":" + id).toList())
                    .at(HELD, Support.address(id))
                    .build())
        .toList();
  }
}
