package dev.tidings.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.DeadLetter;
import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.Notifier;
import dev.tidings.QueueFullException;
import dev.tidings.engine.Engine;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueuedNotifierTest {
  @TempDir Path folder;
  private final OneTransaction transaction = new OneTransaction();
  private Deployments apps;
  private Notifier mail;
  private Engine engine;

  @BeforeEach
  void start() {
    apps = new Deployments(folder.resolve("data"));
    Host host =
        new PlainHost() {
          @Override
          public TransactionSynchronizationRegistry callerTransactions() {
            return transaction;
          }
        };
    NotifierRegistry registry =
        apps.start(
            host,
            "tidings.TemplateDir=" + folder,
            "notifier.mail.Transport=gateway",
            "notifier.mail.MaxQueueSize=2");
    mail = registry.get("mail");
    engine = registry.running("mail").engine();
  }

  @AfterEach
  void close() {
    apps.close();
  }

  @Test
  void inATransactionMessagesHoldTheirSlotsAndGoInOrderAfterTheCommit() {
    transaction.status = Status.STATUS_ACTIVE;
    mail.send(text("a"));
    mail.send(text("b"));

    assertThat(mail.trySend(text("c"))).isEmpty();
    assertThatThrownBy(() -> mail.send(text("c"))).isInstanceOf(QueueFullException.class);
    assertThat(apps.gateway.attempts).isEmpty();

    transaction.end(Status.STATUS_COMMITTED);
    awaitSent("a", "b");
  }

  @Test
  void aRollbackGivesAKeyBackToTheMessageThatWasCancelledAndSentAnew() {
    Message keyed =
        text("a").toBuilder().key("k").notBefore(Instant.now().plusSeconds(3600)).build();
    String first = mail.send(keyed);
    transaction.status = Status.STATUS_ACTIVE;
    mail.cancel(first);
    mail.send(keyed);

    transaction.end(Status.STATUS_ROLLEDBACK);
    transaction.status = Status.STATUS_NO_TRANSACTION;

    assertThat(mail.send(keyed)).isEqualTo(first);
  }

  @Test
  void aRollbackSendsOnlyWhatWasSentOutsideIt() {
    transaction.status = Status.STATUS_ACTIVE;
    mail.send(text("paid"));
    mail.outsideTransaction().send(text("failed"));

    transaction.end(Status.STATUS_ROLLEDBACK);

    awaitSent("failed");
  }

  @Test
  void aDoomedTransactionSendsNothingButWhoeverIsToldOfItsEndMay() {
    transaction.status = Status.STATUS_MARKED_ROLLBACK;
    assertThat(mail.status(mail.send(text("doomed")))).isEmpty();

    transaction.synchronizations.add(
        new Synchronization() {
          @Override
          public void beforeCompletion() {}

          @Override
          public void afterCompletion(int status) {
            mail.send(text("after"));
          }
        });
    transaction.end(Status.STATUS_ROLLEDBACK);
    mail.send(text("timed out"));

    awaitSent("after");
  }

  @Test
  void anUnknownOutcomeMakesADeadLetterInDoubt() {
    transaction.status = Status.STATUS_ACTIVE;
    String id = mail.send(text("a"));

    transaction.end(Status.STATUS_UNKNOWN);

    assertThat(mail.deadLetters().find(id)).map(DeadLetter::inDoubt).contains(true);
    awaitSent();
  }

  @Test
  void aTimeoutInTheMiddleOfASendFreesItsSlot() {
    transaction.status = Status.STATUS_ACTIVE;
    transaction.timesOutOnRegistering = true;

    mail.send(text("a"));

    awaitSent();
  }

  @Test
  void sendAllTakesAllOrNone() {
    Message wrong = Message.to("ann").subject("two\nlines").build();

    assertThatThrownBy(() -> mail.sendAll(List.of(text("a"), wrong)))
        .isInstanceOf(InvalidMessageException.class)
        .hasMessageStartingWith("Message 2 of 2: ");
    assertThatThrownBy(() -> mail.sendAll(List.of(text("a"), text("b"), text("c"))))
        .isInstanceOf(InvalidMessageException.TooLarge.class);
    assertThat(mail.sendAll(List.of())).isEmpty();
    assertThat(mail.sendAll(List.of(text("d"), text("e")))).hasSize(2);

    awaitSent("d", "e");
  }

  @Test
  void aTemplateIsFilledByTheSend() throws IOException {
    Files.writeString(folder.resolve("hello.txt"), "Hello, {{name}}");

    mail.send(Message.to("ann").template("hello").data("name", "Ann").build());

    awaitSent("Hello, Ann");
  }

  @Test
  void onlyAnSmsGetsPlainSpacesAndOnlyInPlaceOfOurOwn() throws IOException {

    Files.writeString(folder.resolve("pay.txt"), "{{n | money EUR}}\u00A0!");
    Message pay = Message.to("ann").template("pay").data("n", 5).build();
    try (Deployments other = new Deployments(folder.resolve("other"))) {
      NotifierRegistry app =
          other.start(
              "tidings.TemplateDir=" + folder,
              "tidings.TemplateLocale=de_DE",
              "notifier.sms.Transport=gateway",
              "notifier.sms.Kind=phone",
              "notifier.push.Transport=gateway");

      app.get("sms").send(pay);
      app.get("push").send(pay);

      await().until(() -> other.gateway.texts().size() == 2);
      assertThat(other.gateway.texts())
          .containsExactlyInAnyOrder("5,00 €\u00A0!", "5,00\u00A0€\u00A0!");
    }
  }

  private void awaitSent(String... texts) {
    await().until(() -> engine.reading().queueSize() == 0);
    assertThat(apps.gateway.texts()).containsExactly(texts);
  }

  private static Message text(String text) {
    return Message.to("ann").text(text).build();
  }

  /** Takes any status that a test gives it, which no real transaction manager would. */
  private static final class OneTransaction implements TransactionSynchronizationRegistry {
    private final List<Synchronization> synchronizations = new ArrayList<>();
    private final Map<Object, Object> resources = new HashMap<>();
    int status = Status.STATUS_NO_TRANSACTION;
    boolean timesOutOnRegistering;

    void end(int outcome) {
      status = outcome;
      synchronizations.forEach(it -> it.afterCompletion(outcome));
    }

    @Override
    public void registerInterposedSynchronization(Synchronization synchronization) {
      assertThat(status).isEqualTo(Status.STATUS_ACTIVE);
      synchronizations.add(synchronization);
      if (timesOutOnRegistering) {
        end(Status.STATUS_ROLLEDBACK);
      }
    }

    @Override
    public int getTransactionStatus() {
      return status;
    }

    @Override
    public void putResource(Object key, Object value) {
      resources.put(key, value);
    }

    @Override
    public Object getResource(Object key) {
      return resources.get(key);
    }

    @Override
    public Object getTransactionKey() {
      return this;
    }

    @Override
    public void setRollbackOnly() {
      throw new AssertionError("The caller's transaction must be left alone");
    }

    @Override
    public boolean getRollbackOnly() {
      return status == Status.STATUS_MARKED_ROLLBACK;
    }
  }
}
