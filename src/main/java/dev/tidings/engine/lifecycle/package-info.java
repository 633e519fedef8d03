/**
 * Internal. The life cycle of a message, as values and pure functions. {@link
 * dev.tidings.engine.lifecycle.MessageLifecycle} has every rule. A store loads messages, applies it
 * and writes the result.
 */
@NullMarked
package dev.tidings.engine.lifecycle;

import org.jspecify.annotations.NullMarked;
