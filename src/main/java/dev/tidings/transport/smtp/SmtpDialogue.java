package dev.tidings.transport.smtp;

import dev.tidings.spi.Outcome;
import dev.tidings.text.Causes;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.AccountFault;
import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Transport;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One SMTP transaction, from MAIL to the reply to the data, and what its failure means.
 *
 * <p>The Jakarta Mail API has no reply codes. A reply is the text of an exception, and the refused
 * recipients' replies are chained to it in the order in which they were asked for.
 */
final class SmtpDialogue {
  static final String TIMED_OUT = "The mail server did not finish within SendTimeout";

  private final MimeMail mail;
  private final Recipients recipients;
  private final Address[] batch;
  private Sequel sequel = Sequel.STOP;
  private int recipientLimit;

  /** What is worth doing next in the same attempt. */
  enum Sequel {
    /** Each of these recipients has had an answer. */
    NEXT_RECIPIENTS,
    /** The server wants fewer in one transaction. */
    FEWER_RECIPIENTS,
    /** The server failed, and surely has not taken the mail. */
    NEW_CONNECTION,
    STOP
  }

  SmtpDialogue(MimeMail mail, Recipients recipients, Address[] batch) {
    this.mail = mail;
    this.recipients = recipients;
    this.batch = batch;
  }

  /** Tells the recipients' fates to them, and returns the outcome for the rest of the batch. */
  Outcome run(Transport connection) {
    int writes = mail.writes();
    try {
      connection.sendMessage(mail, batch);
      return served(batch, Reply.lastOn(connection), List.of());
    } catch (SendFailedException e) {
      return refused(e, mail.writes() > writes);
    } catch (MessagingException | IllegalStateException e) {
      // The latter is for a connection that Jakarta Mail has closed after an earlier refusal.
      return broken(describe(e), mail.writes() > writes);
    }
  }

  Sequel sequel() {
    return sequel;
  }

  /** With {@link Sequel#FEWER_RECIPIENTS}: how many to try, which is fewer than this time. */
  int recipientLimit() {
    return recipientLimit;
  }

  /** A failure to connect, log in, read or write, in words that hold no secret. */
  static String describe(Exception failure) {
    if (Thread.currentThread().isInterrupted()) {
      return TIMED_OUT;
    } else if (failure instanceof AuthenticationFailedException) {
      Reply reply = Reply.in(failure);
      return "The login to the mail server failed: "
          + (reply == null ? "a refused token, no common mechanism or no answer" : reply.codes());
    }
    Throwable root = Causes.root(failure);
    String detail = root == failure ? "" : " (" + root + ")";
    return Spelling.oneLine(String.valueOf(failure.getMessage()).strip() + detail, 400)
        + hint(root);
  }

  private static String hint(Throwable root) {
    if (root instanceof GeneralSecurityException) {
      return "; check Host and CaFile";
    }
    boolean ourCertificate =
        root instanceof SSLException
            && String.valueOf(root.getMessage()).matches(".*alert: .*(certificate|unknown_ca).*");
    return ourCertificate ? "; check KeyStore" : "";
  }

  private Outcome refused(SendFailedException failure, boolean written) {
    List<Reply> toRecipients = new ArrayList<>();
    for (Throwable next = failure.getCause(); next != null; next = next.getCause()) {
      Reply reply = Reply.in(next);
      if (reply != null) {
        toRecipients.add(reply);
      }
    }
    List<Reply> open = reject(failure.getInvalidAddresses(), toRecipients);
    Reply reply = Reply.in(failure);
    Address[] served = failure.getValidSentAddresses();
    if (served != null && served.length > 0) {
      return served(served, reply, open);
    } else if (reply == null) {
      sequel = Sequel.NEXT_RECIPIENTS;
      boolean allRefused = !written && toRecipients.size() == batch.length;
      return allRefused
          ? postponed(open)
          : broken("The mail server closed the connection", written);
    } else if (reply.saysTooManyRecipients() && batch.length > 1) {
      return fewer(batch.length / 2);
    }
    // A refusal of MAIL or DATA cannot be about content that the server has not seen.
    return written ? contentRefused(reply) : serverRefused(reply);
  }

  /** Records the recipients that are refused for good, and returns the others' replies. */
  private List<Reply> reject(Address @Nullable [] invalid, List<Reply> replies) {
    List<Reply> open = new ArrayList<>();
    int next = 0;
    for (Reply reply : replies) {
      Address address =
          reply.refusesRecipient() && invalid != null && next < invalid.length
              ? invalid[next++]
              : null;
      if (address == null || !reply.blamesRecipient() || reply.isRecipientLimit()) {
        open.add(reply);
      } else {
        recipients.rejected(address, reply);
      }
    }
    return open;
  }

  private Outcome served(Address[] served, @Nullable Reply reply, List<Reply> open) {
    recipients.served(served, reply == null ? null : reply.queueId());
    int overLimit = (int) open.stream().filter(Reply::isRecipientLimit).count();
    if (overLimit > 0) {
      return fewer(batch.length - overLimit);
    }
    Outcome outcome = postponed(open);
    // A server that relays for nobody still takes mail for its own domain.
    sequel = Sequel.NEXT_RECIPIENTS;
    return outcome;
  }

  private Outcome fewer(int limit) {
    sequel = Sequel.FEWER_RECIPIENTS;
    recipientLimit = limit;
    return Outcome.retry("The mail server takes fewer recipients at once");
  }

  private Outcome postponed(List<Reply> open) {
    for (Reply reply : open) {
      if (reply.accountFault().isPresent()) {
        return serverRefused(reply);
      }
    }
    return open.isEmpty()
        ? Outcome.delivered()
        : Outcome.retry("The mail server did not take a recipient: " + open.get(0).masked());
  }

  private Outcome serverRefused(Reply reply) {
    sequel = Sequel.NEW_CONNECTION;
    String cause = "The mail server takes no mail from us: " + reply.masked();
    return reply.accountFault().map(it -> it.outcome(cause)).orElse(Outcome.receiverFailed(cause));
  }

  /** The reply's words are left out: content filters quote what they have found. */
  private Outcome contentRefused(Reply reply) {
    Optional<AccountFault> fault = reply.accountFault();
    if (fault.isPresent()) {
      sequel = Sequel.NEW_CONNECTION;
      return fault.get().outcome("The mail server answered " + reply.codes());
    }
    String cause = "The mail server refused the content: " + reply.codes();
    if (reply.isSystemTrouble()) {
      return Outcome.receiverFailed(cause);
    }
    return reply.blamesMail() ? Outcome.permanent(cause) : Outcome.retry(cause);
  }

  private Outcome broken(String cause, boolean written) {
    sequel = written ? Sequel.STOP : Sequel.NEW_CONNECTION;
    return Outcome.receiverFailed(written ? cause + "; it may have taken the mail" : cause);
  }
}
