package dev.tidings.template;

import dev.tidings.InvalidMessageException;
import dev.tidings.text.Spelling;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.function.Function;

/** Dates and times, in the reader's language and zone. */
final class TimeFormats {
  private TimeFormats() {}

  static ValueFormat date(String style) {
    return of(style, FormatStyle.MEDIUM, DateTimeFormatter::ofLocalizedDate);
  }

  static ValueFormat time(String style) {
    return of(style, FormatStyle.SHORT, DateTimeFormatter::ofLocalizedTime);
  }

  static ValueFormat dateAndTime(String style) {
    return of(
        style,
        FormatStyle.MEDIUM,
        date -> DateTimeFormatter.ofLocalizedDateTime(date, FormatStyle.SHORT));
  }

  private static ValueFormat of(
      String style, FormatStyle usual, Function<FormatStyle, DateTimeFormatter> styled) {
    DateTimeFormatter formatter;
    try {
      formatter =
          style.matches("\".+\"")
              ? DateTimeFormatter.ofPattern(style.substring(1, style.length() - 1), Locale.ROOT)
              : styled.apply(
                  style.isEmpty() ? usual : FormatStyle.valueOf(style.toUpperCase(Locale.ROOT)));
    } catch (IllegalArgumentException e) {
      throw new InvalidMessageException(
          "whose style is not short, medium, long, full or a pattern such as \"d MMMM\"");
    }
    return (value, reader, data) -> {
      TemporalAccessor time = read(Spelling.trim(value.toString()), reader.zone());
      try {
        return formatter.withLocale(reader.locale()).withZone(reader.zone()).format(time);
      } catch (DateTimeException e) {
        throw new InvalidMessageException("whose value lacks the date or the time that it prints");
      }
    };
  }

  /** A value with no offset names no moment, so it stays as it is in every zone. */
  private static TemporalAccessor read(String text, ZoneId zone) {
    try {
      if (!text.contains(":")) {
        return LocalDate.parse(text);
      } else if (!text.contains("-")) {
        return LocalTime.parse(text);
      }
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.replace(' ', 'T'), ZonedDateTime::from, LocalDateTime::from);
      return time instanceof ZonedDateTime moment ? moment.withZoneSameInstant(zone) : time;
    } catch (DateTimeException e) {
      throw new InvalidMessageException(
          "whose value is not a date or time such as 2030-12-31, 18:30 or 2030-12-31T18:30Z");
    }
  }
}
