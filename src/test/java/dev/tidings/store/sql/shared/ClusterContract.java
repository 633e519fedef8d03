package dev.tidings.store.sql.shared;

import static dev.tidings.store.Messages.envelopes;
import static dev.tidings.store.Messages.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.spi.Outcome;
import dev.tidings.store.Messages;
import dev.tidings.store.Node;
import dev.tidings.store.Together;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Two running notifiers on one database. */
abstract class ClusterContract extends SharedMigrationContract {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @Test
  void twoNodesShareTheWorkAndRepeatNothing() throws Exception {
    Queue<String> sentByOne = new ConcurrentLinkedQueue<>();
    Queue<String> sentByOther = new ConcurrentLinkedQueue<>();
    Map<String, String> settings = Map.of("ThreadCount", "3", "TimerInterval", "20");
    try (Node one = start(settings, sentByOne);
        Node other = start(settings, sentByOther)) {
      Queue<String> accepted = sendOnBoth(one, other, 500);
      await().atMost(PATIENCE).until(() -> store().queue().size() == 0);

      assertThat(accepted).hasSize(2000);
      assertThat(sentByOne).isNotEmpty().doesNotHaveDuplicates();
      assertThat(sentByOther).isNotEmpty();
      sentByOne.addAll(sentByOther);
      assertThat(sentByOne.stream().sorted().toList())
          .isEqualTo(accepted.stream().sorted().toList());
    }
  }

  @Test
  void anotherNodePassesTheBoundByAtMostATenthAndItsSendsInFlight() throws Exception {
    Map<String, String> settings = Map.of("MaxQueueSize", "200");
    try (Node one = start(settings, new ConcurrentLinkedQueue<>());
        Node other = start(settings, new ConcurrentLinkedQueue<>())) {
      one.engine.pause("test");
      other.engine.pause("test");

      assertThat(sendOnBoth(one, other, 200)).hasSizeBetween(200, 200 + 20 + 4);
    }
  }

  @Test
  void aLiveChangeReachesTheOtherNode() {
    try (Node one = start(Map.of(), new ConcurrentLinkedQueue<>());
        Node other = start(Map.of(), new ConcurrentLinkedQueue<>())) {
      one.engine.set(Map.of("MessageWindow", "7"), "test");

      await().atMost(PATIENCE).until(() -> other.engine.tuning().messageWindow() == 7);
    }
  }

  @Test
  void theWindowOfANodeThatDiedMovesOn() {
    List<String> ids = Messages.fill(store(), 5);
    Messages.take(store(), 3);
    Queue<String> sent = new ConcurrentLinkedQueue<>();
    try (Node survivor = start(Map.of("TimerInterval", "20"), sent)) {
      await().atMost(PATIENCE).until(() -> store().queue().size() == 3);
      advance(SharedStores.LEASE);
      await().atMost(PATIENCE).until(() -> store().queue().size() == 0);

      assertThat(sent).containsExactlyInAnyOrderElementsOf(ids);
      assertThat(survivor.engine.fault()).isNull();
    }
  }

  private Node start(Map<String, String> settings, Queue<String> sent) {
    return new Node(
        node().open("mail"),
        settings,
        delivery -> {
          Thread.sleep(1);
          sent.add(delivery.id());
          return Outcome.delivered();
        });
  }

  /** Two threads on each node try this many sends each. Returns the ids that were accepted. */
  private static Queue<String> sendOnBoth(Node one, Node other, int each) throws Exception {
    Queue<String> accepted = new ConcurrentLinkedQueue<>();
    AtomicInteger senders = new AtomicInteger();
    Together.run(
        4,
        () -> {
          Node node = senders.getAndIncrement() % 2 == 0 ? one : other;
          for (int i = 0; i < each; i++) {
            List<String> ids = node.add(envelopes(text("m")));
            accepted.addAll(ids == null ? List.of() : ids);
          }
          return true;
        });
    return accepted;
  }
}
