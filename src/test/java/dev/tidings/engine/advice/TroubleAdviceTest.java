package dev.tidings.engine.advice;

import static dev.tidings.engine.Rehearsal.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.FailingDatabase;
import dev.tidings.engine.Rehearsal;
import dev.tidings.engine.Simulated;
import dev.tidings.spi.Outcome;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The advice on troubles that no tuning cures, from the real engine on a stepped clock. */
class TroubleAdviceTest extends Simulated {
  @Test
  void oneDeathEndsHealthyForAMinute() {
    Rehearsal mail = start("");
    mail.receiver =
        delivery ->
            mail.attempts.size() == 3 ? Outcome.permanent("no such user") : Outcome.delivered();
    mail.send(5);

    assertThat(after(2, mail).cause()).isEqualTo(Cause.MESSAGES_DYING);
    assertThat(after(50, mail).text()).contains("1 died and 0 expired");
    assertThat(after(10, mail).cause()).isEqualTo(Cause.HEALTHY);
  }

  @Test
  void anExpiryEndsHealthyToo() {
    Rehearsal sms = start("");
    sms.send(text("code").expiresIn(Duration.ofMillis(100)));

    assertThat(after(2, sms).text()).contains("0 died and 1 expired");
  }

  @Test
  void aBrokenStoreIsNamedUntilItWorks() {
    FailingDatabase database = new FailingDatabase();
    MessageStore store =
        MessageStore.local(database.around(storage.database()), time, KeyRing.none());
    Rehearsal mail = notifier("mail", store, "").start();
    database.down = true;
    assertThatThrownBy(() -> mail.send(1)).isInstanceOf(StoreUnavailableException.class);

    assertThat(after(2, mail).cause()).isEqualTo(Cause.FAULT);
    assertThat(after(100, mail).text()).contains("the database is down");
    database.down = false;
    assertThat(after(3, mail).cause()).isEqualTo(Cause.HEALTHY);
  }

  @Test
  void theLimitOfDeadLettersIsWarnedOfAndItsRefusalsAreNoBurst() {
    Rehearsal mail = start("MaxDeadLetters=8");
    mail.receiver = delivery -> Outcome.permanent("refused");
    mail.send(4);
    assertThat(after(70, mail).cause()).isEqualTo(Cause.DEAD_LETTERS_FILLING);

    mail.send(4);
    time.advance(1000);
    assertThat(mail.send(20)).containsOnlyNulls();

    Advice advice = after(2, mail);
    assertThat(advice.cause()).isEqualTo(Cause.DEAD_LETTERS_FULL);
    assertThat(advice.text()).contains("are refused at MaxDeadLetters=8");
    assertThat(advice.settings()).isEmpty();
  }

  @Test
  void anOutageThatWouldReachTheLimitWithinAnHourIsWarnedOfAtOnce() {
    Rehearsal mail = start("MaxDeadLetters=1000; DelayedSend=none");
    mail.receiver = delivery -> Outcome.receiverFailed("503");
    mail.send(50);

    Advice advice = after(2, mail);
    assertThat(advice.cause()).isEqualTo(Cause.RECEIVER_DOWN);
    assertThat(advice.text()).contains("\"503\"", "will be refused at MaxDeadLetters=1000");
  }

  @Test
  void manyRefusalsInTheSameWordsAreNamedWithoutTheirParticularsUntilOneIsDelivered() {
    Rehearsal mail = start("");
    mail.receiver =
        delivery ->
            Outcome.permanent(
                "550 5.7.1 <user%d@example.org> policy %s"
                    .formatted(mail.attempts.size(), delivery.id()));
    mail.send(9);
    assertThat(after(2, mail).cause()).isEqualTo(Cause.MESSAGES_DYING);

    mail.send(1);
    assertThat(after(2, mail).cause()).isEqualTo(Cause.SAME_REFUSAL);
    assertThat(mail.engine.advice().text()).contains("\"550 5.7.1 ... policy ...\"");

    mail.receiver = delivery -> Outcome.delivered();
    mail.send(1);
    assertThat(after(2, mail).cause()).isEqualTo(Cause.MESSAGES_DYING);
  }

  @Test
  void neitherOneMessagesRetriesNorDifferentWordsAreAStreak() {
    Rehearsal mail = start("DelayedSend=0, 0, 0, 0, 0, 0, 0, 0, 0");
    mail.receiver = delivery -> Outcome.retry("busy");
    mail.send(2);
    assertThat(after(20, mail).text()).doesNotContain("same words");

    mail.receiver = delivery -> Outcome.permanent("55" + mail.attempts.size() % 2);
    mail.send(30);
    assertThat(after(2, mail).text()).doesNotContain("same words");
  }

  private Advice after(int seconds, Rehearsal notifier) {
    time.advance(seconds * 1000L);
    return notifier.engine.advice();
  }
}
