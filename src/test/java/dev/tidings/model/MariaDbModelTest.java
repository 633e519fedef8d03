package dev.tidings.model;

import dev.tidings.servers.DatabaseServer;
import dev.tidings.servers.MariaDbServer;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MariaDbModelTest extends SharedModelContract {
  @Override
  DatabaseServer startServer() {
    return MariaDbServer.start();
  }
}
