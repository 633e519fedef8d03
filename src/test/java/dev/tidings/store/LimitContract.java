package dev.tidings.store;

import static dev.tidings.store.Messages.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.LimitExceededException;
import dev.tidings.Message;
import dev.tidings.engine.store.AdmissionRules;
import dev.tidings.engine.store.Submission;
import dev.tidings.engine.store.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How every store counts towards {@code RecipientLimit}. */
public interface LimitContract extends StoreFixture {
  @Test
  default void theLimitIsExactUnderSendersOnSeveralNodes() throws Exception {
    AtomicInteger accepted = new AtomicInteger();
    Together.run(
        6,
        () -> {
          MessageStore node = Messages.storageOf(otherNode());
          for (int i = 0; i < 5; i++) {
            accepted.addAndGet(
                sendOneOfFive(
                        node.autoCommit(), i % 2 == 0 ? "Ann <ANN@example.org>" : "ann@example.org")
                    ? 1
                    : 0);
          }
          return node;
        });

    assertThat(accepted).hasValue(5);
    assertThat(store().queue().size()).isEqualTo(5);
    advance(Duration.ofMinutes(11));
    assertThat(sendOneOfFive(storage().autoCommit(), "ann@example.org")).isTrue();
  }

  @Test
  default void aRollbackUsesUpNothingAndItsTransactionHoldsUpNoOtherRecipient() {
    Open open =
        begin(
            () ->
                Staged.in(
                    storage(),
                    it ->
                        IntStream.range(0, 6)
                            .filter(i -> sendOneOfFive(it, "ann@example.org"))
                            .count()));
    assertThat(open.staged().result()).isEqualTo(5L);
    assertThat(sendOneOfFive(storage().autoCommit(), "bob@example.org")).isTrue();

    open.rollBack();

    assertThat(
            IntStream.range(0, 6)
                .filter(i -> sendOneOfFive(storage().autoCommit(), "ann@example.org")))
        .hasSize(5);
  }

  @Test
  default void lapsedSlotsAreDeletedAndLiveOnesStay() {
    send(
        storage().autoCommit(),
        IntStream.range(0, 1200).mapToObj(i -> i + "@example.org").toList());
    advance(Duration.ofMinutes(11));
    sendOneOfFive(storage().autoCommit(), "ann@example.org");

    tidy(store(), Duration.ofDays(1));

    int slots = storage().database().read(it -> it.count("SELECT count(*) FROM tidings_limit"));
    assertThat(slots).isOne();
  }

  static boolean sendOneOfFive(Transaction transaction, String to) {
    return send(transaction, List.of(to));
  }

  private static boolean send(Transaction transaction, List<String> recipients) {
    AdmissionRules rules =
        new AdmissionRules(
            any -> "",
            List.of(new AdmissionRules.Limit(5, 600_000, "5/10m")),
            Integer.MAX_VALUE,
            () -> null);
    try {
      return transaction.add(
              Submission.of(
                      "mail",
                      Messages.envelopes(
                          recipients.stream()
                              .map(to -> text("1").to(List.of(to)))
                              .toArray(Message.Builder[]::new)))
                  .under(Map.of("mail", rules)),
              Map.of("mail", recipients.size()))
          != null;
    } catch (LimitExceededException e) {
      return false;
    }
  }
}
