package dev.tidings.model;

import dev.tidings.servers.DatabaseServer;
import dev.tidings.servers.MySqlServer;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MySqlModelTest extends SharedModelContract {
  @Override
  DatabaseServer startServer() {
    return MySqlServer.start();
  }
}
