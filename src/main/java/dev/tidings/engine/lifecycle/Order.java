package dev.tidings.engine.lifecycle;

import dev.tidings.Message;

/** How a message stands to the earlier ones of its matter. */
public enum Order {
  ANY,
  /** It waits until they have ended. */
  IN_ORDER,
  /** It cancels them, and waits for any attempt that is under way. */
  REPLACES;

  public static Order of(Message message) {
    return message.replaces() ? REPLACES : message.inOrder() ? IN_ORDER : ANY;
  }
}
