package dev.tidings.transport.common;

import dev.tidings.spi.TransportContext;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Gives a host's addresses. */
@FunctionalInterface
public interface HostLookup {
  InetAddress[] addresses(String host) throws UnknownHostException;

  /**
   * The JVM's resolver, with a wait that an attempt's deadline can end. Nothing interrupts the
   * resolver, so it runs on a thread of its own. A caller that is interrupted stays so.
   */
  static HostLookup of(TransportContext context) {
    return host -> {
      FutureTask<InetAddress[]> lookup = new FutureTask<>(() -> InetAddress.getAllByName(host));
      boolean literal = host.matches("\\d+(\\.\\d+){3}|.*:.*");
      if (literal || !startThread(context, lookup)) {
        lookup.run();
      }
      try {
        return lookup.get();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new UnknownHostException(host + " was not found in time");
      } catch (ExecutionException e) {
        throw new UnknownHostException(host);
      }
    };
  }

  /** Whether the JDK would map a name by the rules of 2003, to one that may have another owner. */
  static boolean isAmbiguous(String host) {
    return host.chars().anyMatch(c -> "ßẞς\u200C\u200D".indexOf(c) >= 0);
  }

  private static boolean startThread(TransportContext context, Runnable lookup) {
    try {
      TransportThreads.create(context, "dns", lookup).start();
      return true;
    } catch (IllegalStateException e) {
      return false; // A server that is stopping makes no threads, while the queue still drains.
    }
  }
}
