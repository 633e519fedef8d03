package dev.tidings.store;

import dev.tidings.engine.thread.Clock;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;

/**
 * Makes ids: 26 characters of base 32, of the time, a random part for this process and a counter.
 * They sort by time, and within a process as they were made. Thread-safe.
 */
final class Ids {
  private static final int TIME = 9;
  private static final int PREFIX = 16;
  private static final int LENGTH = 26;
  private static final String DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";

  /** A clock that goes back by less than this is waited for, so that ids stay in order. */
  private static final long JITTER_MILLIS = 2000;

  private final String random = digits(new SecureRandom().nextLong(), PREFIX - TIME);
  private final Clock clock;
  private long lastMillis;
  private long counter;

  Ids(Clock clock) {
    this.clock = clock;
  }

  synchronized String next() {
    long now = clock.millis();
    lastMillis = now < lastMillis - JITTER_MILLIS ? now : Math.max(now, lastMillis);
    return digits(lastMillis, TIME) + random + digits(counter++, LENGTH - PREFIX);
  }

  /** Whether this process has made it. */
  boolean made(String id) {
    return id.startsWith(random, TIME);
  }

  static boolean isId(String text) {
    return text.length() == LENGTH && text.chars().allMatch(c -> DIGITS.indexOf(c) >= 0);
  }

  /** The text, if it is an id. Any other has no row, and may be one that a database refuses. */
  static List<String> ifId(String text) {
    return isId(text) ? List.of(text) : List.of();
  }

  /** A text that sorts among ids just as this one does, and that every database takes. */
  static String comparable(String text) {
    StringBuilder safe = new StringBuilder();
    text.chars().limit(LENGTH).forEach(c -> safe.append((char) Math.max('!', Math.min(c, '~'))));
    return safe.toString();
  }

  /** When an id was made. In format 1 that was when its notifier started. */
  static Instant time(String id) {
    return Instant.ofEpochMilli(millis(id));
  }

  /** The same for any text: the time at which it would sort among the ids. */
  static long millis(String text) {
    long millis = 0;
    int i = 0;
    for (; i < Math.min(TIME, text.length()); i++) {
      int digit = DIGITS.indexOf(text.charAt(i));
      if (digit < 0) {
        char foreign = text.charAt(i);
        long lower = DIGITS.chars().filter(it -> it < foreign).count();
        return ((millis << 5) + lower) << (5 * (TIME - 1 - i));
      }
      millis = millis << 5 | digit;
    }
    return millis << (5 * (TIME - i));
  }

  /** A text that sorts before the ids of this millisecond, and after all earlier ones. */
  static String before(Instant time) {
    long last = (1L << (5 * TIME)) - 1;
    boolean tooLate = time.isAfter(Instant.ofEpochMilli(last));
    return digits(tooLate ? last : time.isBefore(Instant.EPOCH) ? 0 : time.toEpochMilli(), TIME);
  }

  /** The id whose counter is one more than this one's. */
  static String following(String id) {
    return id.substring(0, PREFIX) + digits(number(id.substring(PREFIX)) + 1, LENGTH - PREFIX);
  }

  private static long number(String digits) {
    return digits.chars().asLongStream().reduce(0, (sum, c) -> sum << 5 | DIGITS.indexOf((int) c));
  }

  private static String digits(long value, int length) {
    char[] digits = new char[length];
    long rest = value;
    for (int i = length - 1; i >= 0; i--) {
      digits[i] = DIGITS.charAt((int) rest & 31);
      rest >>>= 5;
    }
    return new String(digits);
  }
}
