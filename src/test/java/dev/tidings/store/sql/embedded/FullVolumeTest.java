package dev.tidings.store.sql.embedded;

import static dev.tidings.store.Messages.add;
import static dev.tidings.store.Messages.deliver;
import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidings.Message;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.store.AttemptReport;
import dev.tidings.engine.store.CallRefusedException;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.Settlement;
import dev.tidings.engine.store.Store;
import dev.tidings.spi.Progress;
import dev.tidings.store.Chores;
import dev.tidings.store.ManualClock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Messages;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Transactions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The embedded store on a real volume of 16 MB. It is skipped where none may be mounted. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class FullVolumeTest {
  private final ManualClock clock = new ManualClock();
  private Path volume;
  private MessageStore storage;
  private Store store;

  @BeforeEach
  void mount(@TempDir Path folder) throws Exception {
    assumeTrue(run("mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder.toString()));
    volume = folder;
    storage =
        EmbeddedStores.open(volume.resolve("shop"), clock, Transactions.PLAIN, KeyRing.none());
    store = storage.open("mail");
  }

  @AfterEach
  void unmount() throws Exception {
    if (storage != null) {
      storage.close();
    }
    if (volume != null) {
      assertThat(run("umount", volume.toString())).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 2000, 50_000})
  void sendsAreRefusedWhileThereIsStillRoomToFailEachThriceAndThenDeliverIt(int size) {
    AtomicInteger accepted = new AtomicInteger();
    Throwable refusal =
        catchThrowable(
            () -> {
              while (accepted.get() < 100_000) {
                add(store, text("x".repeat(size)));
                accepted.incrementAndGet();
              }
            });
    assertThat(refusal)
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContainingAll("tidings.db", "disk is nearly full");
    assertThat(accepted.get() * (size + 2000L)).isGreaterThan(4_000_000);
    Chores.trim(storage, Retention.DEFAULTS);
    assertThatThrownBy(store.queue()::probe).isInstanceOf(StoreUnavailableException.class);

    for (int attempt = 1; attempt <= 3; attempt++) {
      failAll(attempt);
      clock.advance(Duration.ofMinutes(2));
    }
    int delivered = 0;
    for (Claim.Window it = take(store, 1000); !it.messages().isEmpty(); it = take(store, 1000)) {
      delivered += deliver(store, it).size();
    }
    assertThat(delivered).isEqualTo(accepted.get());
    store.queue().probe();
  }

  @Test
  void aSendThatIsTooLargeForWhatIsLeftFailsAlone() {
    Message.Builder[] many = new Message.Builder[9000];
    Arrays.fill(many, text("x"));
    assertThatThrownBy(() -> add(store, many)).isInstanceOf(CallRefusedException.class);
    assertThatThrownBy(() -> add(store, text("x".repeat(7_000_000))))
        .isInstanceOf(CallRefusedException.class)
        .hasMessageContaining("too little room");

    add(store, text("small"));
    assertThat(store.queue().size()).isOne();
  }

  private void failAll(int attempt) {
    AttemptReport report = new AttemptReport(Progress.NONE.with("cause", "x".repeat(600)), null);
    for (Claim.Window it = take(store, 1000); !it.messages().isEmpty(); it = take(store, 1000)) {
      Messages.record(
          store,
          it,
          it.messages().stream()
              .<Settlement>map(one -> new Settlement.Postponed(one, attempt, 60_000, report))
              .toList());
    }
  }

  private static boolean run(String... command) throws IOException, InterruptedException {
    return new ProcessBuilder(command).inheritIO().start().waitFor() == 0;
  }
}
