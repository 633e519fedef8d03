package dev.tidings.bench;

import dev.tidings.Message;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * The bodies that every side sends, and the proof that they arrived: their count and the sum of
 * their hashes, so that a repeat cannot hide a loss.
 */
public final class Ledger {
  private static final String[] BODIES =
      IntStream.range(0, 1024)
          .mapToObj(i -> "%04d ".formatted(i).repeat(40))
          .toArray(String[]::new);

  // In the middle of an array, or the receiver's writes could share a cache line with whatever the
  // producers read, and slow either side by chance.
  private static final int COUNT = 16;
  private static final int SUM = 17;

  private final AtomicLongArray received = new AtomicLongArray(34);
  private long expected;
  private long expectedSum;

  /** A body of 200 bytes. */
  public static String body(int index) {
    return BODIES[index % BODIES.length];
  }

  /**
   * To one of a million people. A single one would spare the history's index its scattered writes.
   */
  public static Message message(int index) {
    String person = "customer-" + ThreadLocalRandom.current().nextInt(1_000_000);
    return Message.to(person + "@example.org").person(person).text(body(index)).build();
  }

  /** Notes that the bodies from 0 up to {@code count} are to arrive. */
  void expect(int count) {
    expected += count;
    expectedSum += IntStream.range(0, count).mapToLong(i -> body(i).hashCode()).sum();
  }

  /** For the receiver to call, on any thread. */
  public void receive(String body) {
    received.addAndGet(SUM, body.hashCode());
    received.incrementAndGet(COUNT);
  }

  long received() {
    return received.get(COUNT);
  }

  /** The rate from the start of {@code sending} until the receiver has that many bodies. */
  public double rate(int count, Work sending) throws Exception {
    expect(count);
    return Work.rate(
        count,
        () -> {
          sending.run();
          settle();
        });
  }

  /** Waits for all that is expected, and fails unless exactly that came. */
  void settle() {
    Work.await(expected, this::received);
    if (received() != expected || received.get(SUM) != expectedSum) {
      throw new IllegalStateException(
          "The " + received() + " messages that arrived are not the " + expected + " sent");
    }
  }
}
