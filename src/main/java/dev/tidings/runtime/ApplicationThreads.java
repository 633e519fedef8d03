package dev.tidings.runtime;

import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.engine.thread.Step;
import dev.tidings.engine.thread.ThreadWorker;
import dev.tidings.engine.thread.Worker;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * An application's threads and polling tasks.
 *
 * <p>A server gives a new thread or task the class loader and the identity of whoever asks for it.
 * So all asking is done by one starter thread, which is made while the application starts and never
 * blocks. Polling tasks only signal: Payara's default executor runs one task at a time, and
 * Liberty's shares the HTTP threads.
 *
 * <p>The starter replaces the workers' lost threads, and a polling task replaces the starter's. A
 * server that stops the application ends both, so the threads that it takes back stay ended.
 */
final class ApplicationThreads implements Scheduler {
  private static final Logger LOG = Logger.getLogger(ApplicationThreads.class.getName());

  private static final Duration REVIVE_EVERY = Duration.ofMillis(500);

  private final Set<ThreadWorker> workers = ConcurrentHashMap.newKeySet();
  private final PollingTask starterWatch;
  private final ThreadFactory threads;
  private final ScheduledExecutorService executor;
  private final ThreadWorker starter;
  private final Queue<Runnable> requests = new ArrayDeque<>();
  private boolean closed;
  private long revivedNanos = System.nanoTime();

  ApplicationThreads(ThreadFactory threads, ScheduledExecutorService executor) {
    this.threads = threads;
    this.executor = executor;
    starter = new ThreadWorker("tidings-starter", this::serve, threads, Runnable::run);
    starterWatch = new PollingTask(REVIVE_EVERY, starter::revive);
  }

  /** Call this on the thread that starts the application. */
  void open() {
    starter.start();
    enqueue(starterWatch::schedule);
  }

  @Override
  public Worker worker(String name, Step step) {
    ThreadWorker worker =
        new ThreadWorker(
            name,
            step,
            threads,
            start -> {
              if (!request(start)) {
                throw stopped();
              }
            });
    workers.add(worker);
    return worker;
  }

  @Override
  public Poll poll(Duration period, Runnable signal) {
    PollingTask task = new PollingTask(period, signal);
    enqueue(task::schedule);
    return task;
  }

  /**
   * Does the work on a new thread of the application, and waits for it. The thread has no
   * transaction and nobody's identity.
   */
  <T> T call(Supplier<T> work) {
    FutureTask<T> task = new FutureTask<>(work::get);
    FutureTask<Thread> thread = new FutureTask<>(() -> started(task));
    if (!request(thread)) {
      throw stopped();
    }
    try {
      // Joined, because a server that is stopping may end the thread without running the task.
      thread.get().join();
      if (!task.isDone()) {
        throw stopped();
      }
      return task.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted; the request may still take effect", e);
    }
  }

  /** Serves what has been asked so far, and nothing more. */
  void close(Duration timeout) {
    synchronized (requests) {
      closed = true;
    }
    starterWatch.cancel();
    starter.wake();
    starter.awaitEnd(timeout);
  }

  private Thread started(Runnable task) {
    Thread thread = threads.newThread(task);
    thread.setName("tidings-administration");
    thread.start();
    return thread;
  }

  /** For what someone waits for, and so must not lie until the starter is replaced. */
  private boolean request(Runnable request) {
    return !starter.isBroken() && enqueue(request);
  }

  private boolean enqueue(Runnable request) {
    synchronized (requests) {
      if (closed) {
        return false;
      }
      requests.add(request);
    }
    starter.wake();
    return true;
  }

  private long serve() {
    Runnable request;
    synchronized (requests) {
      request = requests.poll();
      if (request == null && closed) {
        return Step.DONE;
      }
    }
    if (request != null) {
      request.run();
      return Step.AGAIN;
    }
    if (System.nanoTime() - revivedNanos >= REVIVE_EVERY.toNanos()) {
      revivedNanos = System.nanoTime();
      workers.removeIf(worker -> !worker.revive());
    }
    return REVIVE_EVERY.toMillis();
  }

  private static StoreUnavailableException stopped() {
    return new StoreUnavailableException("The application's threads have stopped");
  }

  private final class PollingTask implements Poll {
    private final long millis;
    private final Runnable signal;
    private @Nullable Future<?> scheduled;
    private boolean cancelled;

    PollingTask(Duration period, Runnable signal) {
      this.millis = period.toMillis();
      this.signal = signal;
    }

    synchronized void schedule() {
      if (cancelled) {
        return;
      }
      try {
        scheduled = executor.scheduleWithFixedDelay(signal, millis, millis, TimeUnit.MILLISECONDS);
      } catch (RejectedExecutionException e) {
        LOG.log(Level.WARNING, "The executor refused a polling task", e);
      }
    }

    @Override
    public synchronized void cancel() {
      cancelled = true;
      if (scheduled != null) {
        scheduled.cancel(false);
      }
    }
  }
}
