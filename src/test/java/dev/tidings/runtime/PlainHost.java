package dev.tidings.runtime;

import dev.tidings.engine.Heard;
import dev.tidings.engine.event.EventObservers;
import dev.tidings.spi.Endpoints;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/** Runs notifiers with no server: on daemon threads, with no JNDI, transactions or CDI events. */
public class PlainHost implements Host {
  @Override
  public String deployedName() {
    return "tidings";
  }

  @Override
  public ThreadFactory threads() {
    return task -> {
      Thread thread = new Thread(task);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Its thread ends by itself after the last polling task. */
  @Override
  public ScheduledExecutorService executor() {
    ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1, threads());
    executor.setRemoveOnCancelPolicy(true);
    executor.setKeepAliveTime(1, TimeUnit.SECONDS);
    executor.allowCoreThreadTimeOut(true);
    return executor;
  }

  @Override
  public EventObservers observers() {
    return Heard.NOBODY;
  }

  /** One whose application has these endpoints for a notifier. */
  public static PlainHost with(String notifier, Endpoints endpoints) {
    return new PlainHost() {
      @Override
      public Map<String, Endpoints> endpoints() {
        return Map.of(notifier, endpoints);
      }
    };
  }

  /** One on which every JNDI name is this database. */
  public static PlainHost on(DataSource database) {
    return new PlainHost() {
      @Override
      public DataSource dataSource(String key, String name) {
        return database;
      }
    };
  }
}
