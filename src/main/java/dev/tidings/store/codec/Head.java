package dev.tidings.store.codec;

import dev.tidings.engine.lifecycle.Labels;
import dev.tidings.engine.lifecycle.Plan;
import dev.tidings.engine.lifecycle.Stop;
import dev.tidings.engine.lifecycle.Waits;
import java.util.List;

/**
 * The part of a message's state that no query asks for. It is never encrypted.
 *
 * @param seq that of its row in the queue, once it is in the history
 * @param key the stored digest of its key, in hex; empty if it has none
 * @param hasBody whether its content is too large for its row
 * @param sharedPart which of its notice's shared contents it has, from 1; 0 if that has none
 * @param hasProgress whether its attempt log may hold progress, and so must be read for an attempt
 */
public record Head(
    Labels labels,
    Plan plan,
    int attempts,
    Waits waits,
    Stop stop,
    List<String> batches,
    long seq,
    String key,
    boolean hasBody,
    int sharedPart,
    boolean hasProgress) {}
