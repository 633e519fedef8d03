package dev.tidings.notice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.Person;
import dev.tidings.spi.InvalidSettingException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
  private static final Instant NOON = Instant.parse("2026-06-01T12:00:00Z");
  private static final List<String> NOTIFIERS = List.of("push", "sms", "mail", "hook");

  private final Random random = new Random(14);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "push else sms, mail|push else sms, mail",
        " PUSH ,SMS  After 30 sec|push, sms after 30s",
        "push, else sms after 1.5 min|push else sms after 90s",
        "push,else sms , else mail|push else sms else mail",
        "push, push after 1h|push, push after 1h",
        "mail after 3d|mail after 72h"
      })
  void aRouteIsReadAsPeopleTypeIt(String typed, String plain) {
    assertThat(settings(typed).route()).hasToString(plain).isEqualTo(settings(plain).route());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "push,",
        "push sms",
        "else sms",
        "push else",
        "sms after",
        "after 3s",
        "sms after soon",
        "push; sms",
        "push or sms",
        "sms after 2y",
        "push, push",
        "sms after 1h, mail, sms after 60m"
      })
  void aMalformedRouteIsRefusedByItsKey(String typed) {
    assertThatThrownBy(() -> settings(typed))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining("notice.n.Route");
  }

  @Test
  void everyStepOfAnyRouteSendsOrSaysWhyNotAndWaitsOnlyForEarlierStepsThatSend() {
    for (int round = 0; round < 2000; round++) {
      NoticeSettings settings = settings(randomRoute());
      Person.Builder person =
          Person.of("ann")
              .muting(random.nextBoolean() ? "other" : pick(List.of("sms", "n.push", "n")));
      NOTIFIERS.forEach(
          it ->
              person.at(
                  it,
                  Stream.of("good", "better", "bad").filter(any -> random.nextBoolean()).toList()));
      Person ann = person.build();

      List<PlannedMessage> plan =
          Planner.plan("n", settings, ann, NOON, (notifier, address) -> !address.equals("bad"));

      List<PlannedMessage> sent = plan.stream().filter(it -> it.skipped() == null).toList();
      int sending = sent.stream().mapToInt(it -> 1 << it.step()).reduce(0, (a, b) -> a | b);
      int awaited =
          sent.stream().mapToInt(it -> it.elseOf() | it.afterOf()).reduce(0, (a, b) -> a | b);
      assertThat(plan.stream().map(PlannedMessage::step).distinct())
          .hasSameSizeAs(settings.route().steps());
      for (PlannedMessage it : sent) {
        Route.Step step = settings.route().steps().get(it.step());
        int earlier = sending & ((1 << it.step()) - 1);
        assertThat(ann.mutes("n", it.notifier())).isFalse();
        assertThat(it.address()).isIn("good", "better");
        assertThat((it.elseOf() | it.afterOf()) & ~earlier).isZero();
        assertThat(step.otherwise() || it.elseOf() == 0).isTrue();
        assertThat(it.at()).isAfterOrEqualTo(earlier == 0 ? NOON : NOON.plus(step.after()));
        assertThat(sent)
            .filteredOn(before -> (it.elseOf() & 1 << before.step()) != 0)
            .allMatch(before -> !before.at().isAfter(it.at()));
        assertThat(it.covered()).isEqualTo((awaited & 1 << it.step()) != 0);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Europe/Berlin, 2026-03-28T12:00:00Z",
    "Europe/Berlin, 2026-10-24T12:00:00Z",
    "America/Santiago, 2026-09-05T12:00:00Z",
    "America/Santiago, 2026-04-04T12:00:00Z",
    "Australia/Lord_Howe, 2026-10-03T00:00:00Z"
  })
  void quietHoursEndAtTheFirstMinuteThatTheWallClockIsOutsideThem(
      ZoneId zone, Instant dayBeforeAChange) {
    for (int round = 0; round < 400; round++) {
      int from = random.nextInt(96);
      int length = 1 + random.nextInt(95);
      Person ann = Person.of("ann").zone(zone).quiet(quarter(from), quarter(from + length)).build();
      Instant now = dayBeforeAChange.plusSeconds(300L * random.nextInt(288));

      Instant expected = now;
      while (Math.floorMod(LocalTime.ofInstant(expected, zone).toSecondOfDay() / 900 - from, 96)
          < length) {
        expected = expected.plusSeconds(300);
      }

      assertThat(new QuietTime(ann.quiet(), zone).endFrom(now)).isEqualTo(expected);
    }
  }

  @Test
  void quietHoursHoldTheWholeRouteKeepItsGapsAndCostItNoTimeButUrgencyIgnoresThem() {
    Person ann =
        Person.of("ann")
            .at("push", "t")
            .at("sms", "1")
            .zone(ZoneOffset.UTC)
            .quiet(LocalTime.of(11, 0), LocalTime.of(14, 0))
            .build();
    Map<String, String> values =
        new HashMap<>(Map.of("Route", "push, sms after 30s", "ExpiresIn", "5m"));
    Instant two = NOON.plus(Duration.ofHours(2));

    assertThat(Planner.plan("n", NoticeSettings.parse("n", values), ann, NOON, (a, b) -> true))
        .extracting(PlannedMessage::at, PlannedMessage::expiresAt)
        .containsExactly(
            tuple(two, two.plusSeconds(300)), tuple(two.plusSeconds(30), two.plusSeconds(300)));
    values.put("Priority", "urgent");
    assertThat(Planner.plan("n", NoticeSettings.parse("n", values), ann, NOON, (a, b) -> true))
        .extracting(PlannedMessage::at)
        .containsExactly(NOON, NOON.plusSeconds(30));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sms, mail after 1h|0",
        "sms else mail after 1h|0",
        "sms after 1h, mail|0",
        "push, sms after 1h else mail|1",
        "push after 1h else mail|1",
        "sms after 24h else mail|24",
        "sms after 24h, mail after 24h|24",
        "sms after 24h, mail after 48h|24"
      })
  void aMissingAddressBringsTheNextStepNoFurtherForwardThanAFailureWould(String route, int hours) {
    Person noPhone = Person.of("ann").at("push", "t").at("mail", "m").build();

    assertThat(Planner.plan("n", settings(route), noPhone, NOON, (a, b) -> true))
        .last()
        .extracting(PlannedMessage::at)
        .isEqualTo(NOON.plus(Duration.ofHours(hours)));
  }

  @Test
  void quietHoursThatBeginInMidRouteKeepTheLaterGapsAndCostNoStepItsTime() {
    Person.Builder ann =
        Person.of("ann").zone(ZoneOffset.UTC).quiet(LocalTime.of(12, 30), LocalTime.of(20, 0));
    NOTIFIERS.forEach(it -> ann.at(it, "address"));
    NoticeSettings settings =
        NoticeSettings.parse(
            "n", Map.of("Route", "push, sms after 1h else hook, mail after 2h", "ExpiresIn", "3h"));

    assertThat(Planner.plan("n", settings, ann.build(), NOON, (a, b) -> true))
        .extracting(
            it -> Duration.between(NOON, it.at()).toHours(),
            it -> Duration.between(NOON, it.expiresAt()).toHours())
        .containsExactly(tuple(0L, 3L), tuple(8L, 10L), tuple(8L, 10L), tuple(9L, 10L));
  }

  @Test
  void mutedNamesMayComeAsOneList() {
    Person ann = Person.of("ann").zone(null).muting("news, SMS; n / Push").build();

    assertThat(NOTIFIERS).filteredOn(it -> ann.mutes("n", it)).containsExactly("push", "sms");
  }

  @Test
  void aRequiredNoticeIgnoresMuting() {
    Person ann = Person.of("ann").at("sms", "1").muting("N").build();

    assertThat(Stream.of("false", "true"))
        .map(
            it ->
                Planner.plan(
                        "n",
                        NoticeSettings.parse("n", Map.of("Route", "sms", "Required", it)),
                        ann,
                        NOON,
                        (a, b) -> true)
                    .get(0)
                    .skipped())
        .containsExactly("muted", null);
  }

  private String randomRoute() {
    StringBuilder route = new StringBuilder();
    Set<String> certain = new HashSet<>();
    for (int i = random.nextInt(6); i >= 0; i--) {
      String step =
          pick(NOTIFIERS) + (random.nextInt(3) == 0 ? " after " + (1 + random.nextInt(99)) : "");
      boolean first = certain.isEmpty();
      boolean also = (first || random.nextBoolean()) && certain.add(step);
      route.append(first ? "" : also ? ", " : " else ").append(step);
    }
    return route.toString();
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static LocalTime quarter(int number) {
    return LocalTime.MIDNIGHT.plusMinutes(15L * number);
  }

  private static NoticeSettings settings(String route) {
    return NoticeSettings.parse("n", Map.of("Route", route));
  }
}
