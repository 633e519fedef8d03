/**
 * Internal. The one implementation of the engine's store, in SQL. It knows no rule: {@link
 * dev.tidings.store.UnitOfWork} loads messages, applies the life cycle and writes the result.
 */
@NullMarked
package dev.tidings.store;

import org.jspecify.annotations.NullMarked;
