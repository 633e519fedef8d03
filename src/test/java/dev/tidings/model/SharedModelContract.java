package dev.tidings.model;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.engine.Simulation;
import dev.tidings.servers.DatabaseServer;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Two nodes on a database server, whose sessions are told the simulation's time. */
abstract class SharedModelContract extends ModelContract {
  private DatabaseServer server;
  private HikariDataSource pool;

  abstract DatabaseServer startServer();

  @BeforeAll
  void start() throws SQLException {
    server = startServer();
    server.allowSettingClock();
    pool = server.pool(config -> config.setMaximumPoolSize(10));
  }

  @AfterAll
  void stop() {
    if (server != null) {
      pool.close();
      server.close();
    }
  }

  @Override
  Cluster cluster(Simulation time, Path dataDir) {
    Cluster.Database database =
        new Cluster.Database(pool, connection -> server.setClock(connection, time.millis()));
    return new Cluster(time, "jdbc/shop", dataDir, database);
  }

  @Override
  int quickSeeds() {
    return 2;
  }
}
