/**
 * Internal. Encryption of what a store holds: {@link dev.tidings.store.crypt.KeyRing} is the codec,
 * and {@link dev.tidings.store.crypt.KeyWatch} keeps a store and its keys in step.
 */
@NullMarked
package dev.tidings.store.crypt;

import org.jspecify.annotations.NullMarked;
