package dev.tidings.text;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads times as programs and people write them. Each refusal is an {@link
 * IllegalArgumentException}.
 */
public final class TimeText {

  /** Seconds or milliseconds since 1970. From 2001 to 2286 the number of digits tells which. */
  private static final Pattern EPOCH = Pattern.compile("\\d{10}(\\.\\d{1,9})?|\\d{13}");

  private static final Pattern SPACE = Pattern.compile("\\h");
  private static final int MAX_LENGTH = 100;

  /** ISO 8601, and what SQL, Python, Ruby and Java print. */
  private static final DateTimeFormatter YEAR_FIRST =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendPattern("['T'][ ]")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendPattern("[ ]")
          .parseLenient()
          .appendOffset("+HH", "Z")
          .parseStrict()
          .appendPattern("['['VV']']")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private static final Pattern ENDS_IN_UTC = Pattern.compile("(?i)(UTC|GMT)$");

  private static final DateTimeFormatter TIME_OF_DAY =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("[h[:mm[:ss]][ ]a][H[:mm[:ss]]]")
          .toFormatter(Locale.ENGLISH);

  private static final List<DateTimeFormatter> FORMS =
      List.of(
          YEAR_FIRST,
          DateTimeFormatter.ISO_LOCAL_TIME,
          TIME_OF_DAY,
          DateTimeFormatter.RFC_1123_DATE_TIME.withResolverStyle(ResolverStyle.STRICT));

  private TimeText() {}

  /**
   * A {@link ZonedDateTime}, {@link LocalDateTime}, {@link LocalDate} or {@link LocalTime},
   * whichever says all that the text does. Empty if it is none of them, or could be read two ways.
   */
  public static Optional<TemporalAccessor> read(String typed) {
    String text = plain(typed);
    if (EPOCH.matcher(text).matches()) {
      BigDecimal number = new BigDecimal(text);
      boolean inSeconds = number.precision() - number.scale() <= 10;
      return Optional.of(
          Instant.ofEpochMilli(inSeconds ? millis(number) : number.longValue())
              .atZone(ZoneOffset.UTC));
    }
    String iso = ENDS_IN_UTC.matcher(text).replaceFirst("Z");
    // A lone number is an hour only where nothing but a time of day can stand.
    return text.chars().allMatch(Character::isDigit)
        ? Optional.empty()
        : FORMS.stream()
            .flatMap(form -> parse(form.equals(YEAR_FIRST) ? iso : text, form).stream())
            .findFirst();
  }

  /** A moment. One with no zone is refused, since the caller's may not be the server's. */
  public static Instant moment(String field, String typed) {
    if (read(typed).orElse(null) instanceof ZonedDateTime moment) {
      return moment.toInstant();
    }
    throw new IllegalArgumentException(
        field
            + " must be a date and time with a zone, year first (2030-01-31T09:00:00Z,"
            + " 2030-01-31 09:00 +01:00), or seconds since 1970");
  }

  /** {@code 22:00}, {@code 8}, {@code 22.30} or {@code 10 pm}. */
  public static LocalTime timeOfDay(String field, String typed) {
    try {
      return LocalTime.parse(plain(typed).replace('.', ':'), TIME_OF_DAY);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(field + " must be a time of day, such as 22:00");
    }
  }

  /** A region in any letter case, or an offset. */
  public static ZoneId zone(String typed) {
    String text = plain(typed).replace(' ', '_');
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(text::equalsIgnoreCase)
              .findFirst()
              .orElse(text));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "zone must be a time zone, such as Europe/Berlin or +01:00");
    }
  }

  /** Rounded up. Throws {@link ArithmeticException} if they are too many for a long. */
  public static long millis(BigDecimal seconds) {
    return seconds.movePointRight(3).setScale(0, RoundingMode.CEILING).longValueExact();
  }

  /** Not by {@code parseBest}, which throws for each type that does not fit. */
  private static Optional<TemporalAccessor> parse(String text, DateTimeFormatter form) {
    TemporalAccessor parsed;
    try {
      parsed = form.parse(text);
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (date == null || time == null) {
      return Optional.ofNullable(date == null ? time : date);
    }
    return Optional.of(
        parsed.query(TemporalQueries.zone()) == null
            ? date.atTime(time)
            : ZonedDateTime.from(parsed));
  }

  /** With plain spaces, and cut to a length that no time has. */
  private static String plain(String typed) {
    return SPACE.matcher(Spelling.oneLine(Spelling.trim(typed), MAX_LENGTH)).replaceAll(" ");
  }
}
