package dev.tidings.store.sql.shared;

import dev.tidings.servers.DatabaseServer;
import dev.tidings.servers.PgBouncerServer;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class PgBouncerStoreTest extends PostgresStoreTest {
  @Override
  DatabaseServer startServer() {
    return PgBouncerServer.start();
  }

  /** No test here: a session's setting would stay in PgBouncer's own pool. */
  @Override
  void afterAFailOverSessionsThatAreReadOnlyAreReplaced() {}
}
