package dev.tidings.store.sql.shared;

import dev.tidings.engine.store.CallRefusedException;
import dev.tidings.store.sql.Dialect;
import dev.tidings.store.sql.RecentTime;
import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.SqlFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;

/**
 * Does work in the caller's transaction, so that a failure undoes that work alone. Savepoints are
 * set in SQL, because JDBC forbids its own on a connection that JTA enlists. Thread-safe.
 */
final class EnlistedConnections {
  private static final Logger LOG = Logger.getLogger(EnlistedConnections.class.getName());

  private static final String RELEASE = "RELEASE SAVEPOINT " + Session.SAVEPOINT;

  private final DataSource dataSource;
  private final String name;
  private final Duration patience;
  private final RecentTime recent;
  private final Session.OwnTransaction own;
  private volatile boolean knownToEnlist;

  EnlistedConnections(
      DataSource dataSource,
      String name,
      Duration patience,
      RecentTime recent,
      Session.OwnTransaction own) {
    this.recent = recent;
    this.dataSource = dataSource;
    this.name = name;
    this.patience = patience;
    this.own = own;
  }

  <T> T run(StallGuard.Call call, DatabaseProduct product, Function<Session, T> work) {
    try (Connection connection = call.connectHere(dataSource);
        NetworkLimit limit = new NetworkLimit(connection, patience, true);
        Session session = new Session(connection, product.dialect(), recent, call::answered)) {
      if (!limit.isSet()) {
        call.abortWith(() -> abort(connection));
      }
      product.adapt(connection);
      boolean autoCommit = connection.getAutoCommit();
      if (!autoCommit && !knownToEnlist) {
        requireEnlisted(call, connection, session);
      }
      try {
        join(session, autoCommit);
        return underSavepoint(session, work);
      } finally {
        session.leave();
      }
    } catch (SQLException e) {
      throw SqlFailure.of(e, product.dialect());
    }
  }

  private void join(Session session, boolean autoCommit) {
    try {
      session.join(own);
      if (autoCommit) {
        // Liberty and some XA drivers report auto-commit inside a transaction.
        session.dialect().requireTransaction(session);
        if (!knownToEnlist) {
          session.flush();
          knownToEnlist = true;
        }
      }
    } catch (SqlFailure e) {
      boolean inside = e.is(SqlFailure.Cause.DISCONNECT) || e.is(SqlFailure.Cause.ABORTED);
      throw !autoCommit || inside ? e : outsideJta();
    }
  }

  private static <T> T underSavepoint(Session session, Function<Session, T> work) {
    try {
      T result = work.apply(session);
      session.defer(RELEASE);
      session.flush();
      return result;
    } catch (RuntimeException e) {
      if (e instanceof SqlFailure failure && failure.is(SqlFailure.Cause.ABORTED)) {
        throw e;
      }
      try {
        session.discard();
        session.defer("ROLLBACK TO SAVEPOINT " + Session.SAVEPOINT);
        session.defer(RELEASE);
        session.flush();
      } catch (SqlFailure lost) {
        throw new SqlFailure(
            "the database ended the caller's whole transaction, by a deadlock or a lost"
                + " connection");
      }
      throw e;
    }
  }

  /**
   * A plain pool with auto-commit off would roll the work back. A server gives one transaction the
   * same session again, or at least keeps JDBC's rules for an enlisted connection.
   */
  private void requireEnlisted(StallGuard.Call call, Connection connection, Session session)
      throws SQLException {
    Dialect dialect = session.dialect();
    long first = dialect.sessionId(session);
    try (Connection again = call.connectHere(dataSource);
        Session second = new Session(again, dialect)) {
      if (dialect.sessionId(second) != first && allowsSavepoint(connection)) {
        throw outsideJta();
      }
    }
    knownToEnlist = true;
  }

  private static boolean allowsSavepoint(Connection connection) {
    try {
      connection.releaseSavepoint(connection.setSavepoint());
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private CallRefusedException outsideJta() {
    return new CallRefusedException(
        name + " cannot join the caller's transaction: its DataSource must take part in JTA");
  }

  void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      LOG.log(Level.FINE, "{0} could not abort a connection", name);
    }
  }
}
