package dev.tidings.transport.httpclient;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;

/** Reads the wait that a response asks for. */
final class RetryAfter {
  private static final Duration CAP = Duration.ofHours(1);

  /** The standard has whole seconds, but some receivers give fractions. */
  private static final Pattern SECONDS = Pattern.compile("\\d+(\\.\\d*)?|\\.\\d+");

  /** HTTP's three forms. The library's own for the last has no zone, so it reads nothing. */
  private static final DateTimeFormatter[] DATES = {
    DateUtils.FORMATTER_RFC1123,
    DateUtils.FORMATTER_RFC1036,
    DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US).withZone(ZoneOffset.UTC)
  };

  private RetryAfter() {}

  /** The wait, up to the cap; zero if the header is missing, in the past or unreadable. */
  static Duration of(ClassicHttpResponse response) {
    Header header = response.getFirstHeader("Retry-After");
    if (header == null) {
      return Duration.ZERO;
    }
    if (SECONDS.matcher(header.getValue()).matches()) {
      return capped(Duration.ofMillis(Math.round(Double.parseDouble(header.getValue()) * 1000)));
    }
    Instant until = DateUtils.parseDate(header.getValue(), DATES);
    if (until == null) {
      return Duration.ZERO;
    }
    // The date is by the receiver's clock, which need not agree with ours.
    Instant now = DateUtils.parseStandardDate(response, "Date");
    return capped(Duration.between(now == null ? Instant.now() : now, until));
  }

  private static Duration capped(Duration wait) {
    return wait.isNegative() ? Duration.ZERO : Collections.min(List.of(wait, CAP));
  }
}
