package dev.tidings.transport.common;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tidings.spi.TransportContext;
import java.time.Duration;

/** Makes and awaits a transport's own threads. */
public final class TransportThreads {
  public static final Duration CLOSE_WAIT = Duration.ofSeconds(2);

  private TransportThreads() {}

  public static Thread create(TransportContext context, String role, Runnable task) {
    Thread thread = context.threads().newThread(task);
    thread.setName("tidings-" + context.notifier() + "-" + role);
    return thread;
  }

  /** Waits through an interrupt, but not for ever: nothing can end a name look-up. */
  public static void join(Thread thread) {
    long end = System.nanoTime() + CLOSE_WAIT.toNanos();
    boolean interrupted = false;
    while (thread.isAlive() && end - System.nanoTime() > 0) {
      try {
        NANOSECONDS.timedJoin(thread, end - System.nanoTime());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
