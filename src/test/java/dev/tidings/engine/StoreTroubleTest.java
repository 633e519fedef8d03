package dev.tidings.engine;

import static dev.tidings.engine.Rehearsal.envelopes;
import static dev.tidings.engine.Rehearsal.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.DeadLetters;
import dev.tidings.MessageState;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.stats.Count;
import dev.tidings.spi.Outcome;
import dev.tidings.store.Chores;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Messages;
import dev.tidings.store.Staged;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.embedded.MemoryStores;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoreTroubleTest extends Simulated {

  private final FailingDatabase database = new FailingDatabase();
  private final MessageStore disk =
      MessageStore.local(
          database.around(MemoryStores.open(time, null).database()), time, KeyRing.none());

  @Test
  void aFailedSendFreesItsSlotAndHealthReturnsUnaided() {
    Rehearsal mail = notifier("mail", disk, "").start();
    database.down = true;
    assertThatThrownBy(() -> mail.send(1)).isInstanceOf(StoreUnavailableException.class);
    time.advance(5000);
    assertThat(mail.size()).isZero();
    assertThat(mail.engine.fault()).contains("the database is down");

    database.down = false;
    time.advance(1000);
    assertThat(mail.engine.fault()).isNull();
    assertThat(log.containing("the store is unavailable")).hasSize(1);
  }

  @Test
  void sendingStopsWhileOutcomesCannotBeRecordedAndNothingIsRepeated() {
    StoreDouble store = durable(StoreDouble.Kind.EMBEDDED);
    Rehearsal mail = start(store, "MessageWindow=10");
    mail.receiver = mail.taking(100);
    List<String> ids = mail.send(20);
    store.failing.add("record");
    time.advance(10_000);
    assertThat(mail.attempts).hasSize(2);

    store.failing.clear();
    time.advance(10_000);
    assertThat(mail.attemptedIds()).isEqualTo(ids);
  }

  @Test
  void aCommitThatTheStoreMissesIsRepeated() {
    Rehearsal mail = notifier("mail", disk, "MessageWindow=1").start();
    Staged<List<String>> pending = mail.stage(text("paid").build());
    database.down = true;
    pending.commit();
    time.advance(3000);
    assertThat(mail.attempts).isEmpty();
    database.down = false;
    Chores.catchUp(disk);
    time.advance(1000);
    assertThat(mail.attemptedIds()).isEqualTo(pending.result());
  }

  @Test
  void aNodeStartsWhileItsDatabaseIsDown() {
    StoreDouble store = durable(StoreDouble.Kind.SHARED);
    Messages.submit(storage.open("mail"), envelopes(text("waiting").build()), 1);
    store.failing.addAll(List.of("changes", "size", "claim", "probe"));
    Rehearsal mail = start(store, "");
    assertThat(mail.engine.fault()).isNotNull();
    store.failing.clear();
    time.advance(3000);
    assertThat(mail.attempts).hasSize(1);
    assertThat(mail.engine.fault()).isNull();
    assertThat(mail.size()).isZero();
  }

  @Test
  void aLongWindowRenewsItsLeaseAlsoThroughAStop() {
    StoreDouble store = durable(StoreDouble.Kind.SHARED);
    Rehearsal mail = start(store, "MessageWindow=2");
    mail.receiver =
        delivery -> {
          if (mail.attempts.size() == 2) {
            mail.engine.beginStop(Duration.ofSeconds(60));
          }
          return mail.taking(28_000).send(delivery);
        };
    mail.send(2);
    time.settle();
    assertThat(mail.counts().get(Count.DELIVERED)).isEqualTo(2);
    assertThat(store.calls("renew")).isEqualTo(5);
  }

  @Test
  void aNodeThatWakesFromAFreezeDoesNotGoOnWithItsWindow() {
    StoreDouble store = durable(StoreDouble.Kind.SHARED);
    Rehearsal mail = start(store, "MessageWindow=3");
    mail.receiver =
        delivery -> {
          store.ignored.add("record");
          store.results.put("record", recorded -> List.of());
          store.failing.add("claim");
          time.freeze(60_000);
          return Outcome.delivered();
        };
    mail.send(3);
    time.settle();
    assertThat(mail.attempts).hasSize(1);
    assertThat(mail.counts().get(Count.DELIVERED)).isZero();
    assertThat(log.containing("lease ran out")).hasSize(1);
  }

  @Test
  void aClaimThatWaitedForTheDatabaseExpiresNothingEarly() {
    StoreDouble store = durable(StoreDouble.Kind.SHARED);
    Rehearsal sms = start(store, "MessageWindow=1");
    String id = sms.send(text("code").expiresIn(Duration.ofSeconds(30)));
    store.once.put("claim", () -> time.advance(20_000));
    time.advance(21_000);
    assertThat(sms.state(id)).isEqualTo(MessageState.DELIVERED);
  }

  @Test
  void theLargestQueueHasRoomAfterSendingAnotherNodesMessage() {
    StoreDouble store = durable(StoreDouble.Kind.SHARED);
    Rehearsal mail = start(store, "MaxQueueSize=2147483647; TimerInterval=100");
    Messages.submit(storage.open("mail"), envelopes(text("from another node").build()), 1);
    time.advance(300);
    assertThat(mail.attempts).hasSize(1);
    assertThat(mail.send(text("from this node"))).isNotNull();
  }

  @Test
  void deadLettersCanBeDiscardedWhileTheDiskIsFull() {
    StoreDouble store = durable(StoreDouble.Kind.EMBEDDED);
    Rehearsal mail = start(store, "");
    mail.receiver = delivery -> Outcome.permanent("refused");
    mail.send(3);
    time.advance(1000);
    store.failing.addAll(List.of("add", "probe", "check"));
    time.advance(15_000);

    mail.engine.deadLetters().start(DeadLetters.Job.Action.DISCARD, DeadLetters.Filter.ALL);
    time.advance(5000);

    assertThat(mail.engine.deadLetterCount()).isZero();
  }
}
