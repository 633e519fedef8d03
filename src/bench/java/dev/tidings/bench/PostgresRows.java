package dev.tidings.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.servers.PostgresServer;
import java.sql.SQLException;
import java.util.Map;

/** A shared store beside db-scheduler, on one PostgreSQL with its default, durable settings. */
final class PostgresRows {
  static final String ROOM = "1000000";

  private static final int PRODUCERS = 16;

  private final PostgresServer server;
  private final Rig rig;
  private final DbScheduler rival;

  private interface Comparison {
    void run(PostgresRows sides) throws Exception;
  }

  private PostgresRows(PostgresServer server, Rig rig, DbScheduler rival) {
    this.server = server;
    this.rig = rig;
    this.rival = rival;
  }

  /** A pool so large that no thread of either side waits for a connection. */
  static HikariDataSource pool(PostgresServer server) {
    return server.pool(config -> config.setMaximumPoolSize(120));
  }

  /** Before each round, so that autovacuum's timing decides nothing. */
  static void vacuum(PostgresServer server) throws SQLException {
    server.execute("VACUUM ANALYZE");
  }

  /** Producers send outside a transaction while the handlers drain. */
  static void endToEnd(Sheet sheet) throws Exception {
    int count = Bench.messages(8000);
    onOneDatabase(
        sides ->
            sheet.rank(
                sheet.compareWithBest(
                    () -> {
                      vacuum(sides.server);
                      return sides.rig.rateOfSends(PRODUCERS, count);
                    },
                    DbScheduler.POLLINGS,
                    polling -> {
                      vacuum(sides.server);
                      return sides.rival.rate(polling, count, () -> sides.scheduleEach(count));
                    })));
  }

  /** Only the draining is timed. */
  static void drain(Sheet sheet) throws Exception {
    int count = Bench.messages(24_000);
    onOneDatabase(
        sides ->
            sheet.compareWithBest(
                () -> rateOfDrain(sides.server, sides.rig, count),
                DbScheduler.POLLINGS,
                polling -> {
                  sides.rival.scheduleAll(count);
                  vacuum(sides.server);
                  return sides.rival.rate(polling, count, () -> {});
                }));
  }

  static double rateOfDrain(PostgresServer server, Rig rig, int count) throws Exception {
    rig.pause();
    rig.sendInBatches(count);
    vacuum(server);
    return rig.rate(count, rig::resume);
  }

  /** Only the storing is timed. What was stored is then drained, to check that all is there. */
  static void enqueue(Sheet sheet) throws Exception {
    int count = Bench.messages(5000);
    onOneDatabase(
        sides ->
            sheet.compare(
                Sheet.RATE,
                () -> count / sides.rig.secondsToStore(count, () -> sides.sendEach(count)),
                () -> {
                  double rate = Work.rate(count, () -> sides.scheduleEach(count));
                  sides.rival.rate(DbScheduler.POLLINGS.get(0), count, () -> {});
                  return rate;
                }));
  }

  private static void onOneDatabase(Comparison comparison) throws Exception {
    try (PostgresServer server = PostgresServer.start();
        HikariDataSource pool = pool(server);
        Rig rig = new Rig(Map.of("ThreadCount", "6", "MaxQueueSize", ROOM), () -> {}, pool)) {
      server.execute(DbScheduler.SCHEMA);
      comparison.run(new PostgresRows(server, rig, new DbScheduler(pool)));
    }
  }

  private void sendEach(int count) throws Exception {
    Work.inParallel(PRODUCERS, count, i -> rig.notifier.send(Ledger.message(i)));
  }

  private void scheduleEach(int count) throws Exception {
    Work.inParallel(PRODUCERS, count, rival::schedule);
  }
}
