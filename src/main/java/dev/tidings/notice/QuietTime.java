package dev.tidings.notice;

import dev.tidings.Person;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.stream.Stream;

/** When a person's quiet hours let a message go, by the clock on their wall. */
public record QuietTime(Person.QuietHours hours, ZoneId zone) {

  /** The first moment from {@code time} on that is outside their quiet hours. */
  public Instant endFrom(Instant time) {
    if (!isQuiet(time)) {
      return time;
    }
    // They end when the clock reaches their end, which it may do twice, or when it jumps.
    ZoneRules rules = zone.getRules();
    Stream<Instant> jump =
        Stream.ofNullable(rules.nextTransition(time)).map(ZoneOffsetTransition::getInstant);
    Stream<Instant> ends =
        LocalDate.ofInstant(time, zone)
            .datesUntil(LocalDate.ofInstant(time, zone).plusDays(4))
            .map(day -> day.atTime(hours.until()))
            .flatMap(end -> rules.getValidOffsets(end).stream().map(end::toInstant));
    return Stream.concat(jump, ends)
        .filter(candidate -> candidate.isAfter(time) && !isQuiet(candidate))
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  private boolean isQuiet(Instant time) {
    LocalTime local = LocalTime.ofInstant(time, zone);
    boolean begun = !local.isBefore(hours.from());
    boolean unended = local.isBefore(hours.until());
    return hours.from().isBefore(hours.until()) ? begun && unended : begun || unended;
  }
}
