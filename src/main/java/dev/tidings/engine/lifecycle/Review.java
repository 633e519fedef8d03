package dev.tidings.engine.lifecycle;

import java.util.Collection;

/** Messages that must be looked at together, because one of them has changed. */
public sealed interface Review {
  /** The review that may let a blocked message go. */
  static Review of(Labels labels) {
    return labels.isOfNotice()
        ? new Route(labels.notice(), labels.route(), 0)
        : new Matter(labels.origin(), labels.about(), false);
  }

  /** The first message of a matter gets the turn. {@code waited} is whether one has ended. */
  record Matter(String origin, String about, boolean waited) implements Review {}

  /** One person's steps of a notice learn how far the others have come. */
  record Route(String notice, int route, int delivered) implements Review {
    /** The steps that can still deliver, one bit each. */
    public static int pendingSteps(Collection<MessageRecord> messages) {
      return messages.stream()
          .filter(MessageRecord::isPending)
          .mapToInt(it -> 1 << it.labels().step())
          .reduce(0, (a, b) -> a | b);
    }
  }

  /**
   * Once its last message has gone, a notice gives up its shared content, and its key unless it has
   * reached somebody.
   *
   * @param key the stored digest of its key, in hex; empty if it has none
   */
  record Notice(String notice, String key) implements Review {}
}
