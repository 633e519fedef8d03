package dev.tidings.transport.common;

import dev.tidings.spi.Outcome;
import java.time.Duration;

/**
 * An attempt got no answer or no access token, for which no message is to blame. The text is fit to
 * be a cause. No library's exception is chained, since it may quote the URL or the response.
 */
public final class ReceiverFailedException extends Exception {
  private static final long serialVersionUID = 1L;

  private final Duration retryAfter;

  public ReceiverFailedException(String cause, Duration retryAfter) {
    super(cause);
    this.retryAfter = retryAfter;
  }

  public Outcome outcome() {
    return Outcome.receiverFailed(String.valueOf(getMessage())).after(retryAfter);
  }
}
