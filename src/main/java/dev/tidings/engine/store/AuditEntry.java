package dev.tidings.engine.store;

import java.time.Instant;

/**
 * One action of an administrator.
 *
 * @param notifier the notifier or notice that it was done to; may be empty
 * @param subject what it was about, such as a message's id; may be empty
 */
public record AuditEntry(
    String id, Instant at, String actor, String action, String notifier, String subject) {}
