package dev.tidings.engine;

import static dev.tidings.engine.Rehearsal.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.engine.stats.Count;
import dev.tidings.engine.store.Retention;
import dev.tidings.spi.Outcome;
import dev.tidings.store.Chores;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Transactions;
import dev.tidings.store.sql.embedded.EmbeddedStores;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadLetterLimitTest extends Simulated {

  @Test
  void anOutageThatOutlastsTheRetriesLosesNothing() {
    Rehearsal mail = start("DelayedSend=1");
    mail.receiver = delivery -> Outcome.receiverFailed("503");
    for (int round = 0; round < 3; round++) {
      assertThat(mail.send(5000)).doesNotContainNull();
      time.advance(20_000);
      Chores.trim(storage, Retention.DEFAULTS);
    }
    assertThat(mail.engine.deadLetterCount()).isEqualTo(15_000);

    mail.receiver = delivery -> Outcome.delivered();
    while (mail.engine.deadLetters().replayAll() > 0) {
      time.advance(1000);
    }

    assertThat(mail.counts().get(Count.DELIVERED)).isEqualTo(15_000);
  }

  @Test
  void atTheLimitNewMessagesAreRefusedAfterWarnings() {
    Rehearsal mail = start("MaxDeadLetters=10; MessageWindow=1");
    mail.receiver = delivery -> Outcome.permanent("refused");
    List<String> ids = mail.send(5);
    time.advance(100);
    assertThat(log.containing("will be refused at MaxDeadLetters=10")).hasSize(1);

    mail.send(5);
    time.advance(100);

    assertThatThrownBy(mail.add(text("refused").build())::orThrow)
        .hasMessageContaining("MaxDeadLetters is 10");
    assertThat(mail.engine.deadLetterCount()).isEqualTo(10);
    mail.engine.deadLetters().discard(ids.get(0));
    assertThat(mail.send(text("accepted"))).isNotNull();
  }

  @Test
  void aRetentionOutlastsItsNotifier(@TempDir Path folder) {
    try (MessageStore disk =
        EmbeddedStores.open(folder, time, Transactions.PLAIN, KeyRing.none())) {
      Rehearsal mail = notifier("mail", disk, "KeepDeadLetters=30s").start();
      mail.receiver = delivery -> Outcome.permanent("refused");
      mail.send(1);
      time.advance(1000);
      mail.stop(1);
    }
    time.advance(40_000);

    try (MessageStore disk =
        EmbeddedStores.open(folder, time, Transactions.PLAIN, KeyRing.none())) {
      assertThat(disk.held()).containsEntry("mail", 1);
      Chores.trim(disk, Retention.DEFAULTS);
      assertThat(disk.held()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"30", "0d", "-1d", "never"})
  void anUnclearRetentionIsRefused(String text) {
    assertThatThrownBy(() -> start("KeepDeadLetters=" + text))
        .hasMessageContaining("KeepDeadLetters");
  }
}
