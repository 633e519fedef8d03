package dev.tidings.engine.tuning;

import dev.tidings.text.Spelling;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The value of {@code DelayedSend}: the wait before each further attempt. */
public record RetrySchedule(List<Duration> waits) {

  /** The longest wait that a receiver can ask for. */
  static final Duration MAX_REQUESTED_WAIT = Duration.ofHours(1);

  static final String ALLOWED =
      "up to 100 waits of 0 to 366d, in seconds or with a unit (20, 60, 5m), or none";

  private static final int MAX_WAITS = 100;
  private static final double MAX_JITTER = 0.1;
  private static final Pattern SPACE_BEFORE_UNIT =
      Pattern.compile("(?<=\\d)\\h+(?=[a-oq-zA-OQ-Z])");
  private static final Pattern SEPARATOR = Pattern.compile("[\\h\\v]*[,;][\\h\\v]*|[\\h\\v]+");

  /** "1,000" and "1 000" could be one wait or two. */
  private static final Pattern LEADING_ZERO = Pattern.compile("0\\d.*");

  public RetrySchedule {
    waits = List.copyOf(waits);
  }

  static RetrySchedule parse(String text) {
    if (text.equalsIgnoreCase("none")) {
      return new RetrySchedule(List.of());
    }
    if (text.length() > MAX_WAITS * 30) {
      throw new IllegalArgumentException();
    }
    boolean bracketed = text.startsWith("[") && text.endsWith("]");
    String list = bracketed ? Spelling.trim(text.substring(1, text.length() - 1)) : text;
    List<Duration> waits = new ArrayList<>();
    for (String item : SEPARATOR.split(SPACE_BEFORE_UNIT.matcher(list).replaceAll(""), -1)) {
      Duration wait = Spelling.duration(item, ChronoUnit.SECONDS);
      if (LEADING_ZERO.matcher(item).matches()
          || wait.toDays() > 366
          || waits.size() == MAX_WAITS) {
        throw new IllegalArgumentException();
      }
      waits.add(wait);
    }
    return new RetrySchedule(waits);
  }

  /** Whether a message that has used this many attempts has none left. */
  public boolean isSpent(int attempts) {
    return attempts > waits.size();
  }

  /**
   * The wait after a failed attempt that was not the last.
   *
   * @param random from 0 up to 1, for the jitter
   */
  public long waitMillis(int attempts, Duration requested, double random) {
    long wait = Math.max(waits.get(attempts - 1).toMillis(), cappedMillis(requested));
    return wait + (long) (wait * MAX_JITTER * random);
  }

  /** The wait of a deferred message. It is never zero, which would spin a handler. */
  public static long deferralMillis(Duration requested) {
    return Math.max(10, cappedMillis(requested));
  }

  /** A wait that a receiver asked for, brought within what is honoured. */
  private static long cappedMillis(Duration requested) {
    Duration capped = Collections.min(List.of(requested, MAX_REQUESTED_WAIT));
    return capped.isNegative() ? 0 : capped.toMillis();
  }

  @Override
  public String toString() {
    if (waits.isEmpty()) {
      return "none";
    }
    return waits.stream()
        .map(wait -> wait.toMillisPart() == 0 ? "" + wait.toSeconds() : wait.toMillis() + "ms")
        .collect(Collectors.joining(", "));
  }
}
