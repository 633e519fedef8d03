package dev.tidings;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells people of notices, over the notifiers that each notice's {@code Route} names. Inject it.
 * Thread-safe.
 *
 * <p>A notice becomes ordinary messages at once, all or none, in the caller's transaction. Telling
 * throws what {@link Notifier#send} does; a full queue on any step refuses the whole notice.
 */
public interface Notices {

  /**
   * What a call has started.
   *
   * @param unreached the ids of the people for whom every step was skipped
   */
  record Told(String id, List<String> unreached) {}

  /**
   * One message that a person would get, or one step that would send nothing.
   *
   * @param to the address; null if there is none
   * @param at when it goes, unless the failure of the steps before it brings it forward
   * @param onlyIfUndelivered the notifiers that must all have failed for it to go
   * @param skipped {@code muted}, {@code no-address} or {@code bad-address}; null if it is sent
   * @param message as it would be stored; null if it is skipped
   */
  record Step(
      String person,
      String notifier,
      @Nullable String to,
      Instant at,
      List<String> onlyIfUndelivered,
      @Nullable String skipped,
      @Nullable Message message) {}

  /** Whom an unsubscribe link was sent to, with which notice, and by which notifier. */
  record Subscription(String person, String notice, String notifier) {}

  /**
   * Tells one person of a {@link Notice} record, and returns the notice's id. If they cannot be
   * reached at all, the log and the history say so; {@link #tell(Telling)} also returns it.
   */
  default String tell(Person person, Record notice) {
    return tell(List.of(person), notice);
  }

  /** The same for several people, all or none, under one id. */
  default String tell(Collection<Person> people, Record notice) {
    return tell(Telling.of(notice).to(people)).id();
  }

  /** The same with a key, a matter, a payload or attachments. */
  Told tell(Telling telling);

  /** Tells a stream of any length, each by itself, as {@link Notifier#feed} stores messages. */
  Fed feed(Stream<Telling> tellings);

  /** What {@link #tell(Telling)} would do now. It sends and stores nothing. */
  List<Step> preview(Telling telling);

  /** Cancels all of a notice's messages that have not been sent, with the caller's transaction. */
  Cancellation cancel(String id);

  /** The same for every notice about this matter. */
  Cancellation cancelAbout(String about);

  /** A view that tells and cancels whether the caller's transaction commits or not. */
  Notices outsideTransaction();

  /**
   * Checks the <code>{{token}}</code> of an {@code Unsubscribe} link.
   *
   * @return empty if this application has not made it
   */
  Optional<Subscription> verify(String token);
}
