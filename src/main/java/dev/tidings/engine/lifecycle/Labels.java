package dev.tidings.engine.lifecycle;

import org.jspecify.annotations.Nullable;

/**
 * What a message is looked up by, beside its id. An empty text means none.
 *
 * @param origin the notifier that accepted it
 * @param notice the id of the notice that it is part of
 * @param route which of that notice's people it is for
 * @param step which step of that route it is
 */
public record Labels(
    String origin, String person, String about, String notice, int route, int step) {
  /** In place of a notifier: the notices, whose matters are apart from those of plain messages. */
  public static final String NOTICES = "!";

  public boolean isOfNotice() {
    return !notice.isEmpty();
  }

  /** Whose matter {@link #about} names. */
  public String scope() {
    return isOfNotice() ? NOTICES : origin;
  }

  public @Nullable String personOrNull() {
    return person.isEmpty() ? null : person;
  }

  public @Nullable String aboutOrNull() {
    return about.isEmpty() ? null : about;
  }

  Labels withoutPerson() {
    return new Labels(origin, "", about, notice, route, step);
  }
}
