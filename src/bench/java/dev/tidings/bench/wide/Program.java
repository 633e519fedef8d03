package dev.tidings.bench.wide;

import com.sun.management.ThreadMXBean;
import dev.tidings.Arrival;
import dev.tidings.Message;
import dev.tidings.Person;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/** An interface through which a program also sends: Java or HTTP. */
interface Program extends Access.Matters, Access.Erasing {
  /** A notifier's counts. */
  record Counts(long queued, long deadLetters, long delivered, long arrived) {}

  String send(String notifier, Message message);

  List<String> sendAll(String notifier, List<Message> messages);

  /** Tells these people of {@link Tellings#NOTICE}, and returns its id. */
  String tell(List<Person> people);

  void report(String notifier, List<Arrival> arrivals);

  /** The text that is kept of a message. */
  String keptText(String id);

  /** Has all of a person's messages sent again, and returns how many they are. */
  int resend(String person);

  Counts counts(String notifier);

  void setPaused(String notifier, boolean paused);

  void add(String notifier, Map<String, String> settings);

  void remove(String notifier);

  /** The threads of the application's JVM. */
  ThreadMXBean threads() throws IOException;

  @Override
  default Program program() {
    return this;
  }

  /** Sends a hundred at a time, and returns the ids. */
  default List<String> sendMany(String notifier, int count, IntFunction<Message> message) {
    List<String> ids = new ArrayList<>();
    for (int from = 0; from < count; from += 100) {
      int to = Math.min(count, from + 100);
      ids.addAll(sendAll(notifier, IntStream.range(from, to).mapToObj(message).toList()));
    }
    return ids;
  }

  /** Waits until one of the counts is exactly this. */
  default void await(String notifier, ToLongFunction<Counts> count, long expected) {
    Awaitility.await(notifier + "'s count")
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .until(() -> counts(notifier), now -> count.applyAsLong(now) == expected);
  }
}
