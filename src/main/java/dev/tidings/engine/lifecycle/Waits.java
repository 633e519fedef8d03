package dev.tidings.engine.lifecycle;

/**
 * What a message knows of the others in its matter or route. A set of steps is an int with a bit
 * for each.
 *
 * @param hasTurn whether it is the one of its matter that goes next
 * @param elseOf the steps that must all end undelivered before it goes
 * @param afterOf the steps whose all ending undelivered brings it forward
 * @param delivered the steps of its route that have delivered on any device
 * @param skipsWindow whether it has waited for other messages, and so waits for no window
 */
public record Waits(boolean hasTurn, int elseOf, int afterOf, int delivered, boolean skipsWindow) {
  public static final Waits NONE = new Waits(false, 0, 0, 0, false);
}
