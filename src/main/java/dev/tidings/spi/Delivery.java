package dev.tidings.spi;

import dev.tidings.Message;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at one message.
 *
 * @param id the same on every attempt, so that a receiver can drop repeats
 * @param attempt from 1; a replay, or a move to the fallback notifier, starts again at 1
 * @param expiresAt when the message goes stale, by this node's clock
 * @param progress what the last outcome reported, even from before a replay or a move
 * @param trace the sender's trace context as W3C headers; empty if it had none
 * @param firstId the id of the message that this is a resent copy of, or else its own
 */
public record Delivery(
    String id,
    Message message,
    int attempt,
    @Nullable Instant expiresAt,
    Progress progress,
    Map<String, String> trace,
    Deadline deadline,
    String firstId) {
  /** This attempt, as a wrapper passes it on with a changed message or progress. */
  public Delivery with(Message message, Progress progress) {
    return new Delivery(id, message, attempt, expiresAt, progress, trace, deadline, firstId);
  }
}
