package dev.tidings.model;

import dev.tidings.servers.DatabaseServer;
import dev.tidings.servers.PostgresServer;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class PostgresModelTest extends SharedModelContract {
  @Override
  DatabaseServer startServer() throws SQLException {
    DatabaseServer server = PostgresServer.start();
    server.execute(
        "CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql"
            + " AS $$ SELECT to_timestamp((current_setting('model.now')::numeric + 0.5) / 1000) $$");
    return server;
  }

  @Override
  String setClock(long millis) {
    return "SET search_path = public, pg_catalog; SET model.now = " + millis;
  }
}
