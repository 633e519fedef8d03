package dev.tidings.transport.smtp;

import dev.tidings.spi.Deadline;
import dev.tidings.transport.common.ReceiverFailedException;
import dev.tidings.transport.httpclient.AccessTokens;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.Service;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to log in to a mail server or a mailbox. Equal ones are the same login.
 *
 * @param tokens for XOAUTH2, to which Jakarta Mail passes a token as it would a password
 */
record MailLogin(@Nullable String user, @Nullable String password, @Nullable AccessTokens tokens) {
  static final MailLogin NONE = new MailLogin(null, null, null);

  /** Connects to the host and port that the service's session names. */
  void connect(Service service, Deadline deadline)
      throws MessagingException, ReceiverFailedException {
    Optional<AuthenticationFailedException> refusal =
        tokens == null
            ? logIn(service, password)
            : tokens.use(deadline, token -> logIn(service, token), Optional::isPresent);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }

  void close() {
    if (tokens != null) {
      tokens.close();
    }
  }

  @Override
  public String toString() {
    return "a login";
  }

  private Optional<AuthenticationFailedException> logIn(Service service, @Nullable String secret)
      throws MessagingException {
    try {
      service.connect(user, secret);
      return Optional.empty();
    } catch (AuthenticationFailedException e) {
      return Optional.of(e);
    }
  }
}
