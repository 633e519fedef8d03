package dev.tidings.engine.lifecycle;

/**
 * What must become of a message that could not be stopped at once, because it was staged or being
 * sent. A later constant overrules an earlier one.
 */
public enum Stop {
  NONE,
  DOUBT,
  CANCEL,
  ERASE
}
