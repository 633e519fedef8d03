package dev.tidings.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.engine.thread.Clock;
import dev.tidings.store.sql.Session;
import dev.tidings.store.sql.embedded.MemoryStores;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitBufferTest {
  private static final int RECIPIENTS = 1500;

  private final MessageStore store = MemoryStores.open(Clock.SYSTEM, null);
  private final Map<List<Long>, LimitSlot> expected = new HashMap<>();
  private LimitBuffer buffer = new LimitBuffer();

  @AfterEach
  void close() {
    store.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void slotsAreAsLastCommittedThroughFlushesRollbacksAndRestarts(int seed) {
    Random random = new Random(seed);
    for (int step = 0; step < 60; step++) {
      List<LimitSlot> slots =
          Stream.generate(
                  () ->
                      new LimitSlot(
                          random.nextInt(RECIPIENTS),
                          60_000,
                          random.nextInt(2),
                          random.nextInt(),
                          random.nextInt(3)))
              .limit(random.nextInt(4) * 300L)
              .toList();
      boolean flushes = random.nextBoolean();
      Function<Session, Boolean> work =
          session -> {
            slots.forEach(slot -> buffer.put(session, slot));
            return flushes && buffer.flush(session);
          };
      switch (random.nextInt(8)) {
        case 0 -> buffer = new LimitBuffer();
        case 1 ->
            assertThatThrownBy(
                    () ->
                        store
                            .database()
                            .write(
                                work.andThen(
                                    any -> {
                                      throw new IllegalStateException("rolled back");
                                    })))
                .hasMessage("rolled back");
        default -> {
          store.database().write(work);
          slots.forEach(it -> expected.put(List.of(it.recipient(), (long) it.number()), it));
        }
      }
      assertThat(store.database().write(this::allSlots)).isEqualTo(Set.copyOf(expected.values()));
    }

    for (int flush = 0; flush < 2; flush++) {
      Chores.finish(() -> store.database().write(buffer::flush));
    }
    int logged = store.database().read(it -> it.count("SELECT count(*) FROM tidings_limit_log"));
    assertThat(logged).isZero();
    buffer = new LimitBuffer();
    assertThat(store.database().write(this::allSlots)).isEqualTo(Set.copyOf(expected.values()));
  }

  private Set<LimitSlot> allSlots(Session session) {
    Map<Long, List<LimitSlot>> stored =
        session
            .list("SELECT " + LimitSlot.COLUMNS + " FROM tidings_limit", LimitSlot::read)
            .stream()
            .collect(Collectors.groupingBy(LimitSlot::recipient));
    return LongStream.range(0, RECIPIENTS)
        .mapToObj(it -> buffer.over(session, it, stored.getOrDefault(it, List.of())))
        .flatMap(List::stream)
        .collect(Collectors.toSet());
  }
}
