package dev.tidings.store;

import static dev.tidings.store.Messages.add;
import static dev.tidings.store.Messages.kill;
import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.text;
import static dev.tidings.store.Messages.texts;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.Store;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Transactions;
import dev.tidings.store.sql.embedded.EmbeddedStores;
import dev.tidings.store.sql.embedded.MemoryStores;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClockWatchTest {
  private static final Retention A_WEEK = new Retention(ofDays(7), 9, ofDays(7), 9);

  private final ManualClock clock = new ManualClock();
  @TempDir Path folder;
  @AutoClose private MessageStore stores;
  private Store mail;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aJumpAheadPurgesNothingUntilItHasHeldForAnHour(boolean onDisk) {
    open(onDisk);
    kill(mail, text("a"), "refused");
    kill(mail, text("b").expiresIn(ofDays(1)), "refused");

    clock.jump(ofDays(15));
    tidyAfter(ofSeconds(13));
    clock.jump(ofDays(-15));
    tidyAfter(ofHours(2));
    assertThat(mail.deadLetters().count()).isEqualTo(2);

    clock.jump(ofDays(15));
    tidyAfter(ofMinutes(59));
    assertThat(mail.deadLetters().count()).isEqualTo(2);
    tidyAfter(ofMinutes(2));
    assertThat(mail.deadLetters().count()).isZero();
  }

  @Test
  void aStartWhileTheClockIsAheadPurgesNothing() {
    open(true);
    kill(mail, text("a"), "refused");
    stores.close();

    clock.jump(ofDays(15));
    open(true);
    tidyAfter(ofSeconds(13));

    assertThat(mail.deadLetters().count()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, false"})
  void whatWasDueStillIsAfterAStepBack(boolean onDisk, boolean whileStopped) {
    open(onDisk);
    Instant inTenMinutes = Instant.ofEpochMilli(clock.millis()).plus(ofMinutes(10));
    add(mail, text("due").expiresIn(ofMinutes(5)), text("later").notBefore(inTenMinutes));
    clock.advance(ofSeconds(3));

    clock.jump(ofHours(-1));
    if (whileStopped) {
      stores.close();
      open(true);
    }
    Chores.catchUp(stores);

    assertThat(Messages.oldestAge(mail)).isBetween(ofSeconds(3), ofSeconds(15));
    Claim.Window window = take(mail, 9);
    assertThat(texts(window)).containsExactly("due");
    assertThat(window.messages().get(0).expiresAt() - window.now()).isBetween(280_000L, 300_000L);
    clock.advance(ofMinutes(69));
    assertThat(take(mail, 9).messages()).isEmpty();
  }

  private void open(boolean onDisk) {
    stores =
        onDisk
            ? EmbeddedStores.open(folder, clock, Transactions.PLAIN, KeyRing.none())
            : MemoryStores.open(clock, null);
    mail = stores.open("mail");
    Ended.of(mail, A_WEEK);
  }

  private void tidyAfter(Duration time) {
    Chores.catchUp(stores);
    clock.advance(time);
    Chores.trim(stores, Retention.DEFAULTS);
    mail.deadLetters().expire(9);
  }
}
