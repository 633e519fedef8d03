package dev.tidings;

import dev.tidings.text.Causes;
import dev.tidings.text.Spelling;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One notifier's dead letters. Changes apply at once, whatever the caller's transaction does. */
public interface DeadLetters {

  /** The most dead letters in one page. */
  int MAX_PAGE = 1000;

  /**
   * One page of dead letters.
   *
   * @param next the {@code after} of the following page; null on the last
   */
  record Page(List<DeadLetter> items, @Nullable String next) {}

  /**
   * Picks dead letters, but never one in doubt. Start from {@link #all()}, and narrow it. A null
   * part picks all.
   *
   * @param cause a text that the cause must hold, in any letter case
   * @param since the earliest time of death
   * @param until the latest
   * @param exact whether that text must be the whole cause, or that of a {@link CauseGroup}
   * @param to a recipient, however it is typed, or an endpoint. A {@link Job} shows it masked
   * @param person a {@link Message#person()}. A job shows it masked
   */
  record Filter(
      @Nullable String cause,
      @Nullable Instant since,
      @Nullable Instant until,
      boolean exact,
      @Nullable String to,
      @Nullable String person) {
    public static final Filter ALL = new Filter(null, null, null);

    /** More than any stored cause has. */
    private static final int MAX_TEXT = 2048;

    /**
     * Throws {@link IllegalArgumentException} for a blank or overlong text, an exact filter with no
     * cause, or an empty period.
     */
    public Filter {
      requireText("cause", cause, exact);
      requireText("to", to, false);
      requireText("person", person, false);
      person = person == null ? null : Spelling.trim(person);
      if (cause == null && exact) {
        throw new IllegalArgumentException("exact needs a cause");
      } else if (since != null && until != null && since.isAfter(until)) {
        throw new IllegalArgumentException("since is " + since + ", which is after until");
      }
    }

    /** A filter by a part of the cause, and a period. */
    public Filter(@Nullable String cause, @Nullable Instant since, @Nullable Instant until) {
      this(cause, since, until, false, null, null);
    }

    /** Picks every dead letter that is not in doubt. */
    public static Filter all() {
      return ALL;
    }

    public Filter cause(@Nullable String part) {
      return new Filter(part, since, until, false, to, person);
    }

    public Filter since(@Nullable Instant since) {
      return new Filter(cause, since, until, exact, to, person);
    }

    public Filter until(@Nullable Instant until) {
      return new Filter(cause, since, until, exact, to, person);
    }

    public Filter to(@Nullable String to) {
      return new Filter(cause, since, until, exact, to, person);
    }

    public Filter person(@Nullable String person) {
      return new Filter(cause, since, until, exact, to, person);
    }

    /** It shows no address. */
    @Override
    public String toString() {
      return "Filter[cause=" + cause + ", since=" + since + ", until=" + until + "]";
    }

    /** A blank text must not pick everything. */
    private static void requireText(String name, @Nullable String text, boolean mayBeBlank) {
      if (text != null && (text.length() > MAX_TEXT || (text.isBlank() && !mayBeBlank))) {
        throw new IllegalArgumentException(
            name + " must be 1 to " + MAX_TEXT + " characters; leave it out for all");
      }
    }
  }

  /**
   * A replay or discard of many dead letters, in the background.
   *
   * @param total how many dead letters were kept when it started
   * @param examined how many it has checked against its filter so far
   * @param done how many of those it has replayed or discarded
   */
  record Job(
      Action action,
      Filter filter,
      State state,
      Instant startedAt,
      long total,
      long examined,
      long done) {

    /** What it does to each dead letter that its filter picks. */
    public enum Action {
      REPLAY,
      DISCARD
    }

    /** How far it is. */
    public enum State {
      RUNNING,
      FINISHED,
      STOPPED
    }
  }

  /**
   * The dead letters that have one cause, with the first and last time of death. The cause has
   * {@code ...} for each address, domain and id.
   */
  record CauseGroup(String cause, int count, Instant first, Instant last) {

    /** Picks exactly this group's letters, and none that die later. */
    public Filter filter() {
      return new Filter(cause, null, last, true, null, null);
    }

    private CauseGroup plus(CauseGroup other) {
      return new CauseGroup(
          cause,
          count + other.count,
          Collections.min(List.of(first, other.first)),
          Collections.max(List.of(last, other.last)));
    }
  }

  /**
   * Lists dead letters in the order of their ids.
   *
   * @param after null for the first page, else the last page's {@link Page#next()}
   * @param limit 1 to {@value #MAX_PAGE}
   */
  Page list(@Nullable String after, int limit);

  Optional<DeadLetter> find(String id);

  /** The content of a dead letter; empty if there is none, or its stored form is unreadable. */
  Optional<Message> message(String id);

  /**
   * Queues a dead letter again, with its id and a fresh set of attempts.
   *
   * @return false if there is no such dead letter
   * @throws QueueFullException if there is no free slot
   */
  boolean replay(String id);

  /**
   * Replays only as many as the queue has room for now, and returns how many. To replay them all,
   * {@link #start} a job.
   */
  int replayAll();

  /** Deletes a dead letter, and returns false if there was none. */
  boolean discard(String id);

  /**
   * Starts to replay or discard those that the filter picks and that are dead by now. A replay
   * feeds the queue as room frees, and leaves half of the free slots to new messages. The job is
   * stored: it goes on after a restart, and on any node.
   *
   * @throws ConflictException if a job is running
   */
  Job start(Job.Action action, Filter filter);

  /** The job that is running, or else the last one. */
  Optional<Job> job();

  /** Stops the job, and returns false if none was running. What it has replayed still goes. */
  boolean stopJob();

  /**
   * The 100 commonest of the first 10,000 different causes, commonest first, without those in
   * doubt. It reads the record of every dead letter.
   */
  default List<CauseGroup> causes() {
    Map<String, CauseGroup> groups = new HashMap<>();
    for (String after = ""; after != null; ) {
      Page page = list(after.isEmpty() ? null : after, MAX_PAGE);
      for (DeadLetter letter : page.items()) {
        String cause = Causes.general(letter.cause());
        if (!letter.inDoubt() && (groups.size() < 10_000 || groups.containsKey(cause))) {
          groups.merge(
              cause, new CauseGroup(cause, 1, letter.diedAt(), letter.diedAt()), CauseGroup::plus);
        }
      }
      after = page.next();
    }
    return groups.values().stream()
        .sorted(
            Comparator.comparingInt(CauseGroup::count).reversed().thenComparing(CauseGroup::cause))
        .limit(100)
        .toList();
  }
}
