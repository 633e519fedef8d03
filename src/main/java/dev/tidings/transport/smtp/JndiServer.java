package dev.tidings.transport.smtp;

import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.TextSetting;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The mail server of a JNDI session, which an administrator may change at any time. JNDI tells of
 * no change, so a handler with mail to send looks again if the last look is a few seconds old.
 */
final class JndiServer implements ServerSource {
  private static final Logger LOG = Logger.getLogger(JndiServer.class.getName());
  private static final long FRESH_NANOS = Duration.ofSeconds(3).toNanos();

  private final TransportContext context;
  private final LongSupplier nanoTime;
  private final Lock looking = new ReentrantLock();
  private volatile MailServer server;
  private volatile long lookedAt;
  private volatile boolean closed;
  private volatile @Nullable String problem;

  // Guarded by the lock.
  private SessionCopy copy;

  JndiServer(TransportContext context, LongSupplier nanoTime) {
    Settings settings = context.settings();
    // The bounces' mailbox is no part of the session, and has a use for TLS and OAuth2.
    boolean readsBounces = settings.find(BounceUrl.SETTING).isPresent();
    TextSetting.forbid(
        settings,
        readsBounces ? SmtpTransportFactory.SERVER : SmtpTransportFactory.CONNECTION,
        "cannot be set beside MailSession, which decides how to connect");
    this.context = context;
    this.nanoTime = nanoTime;
    copy = SessionCopy.take(settings);
    server = copy.open(context);
    lookedAt = nanoTime.getAsLong();
  }

  @Override
  public MailServer current() {
    if (nanoTime.getAsLong() - lookedAt > FRESH_NANOS) {
      // After a quiet spell all wait for the look-up, or they would use a session of any age.
      looking.lock();
      try {
        if (nanoTime.getAsLong() - lookedAt > FRESH_NANOS) {
          lookAgain();
          lookedAt = nanoTime.getAsLong();
        }
      } finally {
        looking.unlock();
      }
    }
    return server;
  }

  @Override
  public Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  @Override
  public void close() {
    closed = true;
    server.idle().close();
  }

  private void lookAgain() {
    try {
      SessionCopy fresh = SessionCopy.take(context.settings());
      if (!fresh.equals(copy)) {
        MailServer former = server;
        server = fresh.open(context);
        copy = fresh;
        former.idle().close();
        if (closed) {
          close();
        }
        LOG.info(line("the mail session has changed, and new connections use it"));
      }
      problem = null;
    } catch (RuntimeException e) {
      // The words of the server's own code might quote the password.
      String fault =
          e instanceof InvalidSettingException
              ? String.valueOf(e.getMessage())
              : "Looking the mail session up threw " + e.getClass().getName();
      if (!fault.equals(problem)) {
        LOG.warning(line("the mail session cannot be used, so the last good one stays: " + fault));
        problem = fault;
      }
    }
  }

  private String line(String text) {
    return "Notifier '" + context.notifier() + "': " + text;
  }
}
