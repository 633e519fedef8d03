package dev.tidings.manage;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of what administrators have done, newest first.
 *
 * @param next the {@code after} of the following page; null on the last
 */
public record AuditPage(List<Action> items, @Nullable String next) {

  /**
   * One change, or one look at content.
   *
   * @param notifier the notifier or notice that it concerns
   */
  public record Action(
      String id,
      Instant at,
      String actor,
      String action,
      @Nullable String notifier,
      @Nullable String subject) {}
}
