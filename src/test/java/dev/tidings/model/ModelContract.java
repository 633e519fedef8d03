package dev.tidings.model;

import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidings.LogLines;
import dev.tidings.engine.Simulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds a store against the {@link Model}, on seeded scripts. A script that fails is cut down to
 * the lines that matter. {@code -Dmodel.seeds=1000} makes a long run, and {@code -Dmodel.from}
 * names the first seed.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ModelContract {
  private static final int LINES = 60;

  /** An application whose store is empty. The name of its folder is new. */
  abstract Cluster cluster(Simulation time, Path dataDir);

  abstract int quickSeeds();

  LongStream seeds() {
    long first = Long.getLong("model.from", 1);
    return LongStream.range(first, first + Long.getLong("model.seeds", quickSeeds()));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyPromiseHolds(long seed, @TempDir Path folder) {
    List<Action> script = Action.script(seed, LINES);
    Throwable failure = failureOf(script, folder);
    if (failure == null) {
      return;
    }
    // It leaves out runs of lines, ever shorter ones, for as long as the rest still fails.
    for (int run : new int[] {16, 8, 4, 2, 1, 1}) {
      for (int end = script.size(); end > 0; end -= run) {
        List<Action> shorter = new ArrayList<>(script);
        shorter.subList(Math.max(0, end - run), end).clear();
        Throwable still = failureOf(shorter, folder);
        if (still != null) {
          script = shorter;
          failure = still;
        }
      }
    }
    String lines = script.stream().map(Action::toString).collect(Collectors.joining("\n"));
    throw new AssertionError("Seed " + seed + ":\n" + lines + "\n" + failure, failure);
  }

  private @Nullable Throwable failureOf(List<Action> script, Path folder) {
    try (LogLines unusedLog = new LogLines();
        Cluster cluster = cluster(new Simulation(), Files.createTempDirectory(folder, "app"))) {
      return catchThrowable(new ScriptRun(cluster, script)::play);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
