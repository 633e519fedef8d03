package dev.tidings.store.format;

import dev.tidings.servers.DatabaseServer;
import dev.tidings.servers.PostgresServer;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class PostgresFormatThreeTest extends FormatThreeContract {
  @Override
  DatabaseServer startServer() {
    return PostgresServer.start();
  }
}
