package dev.tidings.notice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One message of one person's route, or one step of it that sends nothing.
 *
 * @param step its place in the route, from 0. A set of steps is an int with a bit for each
 * @param skipped why it sends nothing; null if it sends
 * @param start when the route starts, which is the earliest that it can go
 * @param at when it goes unless it is brought forward
 * @param elseOf the steps that must all end undelivered before it goes
 * @param afterOf the steps whose all ending undelivered brings it forward to the start
 * @param covered whether a later step waits for this one's end
 * @param quiet null if no quiet hours apply to it
 */
public record PlannedMessage(
    int step,
    String notifier,
    @Nullable String address,
    @Nullable String skipped,
    Instant start,
    Instant at,
    @Nullable Instant expiresAt,
    int elseOf,
    int afterOf,
    boolean covered,
    @Nullable QuietStep quiet) {}
