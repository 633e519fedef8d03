package dev.tidings.manage;

import dev.tidings.Priority;
import dev.tidings.engine.advice.Advice;
import dev.tidings.engine.stats.FailingEndpoint;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A notifier's state at one moment. Nothing in it is secret. Its components name the fields of the
 * HTTP API.
 *
 * @param store {@code embedded}, {@code memory} or a JNDI name
 * @param added whether it was added at run time, and so can be removed
 * @param settings the live settings in force, each an Integer, Long, Boolean or String
 * @param configured the same, as the configuration has them
 * @param chosenThreadCount {@code ThreadCount} without what {@code AutoTune} has added
 * @param fixedSettings all other settings, with secrets masked
 * @param fault why the store or the handlers are broken; null while they work
 * @param credentialProblem why a changed secret is not in use; null while there is none such
 * @param oldestMillis how long the longest-due message has been due
 * @param priorities what waits with each priority, about a second ago
 * @param receiverMillis the receiver's recent time for one message
 * @param arrivalMillis the recent time from an attempt to the report of its arrival
 * @param failingEndpoints the 100 with the largest backlogs
 * @param deadLetters how many dead letters are kept
 * @param maxDeadLetters at how many of those new messages are refused
 * @param totals what it has done on this node since it started
 * @param inherited the messages that it has had in that time without accepting them
 */
public record NotifierView(
    String name,
    String transport,
    String store,
    boolean added,
    NotifierState state,
    Map<String, Object> settings,
    Map<String, Object> configured,
    int chosenThreadCount,
    Map<String, String> fixedSettings,
    boolean paused,
    boolean overflowing,
    @Nullable String fault,
    @Nullable String credentialProblem,
    int queueSize,
    int maxQueueSize,
    int busyHandlers,
    long oldestMillis,
    Map<Priority, Waiting> priorities,
    double receiverMillis,
    long arrivalMillis,
    List<FailingEndpoint> failingEndpoints,
    int deadLetters,
    int maxDeadLetters,
    Map<Total, Long> totals,
    long inherited,
    Advice advice) {

  /** The messages of one priority, and how long the longest-due of them has been due. */
  public record Waiting(int queueSize, long oldestMillis) {}
}
