package dev.tidings.notice;

import dev.tidings.Person;
import dev.tidings.Priority;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns a route into one person's messages: a pure function of the settings, person and time. */
public final class Planner {
  private static final String MUTED = "muted";
  private static final String NO_ADDRESS = "no-address";
  private static final String BAD_ADDRESS = "bad-address";

  private Planner() {}

  /** One address of one step, or the step's lack of any. */
  private record Target(@Nullable String address, @Nullable String skipped) {}

  /** {@code usable} says whether a notifier could send to an address. */
  public static List<PlannedMessage> plan(
      String notice,
      NoticeSettings settings,
      Person person,
      Instant now,
      BiPredicate<String, String> usable) {
    Route route = settings.route();
    List<Route.Step> steps = route.steps();
    List<List<Target>> targets =
        steps.stream().map(it -> targets(notice, settings, person, it.notifier(), usable)).toList();
    int[] elseOf = new int[steps.size()];
    int[] afterOf = new int[steps.size()];
    List<Duration> gaps = new ArrayList<>();
    SortedSet<Duration> sentGaps = new TreeSet<>();
    int sending = 0;
    int chain = 0;
    int awaited = 0;
    for (int i = 0; i < steps.size(); i++) {
      chain = steps.get(i).otherwise() ? chain : 0;
      // With nothing before it that can arrive, a step still waits as long as the first would have.
      Duration wait = route.waitOf(i);
      gaps.add(sending == 0 ? Collections.min(List.of(wait, route.waitOf(0))) : wait);
      if (targets.get(i).stream().anyMatch(target -> target.skipped() == null)) {
        sentGaps.add(gaps.get(i));
        elseOf[i] = chain;
        afterOf[i] = wait.isZero() ? 0 : sending;
        awaited |= elseOf[i] | afterOf[i];
        chain |= 1 << i;
        sending |= 1 << i;
      }
    }
    Person.QuietHours hours = settings.priority() == Priority.URGENT ? null : person.quiet();
    QuietTime quiet = hours == null ? null : new QuietTime(hours, person.zone());
    UnaryOperator<Instant> awake = quiet == null ? UnaryOperator.identity() : quiet::endFrom;
    Instant start = awake.apply(now);
    Map<Duration, Instant> times = timesOf(sentGaps, start, awake);
    Duration expiresIn = settings.expiresIn();
    List<PlannedMessage> plan = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      Duration gap = gaps.get(i);
      Instant at = times.getOrDefault(gap, start.plus(gap));
      // What quiet hours have held back has that much longer.
      Instant expiresAt = expiresIn == null ? null : at.minus(gap).plus(expiresIn);
      for (Target it : targets.get(i)) {
        plan.add(
            new PlannedMessage(
                i,
                steps.get(i).notifier(),
                it.address(),
                it.skipped(),
                start,
                at,
                expiresAt,
                elseOf[i],
                afterOf[i],
                (awaited & 1 << i) != 0,
                quiet == null || it.skipped() != null ? null : new QuietStep(quiet, gap)));
      }
    }
    return plan;
  }

  /** When each gap is over. Quiet hours that hold one step move all later ones by as much. */
  private static Map<Duration, Instant> timesOf(
      SortedSet<Duration> gaps, Instant start, UnaryOperator<Instant> awake) {
    Map<Duration, Instant> times = new HashMap<>();
    Instant origin = start;
    for (Duration gap : gaps) {
      Instant at = awake.apply(origin.plus(gap));
      times.put(gap, at);
      origin = at.minus(gap);
    }
    return times;
  }

  private static List<Target> targets(
      String notice,
      NoticeSettings settings,
      Person person,
      String notifier,
      BiPredicate<String, String> usable) {
    List<String> addresses = person.addresses(notifier);
    if (!settings.required() && person.mutes(notice, notifier)) {
      return List.of(new Target(addresses.isEmpty() ? null : addresses.get(0), MUTED));
    } else if (addresses.isEmpty()) {
      return List.of(new Target(null, NO_ADDRESS));
    }
    return addresses.stream()
        .map(it -> new Target(it, usable.test(notifier, it) ? null : BAD_ADDRESS))
        .toList();
  }
}
