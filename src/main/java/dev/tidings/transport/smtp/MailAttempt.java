package dev.tidings.transport.smtp;

import dev.tidings.spi.Deadline;
import dev.tidings.spi.Outcome;
import dev.tidings.transport.common.ReceiverFailedException;
import jakarta.mail.Address;
import jakarta.mail.MessagingException;
import jakarta.mail.Transport;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One attempt at one mail: as many transactions as its recipients need. */
record MailAttempt(MailServer server, MimeMail mail, Recipients recipients, Deadline deadline) {
  /** RFC 5321 promises 100, but Amazon SES takes 50, and says so only after the content. */
  private static final int USUAL_RECIPIENTS = 50;

  /** Tells the recipients' fates to them, and returns the outcome for those still pending. */
  Outcome run() {
    Outcome putOff = Outcome.delivered();
    int limit = USUAL_RECIPIENTS;
    boolean reuse = true;
    for (Address[] batch = recipients.next(limit);
        batch.length > 0;
        batch = recipients.next(limit)) {
      Duration before = deadline.remaining();
      Transport kept = reuse ? server.idle().take() : null;
      SmtpDialogue dialogue = new SmtpDialogue(mail, recipients, batch);
      Outcome outcome = transact(dialogue, kept);
      reuse = true;
      switch (dialogue.sequel()) {
        case NEXT_RECIPIENTS -> {
          recipients.putOff(batch);
          putOff = outcome instanceof Outcome.Delivered ? putOff : outcome;
        }
        case FEWER_RECIPIENTS -> limit = dialogue.recipientLimit();
        // A kept connection may have been closed, or have used up what the server allows to one.
        case NEW_CONNECTION -> {
          if (kept == null) {
            return outcome;
          }
          reuse = false;
        }
        case STOP -> {
          return outcome;
        }
      }
      Duration left = deadline.remaining();
      boolean late = left.isZero() || Thread.currentThread().isInterrupted();
      // A transaction that the deadline cuts off may be delivered twice.
      boolean tight = left.compareTo(before.minus(left).multipliedBy(2)) < 0;
      if ((late || tight) && recipients.anyServed() && recipients.next(1).length > 0) {
        return Outcome.deferred(Duration.ZERO);
      } else if (late && recipients.next(1).length > 0) {
        return Outcome.receiverFailed(SmtpDialogue.TIMED_OUT);
      }
    }
    return putOff;
  }

  private Outcome transact(SmtpDialogue dialogue, @Nullable Transport kept) {
    Transport connection;
    try {
      connection = kept == null ? server.connect(deadline) : kept;
    } catch (MessagingException e) {
      return Outcome.receiverFailed(SmtpDialogue.describe(e));
    } catch (ReceiverFailedException e) {
      return e.outcome();
    }
    boolean sound = false;
    try {
      Outcome outcome =
          EnvelopeIds.during(server, connection, mail.id(), () -> dialogue.run(connection));
      sound =
          !(outcome instanceof Outcome.Transient failed
              && failed.scope() == Outcome.Scope.RECEIVER);
      return outcome;
    } finally {
      if (sound) {
        server.idle().put(connection);
      } else {
        IdleConnections.quit(connection);
      }
    }
  }
}
