package dev.tidings.store.sql.shared;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.servers.DatabaseServer;
import dev.tidings.servers.PostgresServer;
import dev.tidings.store.Insides;
import java.sql.SQLException;
import javax.sql.XADataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.postgresql.xa.PGXADataSource;

@Tag("slow")
class PostgresStoreTest extends ContentionContract {

  @Override
  DatabaseServer startServer() {
    return PostgresServer.start();
  }

  @Override
  XADataSource xaDataSource() {
    PGXADataSource source = new PGXADataSource();
    source.setUrl(server.jdbcUrl());
    return source;
  }

  @Test
  void aStateThatNoEntryHasIsLookedForWithoutReadingTheHistory() throws SQLException {
    server.execute(
        "INSERT INTO tidings_history SELECT lpad(i::text, 26, '0'), 'shop/mail', 10, 0, '', '', '' FROM generate_series(1, 20000) i",
        "ANALYZE tidings_history");

    assertThat(Insides.rowsReadForExpired(storage(), "mail")).isBetween(10L, 20L);
  }
}
