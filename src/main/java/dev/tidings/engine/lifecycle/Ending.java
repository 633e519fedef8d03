package dev.tidings.engine.lifecycle;

import dev.tidings.DeadLetter;
import dev.tidings.MessageState;
import org.jspecify.annotations.Nullable;

/**
 * How a message has ended.
 *
 * @param letter the dead letter that it has become, if any
 * @param wasDead whether it was a dead letter until now
 */
public record Ending(
    String id, MessageState state, int attempts, @Nullable DeadLetter letter, boolean wasDead) {}
