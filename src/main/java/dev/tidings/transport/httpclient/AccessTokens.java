package dev.tidings.transport.httpclient;

import dev.tidings.spi.Deadline;
import dev.tidings.transport.common.ReceiverFailedException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Keeps a notifier's OAuth2 access token. Thread-safe.
 *
 * <p>One handler at a time fetches a token, and those that wait for it share it. In the last tenth
 * of a token's life one handler renews it, while the others go on with the old one. A discard names
 * its token, so a late one cannot remove a newer token.
 */
public final class AccessTokens implements AutoCloseable {
  private static final String NO_TOKEN = "No access token: ";
  private static final int USUAL_SECONDS = 3600;
  private static final Duration RENEWAL_PAUSE = Duration.ofSeconds(10);
  private static final Pattern TOKEN = Pattern.compile("[!-~]+");

  /** The codes of RFC 6749, 5.2, and their like. The endpoint's free text may quote the request. */
  private static final Pattern ERROR =
      Pattern.compile("(invalid|unauthorized|unsupported|access|server|temporarily)_[a-z_]{1,20}");

  private final Grant grant;
  private final WebClient client;
  private final InstantSource clock;
  private final Lock fetching = new ReentrantLock();
  private final AtomicReference<Token> current = new AtomicReference<>(Token.NONE);

  private record Token(String value, Instant renewAt, Instant endsAt) {
    static final Token NONE = new Token("", Instant.MIN, Instant.MIN);
  }

  /** One way to ask a token endpoint, whatever it answers. Called by one thread at a time. */
  @FunctionalInterface
  public interface Grant {
    Response ask(WebClient client, Instant now, Deadline deadline) throws ReceiverFailedException;
  }

  /** Something that needs a token, such as a request or a login. */
  @FunctionalInterface
  public interface Use<T, E extends Exception> {
    T with(String token) throws E;
  }

  /** Takes over the client, and closes it when closed. */
  public AccessTokens(Grant grant, WebClient client, InstantSource clock) {
    this.grant = grant;
    this.client = client;
    this.clock = clock;
  }

  /**
   * Does something with the token. If the receiver refuses the token, does it once more with a new
   * one, and returns that result whatever it is. A fetch replaces the deadline's {@code onExpiry}.
   */
  public <T, E extends Exception> T use(Deadline deadline, Use<T, E> use, Predicate<T> refused)
      throws E, ReceiverFailedException {
    String token = token(deadline);
    T result = use.with(token);
    if (!refused.test(result)) {
      return result;
    }
    current.updateAndGet(kept -> kept.value().equals(token) ? Token.NONE : kept);
    return use.with(token(deadline));
  }

  @Override
  public void close() {
    client.close();
  }

  private String token(Deadline deadline) throws ReceiverFailedException {
    Token kept = Objects.requireNonNull(current.get());
    Instant now = clock.instant();
    if (now.isBefore(kept.renewAt())) {
      return kept.value();
    } else if (!now.isBefore(kept.endsAt())) {
      try {
        fetching.lockInterruptibly();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new ReceiverFailedException("No access token came within SendTimeout", Duration.ZERO);
      }
    } else if (!fetching.tryLock()) {
      return kept.value();
    }
    try {
      return renewed(deadline).value();
    } finally {
      fetching.unlock();
    }
  }

  private Token renewed(Deadline deadline) throws ReceiverFailedException {
    Token kept = Objects.requireNonNull(current.get());
    if (clock.instant().isBefore(kept.renewAt())) {
      return kept;
    }
    try {
      Token fresh = fetch(deadline);
      current.set(fresh);
      return fresh;
    } catch (ReceiverFailedException e) {
      Instant now = clock.instant();
      if (!now.isBefore(kept.endsAt())) {
        throw e;
      }
      Instant next = Collections.min(List.of(now.plus(RENEWAL_PAUSE), kept.endsAt()));
      current.compareAndSet(kept, new Token(kept.value(), next, kept.endsAt()));
      return kept;
    }
  }

  private Token fetch(Deadline deadline) throws ReceiverFailedException {
    Instant now = clock.instant();
    Response response;
    try {
      response = grant.ask(client, now, deadline);
    } catch (ReceiverFailedException e) {
      throw new ReceiverFailedException(NO_TOKEN + e.getMessage(), Duration.ZERO);
    }
    JsonPart answer = JsonPart.parse(response.body());
    String value = answer.get("access_token").text();
    if (!response.isSuccess() || !TOKEN.matcher(value).matches()) {
      String error = answer.get("error").text();
      throw new ReceiverFailedException(
          NO_TOKEN + response + (ERROR.matcher(error).matches() ? " " + error : ""),
          response.retryAfter());
    }
    Duration life = Duration.ofSeconds(answer.get("expires_in").number(USUAL_SECONDS));
    return new Token(value, now.plus(life.multipliedBy(9).dividedBy(10)), now.plus(life));
  }
}
