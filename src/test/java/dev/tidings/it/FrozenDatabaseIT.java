package dev.tidings.it;

import static dev.tidings.it.Teller.Step.BOOK;
import static dev.tidings.it.Teller.Step.SEND;
import static dev.tidings.it.Teller.Step.SEND_AND_CATCH;
import static dev.tidings.it.Teller.Step.SEND_OUTSIDE;
import static dev.tidings.it.Teller.Step.WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.it.Bank.Errand;
import dev.tidings.it.Bank.Result;
import dev.tidings.it.Teller.Boundary;
import dev.tidings.it.Teller.Step;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Databases that stop answering, behind the server's own pools as the manual sets them up. */
class FrozenDatabaseIT {
  private static final List<String> STORES =
      List.of("postgres", "postgres-xa", "mariadb", "mariadb-xa");

  @Test
  void sendsAreRefusedOtherStoresWorkAndAllResumes() throws Exception {
    ExecutorService callers = Executors.newCachedThreadPool();
    try (Bank bank = new Bank()) {
      Callable<Result> begun = bank.begin(errand("postgres"), BOOK, WAIT, SEND_AND_CATCH);
      bank.postgres.freeze();
      bank.mariadb.freeze();
      Future<Result> withConnection = callers.submit(begun);
      try {
        // Until the store has noticed, a transaction's first connection is the pool's to refuse.
        for (Step send : List.of(SEND_OUTSIDE, SEND)) {
          Map<String, Future<Result>> results = new LinkedHashMap<>();
          STORES.forEach(it -> results.put(it, callers.submit(() -> bank.run(errand(it), send))));
          assertThat(bank.run(errand("embedded"), SEND).end()).isEqualTo(Teller.COMMITTED);
          results.forEach(
              (store, result) ->
                  assertThat(result)
                      .as("%s on %s", send, store)
                      .succeedsWithin(Duration.ofMinutes(1))
                      .matches(it -> it.end().startsWith("dev.tidings.StoreUnavailableException")));
        }
      } finally {
        bank.postgres.thaw();
        bank.mariadb.thaw();
      }

      assertThat(withConnection.get().sends()).containsExactly("StoreUnavailableException");
      for (String store : STORES) {
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> bank.run(errand(store), SEND).end().equals(Teller.COMMITTED));
      }
    } finally {
      callers.shutdownNow();
    }
  }

  private static Errand errand(String store) {
    return new Errand(Boundary.TRANSACTIONAL, store, "postgres", "frozen");
  }
}
