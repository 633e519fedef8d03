package dev.tidings;

import dev.tidings.text.Cursor;
import dev.tidings.text.Spelling;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What to look for in the {@link History}. Start from {@link #all()}, and narrow it. Immutable. A
 * null or blank part fits everything. {@link #toString()} shows no part.
 *
 * @param to a recipient, however it is typed
 * @param noticeId what {@code tell} returned
 * @param notifier the notifier that has the message now
 * @param since the earliest time of acceptance
 * @param until the latest
 * @param after the last page's {@link History.Page#next()}
 * @param limit the most entries in a page: 1 to {@value #MAX_LIMIT}, and 100 by default
 */
public record HistoryQuery(
    @Nullable String to,
    @Nullable String person,
    @Nullable String about,
    @Nullable String noticeId,
    @Nullable String notifier,
    @Nullable MessageState state,
    @Nullable Instant since,
    @Nullable Instant until,
    @Nullable String after,
    int limit,
    Arrival.@Nullable State arrival) {

  public static final int MAX_LIMIT = 1000;

  /** Throws {@link IllegalArgumentException} for a limit out of range, or an empty period. */
  public HistoryQuery {
    to = given(to);
    person = given(person);
    about = given(about);
    noticeId = given(noticeId);
    notifier = given(notifier);
    after = given(after);
    after = after == null ? null : Cursor.parse(after);
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new IllegalArgumentException("limit is " + limit + "; it must be 1 to " + MAX_LIMIT);
    } else if (since != null && until != null && since.isAfter(until)) {
      throw new IllegalArgumentException("since is " + since + ", which is after until");
    }
  }

  /** Fits every entry. */
  public static HistoryQuery all() {
    return new HistoryQuery(null, null, null, null, null, null, null, null, null, 100, null);
  }

  public HistoryQuery to(@Nullable String to) {
    return new HistoryQuery(
        to, person, about, noticeId, notifier, state, since, until, after, limit, arrival);
  }

  public HistoryQuery person(@Nullable String person) {
    return new HistoryQuery(
        to, person, about, noticeId, notifier, state, since, until, after, limit, arrival);
  }

  public HistoryQuery about(@Nullable String about) {
    return new HistoryQuery(
        to, person, about, noticeId, notifier, state, since, until, after, limit, arrival);
  }

  public HistoryQuery noticeId(@Nullable String noticeId) {
    return new HistoryQuery(
        to, person, about, noticeId, notifier, state, since, until, after, limit, arrival);
  }

  public HistoryQuery notifier(@Nullable String notifier) {
    return new HistoryQuery(
        to, person, about, noticeId, notifier, state, since, until, after, limit, arrival);
  }

  public HistoryQuery state(@Nullable MessageState state) {
    return new HistoryQuery(
        to, person, about, noticeId, notifier, state, since, until, after, limit, arrival);
  }

  public HistoryQuery arrival(Arrival.@Nullable State arrival) {
    return new HistoryQuery(
        to, person, about, noticeId, notifier, state, since, until, after, limit, arrival);
  }

  public HistoryQuery since(@Nullable Instant since) {
    return new HistoryQuery(
        to, person, about, noticeId, notifier, state, since, until, after, limit, arrival);
  }

  public HistoryQuery until(@Nullable Instant until) {
    return new HistoryQuery(
        to, person, about, noticeId, notifier, state, since, until, after, limit, arrival);
  }

  public HistoryQuery after(@Nullable String after) {
    return new HistoryQuery(
        to, person, about, noticeId, notifier, state, since, until, after, limit, arrival);
  }

  public HistoryQuery limit(int limit) {
    return new HistoryQuery(
        to, person, about, noticeId, notifier, state, since, until, after, limit, arrival);
  }

  @Override
  public String toString() {
    return "HistoryQuery[limit=" + limit + "]";
  }

  private static @Nullable String given(@Nullable String text) {
    return text == null || Spelling.trim(text).isEmpty()
        ? null
        : Spelling.limited("A search term", Spelling.trim(text));
  }
}
