package dev.tidings.store.sql.shared;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A time limit on a borrowed connection's reads, which closing takes off again. */
final class NetworkLimit implements AutoCloseable {
  private static final int REFUSED = -1;

  private final Connection connection;
  private final int before;

  /**
   * Zero is no limit. On Liberty an {@code enlisted} connection gets none: Liberty would afterwards
   * reset all of its properties, which costs the caller a round trip.
   */
  NetworkLimit(Connection connection, Duration limit, boolean enlisted) {
    this.connection = connection;
    boolean liberty = connection.getClass().getName().startsWith("com.ibm.ws.");
    before = enlisted && liberty ? REFUSED : exchange((int) limit.toMillis());
  }

  boolean isSet() {
    return before != REFUSED;
  }

  @Override
  public void close() {
    if (isSet()) {
      exchange(before);
    }
  }

  private int exchange(int millis) {
    try {
      int old = connection.getNetworkTimeout();
      connection.setNetworkTimeout(Runnable::run, millis);
      return old;
    } catch (SQLException e) {
      return REFUSED;
    }
  }
}
