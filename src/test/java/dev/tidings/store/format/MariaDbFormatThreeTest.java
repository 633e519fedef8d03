package dev.tidings.store.format;

import dev.tidings.servers.DatabaseServer;
import dev.tidings.servers.MariaDbServer;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MariaDbFormatThreeTest extends FormatThreeContract {
  @Override
  DatabaseServer startServer() {
    return MariaDbServer.start();
  }
}
