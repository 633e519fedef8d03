package dev.tidings.model;

import dev.tidings.servers.DatabaseServer;
import dev.tidings.servers.PostgresServer;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class PostgresModelTest extends SharedModelContract {
  @Override
  DatabaseServer startServer() {
    return PostgresServer.start();
  }
}
