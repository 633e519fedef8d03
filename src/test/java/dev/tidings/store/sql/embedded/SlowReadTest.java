package dev.tidings.store.sql.embedded;

import static dev.tidings.store.Messages.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.engine.Rehearsal;
import dev.tidings.engine.Simulated;
import dev.tidings.engine.stats.Count;
import dev.tidings.engine.store.Envelope;
import dev.tidings.spi.Outcome;
import dev.tidings.store.ForwardingDatabase;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.Transactions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A large message is read when its turn comes, and the database may hang just then. */
class SlowReadTest extends Simulated {
  private final Message.Builder large = text("large".repeat(1000));
  private Runnable duringRead;
  private MessageStore embedded;
  private Rehearsal mail;

  @BeforeEach
  void open(@TempDir Path folder) {
    embedded = EmbeddedStores.open(folder, time, Transactions.PLAIN, KeyRing.none());
    MessageStore store = MessageStore.local(new SlowReads(), time, KeyRing.none());
    mail = notifier("mail", store, "MessageWindow=1; DelayedSend=none").start();
  }

  @AfterEach
  void close() {
    embedded.close();
  }

  @Test
  void aMessageThatGoesStaleMeanwhileIsNotSent() {
    duringRead = () -> time.advance(20_000);
    String id = mail.send(large.expiresIn(Duration.ofSeconds(10)));
    time.settle();
    assertThat(mail.attempts).isEmpty();
    assertThat(mail.state(id)).isEqualTo(MessageState.EXPIRED);
  }

  @Test
  void theTimeIsNotTheReceivers() {
    duringRead = () -> time.advance(40_000);
    mail.receiver =
        delivery ->
            delivery.deadline().remaining().isZero() ? Outcome.retry("late") : Outcome.delivered();
    String id = mail.send(large);
    time.settle();
    assertThat(mail.state(id)).isEqualTo(MessageState.DELIVERED);
    assertThat(mail.counts().get(Count.RECEIVER_NANOS)).isZero();
  }

  @Test
  void nothingIsSentAfterAStopMeanwhile() {
    duringRead = () -> mail.stop(5);
    String id = mail.send(large);
    time.settle();
    assertThat(mail.attempts).isEmpty();
    assertThat(mail.state(id)).isEqualTo(MessageState.QUEUED);
  }

  private final class SlowReads extends ForwardingDatabase {
    SlowReads() {
      super(embedded.database());
    }

    @Override
    public <T> T write(Function<Session, T> work) {
      T result = super.write(work);
      if (result instanceof Envelope) {
        duringRead.run();
      }
      return result;
    }
  }
}
